"""The console's Query and Executions, in a browser, on a real Trino."""

import re

import pytest
from playwright.sync_api import expect
from trino_queries import ENDLESS, states_in_trino

from browser import PHONE
from checks import wait_until


@pytest.fixture
def server(engine_server):
    return engine_server


@pytest.fixture
def table(athena, lake):
    """t, whose partitions k=1 and k=2 have two rows and one."""
    athena.run(f"CREATE EXTERNAL TABLE t (a string, n bigint) PARTITIONED BY (k int) LOCATION '{lake}t/'")
    athena.run("INSERT INTO t VALUES ('<b>x</b>', 9007199254740993, 1), ('', NULL, 1), ('NULL', 0, 2)")


@pytest.fixture
def run(console, athena, database):
    """Opens Query. run(sql) types a statement there, and presses Ctrl+Enter."""
    console.open("query", database=database)

    def run(sql):
        console.page.get_by_label("Statement").fill(sql)
        console.page.keyboard.press("Control+Enter")

    return run


def button(console, name):
    return console.page.get_by_role("button", name=name, exact=True)


def latest(athena):
    execution_id = athena.client.list_query_executions()["QueryExecutionIds"][0]
    return athena.client.get_query_execution(QueryExecutionId=execution_id)["QueryExecution"]


def test_a_query_shows_its_rows_and_bytes(console, athena, table, run):
    console.page.get_by_label("Statement").fill(
        "SELECT a, n AS \"<i>n</i>\", ' a  b' || chr(10) || 'c' FROM t ORDER BY k, a"
    )
    button(console, "Run").click()
    expect(console.rows()).to_have_count(3)
    spaced = " a  b\nc"
    assert [row.locator("td").all_inner_texts() for row in console.rows().all()] == [
        ["", "NULL", spaced],
        ["<b>x</b>", "9007199254740993", spaced],
        ["NULL", "0", spaced],
    ]
    assert console.page.locator("th").all_inner_texts() == ["a", "<i>n</i>", "_col2"]
    assert console.page.locator("td i").all_text_contents() == ["NULL"]
    scanned = latest(athena)["Statistics"]["DataScannedInBytes"]
    assert scanned > 0 and f"It scanned {scanned:,} bytes." in console.text()


def test_a_long_result_says_that_it_is_cut(console, run):
    for count, is_cut in [(999, False), (1000, False), (1001, True)]:
        run(f"SELECT n AS n{count} FROM UNNEST(sequence(1, {count})) t(n)")
        expect(console.page.locator("th")).to_have_text(f"n{count}")
        assert (console.rows().count(), "Only the first" in console.text()) == (min(count, 1000), is_cut)


@pytest.mark.parametrize(
    ("before", "line", "marked", "size"),
    [
        ([], ", '🌍', wrong AS w", "wrong", PHONE),
        (["", "-- A comment."], ", 1.5, wrong(a) AS w", "wrong(a)", PHONE),
        (["SELECT 1;"], ", a AS w wrong", "wrong", {"width": 1280, "height": 720}),
        ([], f", '{'x' * 300}', wrong AS w", "wrong", {"width": 1280, "height": 720}),
    ],
    ids=["column", "function", "syntax", "far right"],
)
def test_an_error_of_the_engine_is_marked_and_in_view(console, table, run, before, line, marked, size):
    lines = [*before, "SELECT a", *(f", a AS a{n}" for n in range(len(before) + 2, 60)), "FROM t"]
    lines[34] = line
    page = console.page
    page.set_viewport_size(size)
    run("\n".join(lines))
    if ";" in "".join(before):
        button(console, "Run it").click()
    expect(page.locator("mark")).to_have_text(marked)
    expect(page.locator("mark")).to_be_in_viewport()
    assert re.findall(r"\d+:\d+", page.get_by_role("alert").text_content()) == [f"35:{line.index(marked) + 1}"]
    button(console, "Go to line 35").click()
    page.keyboard.type("mended")
    assert page.get_by_label("Statement").input_value().splitlines()[34] == line.replace(marked, "mended")


def test_an_error_that_has_no_place_marks_none(console, table, run):
    run("SELECT CAST(a AS int) FROM t WHERE k = 2")
    reason = "INVALID_CAST_ARGUMENT: Cannot cast 'NULL' to INT"
    expect(console.page.get_by_role("alert")).to_have_text(f"InvalidInputException {reason}")


def test_writes_wait_for_a_confirmation(console, athena, table, run, lake):
    for sql, said in [
        ("INSERT INTO t VALUES ('y', 1, 3), ('z', 2, 3)", "It changed 2 rows."),
        (f"CREATE TABLE u WITH (external_location = '{lake}u/') AS SELECT * FROM t", "It changed 5 rows."),
    ]:
        earlier = latest(athena)
        run(sql)
        expect(console.page.get_by_role("alert")).to_contain_text("This may change data")
        console.page.keyboard.press("Control+Enter")
        button(console, "Cancel").click()
        assert latest(athena) == earlier
        run(sql)
        button(console, "Run it").click()
        expect(console.page.locator("#outcome")).to_contain_text(said)
    assert athena.rows("SELECT count(*) FROM u") == [("5",)]


@pytest.mark.parametrize("how", ["Stop", "leave"])
def test_a_query_is_cancelled_in_trino(console, athena, run, trino_url, database, how):
    run(ENDLESS.format(name := f"{database}_long"))
    wait_until(lambda: "RUNNING" in states_in_trino(trino_url, name))
    if how == "Stop":
        button(console, "Stop").click()
        expect(console.page.locator("#outcome")).to_contain_text("You stopped it.")
        run("SELECT 'next'")
        expect(console.rows()).to_have_text(["next"])
    console.page.locator("#executions").click()
    expect(console.rows().filter(has_text=name)).to_contain_text("CANCELLED")
    wait_until(lambda: set(states_in_trino(trino_url, name)) == {"FAILED"})


def test_an_execution_of_boto3_has_its_rows_bytes_and_explanation(console, athena, table):
    sql = "SELECT a, n FROM t WHERE k = 1 ORDER BY a"
    scanned = f"{athena.run(sql)['Statistics']['DataScannedInBytes']:,} bytes"
    reason = athena.failure("SELECT CAST(a AS int) FROM t WHERE k = 2")["StateChangeReason"]
    console.open("executions")
    rows = ["FAILED", f"SUCCEEDED.*2 rows{scanned}$", "SUCCEEDEDINSERT.*3 rows0 bytes$", "SUCCEEDEDCREATE"]
    expect(console.rows()).to_have_text([re.compile(row) for row in rows])
    console.follow(sql)
    assert console.page.locator(".result td").all_text_contents() == ["", "NULL", "<b>x</b>", "9007199254740993"]
    expect(console.fact("Rows")).to_have_text("2 rows")
    expect(console.fact("Selected")).to_have_text("1 of 2 partitions")
    expect(console.fact("Scanned")).to_have_text([scanned, scanned])  # As it ran, and as it is explained.
    console.open("executions", latest(athena)["QueryExecutionId"])
    expect(console.fact("Reason")).to_have_text(reason)


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_running_execution_is_kept_up_to_date(console, athena, is_listed):
    execution_id = athena.start(ENDLESS.format("n"))
    console.open("executions", *([] if is_listed else [execution_id]))
    state = console.page.locator("main .badge")
    expect(state).to_have_text("RUNNING")
    assert "bytes" not in console.text()
    athena.client.stop_query_execution(QueryExecutionId=execution_id)
    expect(state).to_have_text("CANCELLED")
