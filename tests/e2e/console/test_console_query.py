"""The console's view of a query: explaining it, and running it."""

import random
import re

import pytest
from playwright.sync_api import expect

from browser import PHONE, Console


@pytest.fixture
def table(catalog, bucket):
    """db.t, whose partitions k=1 and k=2 hold 100 and 200 bytes."""
    catalog.sql(f"""CREATE DATABASE db;
        CREATE EXTERNAL TABLE db.t (a string) PARTITIONED BY (k int) LOCATION 's3://{bucket.name}/t';
        ALTER TABLE db.t ADD PARTITION (k=1) PARTITION (k=2)""")
    for k in (1, 2):
        (bucket / f"t/k={k}").mkdir(parents=True)
        (bucket / f"t/k={k}/data").write_text("x" * 100 * k)


def submit(console, sql, button):
    console.page.get_by_label("Statement").fill(sql)
    console.page.get_by_role("button", name=button, exact=True).click()


def test_a_query_is_explained_and_stays_text(console, table):
    console.open()
    console.link("Query").click()
    page = console.page
    submit(console, "SELECT a FROM db.t WHERE k = 1 AND a = '<b>x</b>'", "Explain")
    expect(page.get_by_text("1 of 2 partitions")).to_be_visible()
    expect(page.get_by_role("row").last).to_contain_text("a = '<b>x</b>'does not prunea is a data column")
    submit(console, "SELECT b FROM db.t", "Explain")
    expect(page.get_by_role("alert")).to_contain_text("line 1:8: Column 'b' cannot be resolved")


def test_only_a_condition_that_leaves_out_a_partition_is_said_to_prune(console, table):
    for where, effects in [
        ("k >= 2", ["prunes"]),
        ("k >= 0", ["keeps everything"]),
        ("k >= 0 AND k < 2", ["can prune", "can prune"]),
    ]:
        console.open("query", sql=f"SELECT a FROM t WHERE {where}", database="db")
        assert console.page.locator("td .badge").all_text_contents() == effects
        assert console.page.locator("td .good").count() == effects.count("prunes")


def test_a_join_has_a_total_unless_a_table_cannot_be_counted(console, table, catalog):
    console.open("query", sql="SELECT x.a FROM db.t x JOIN db.t y ON x.a = y.a WHERE x.k = 1")
    assert "400 bytes." in console.page.get_by_text("In total").text_content()
    catalog.sql("CREATE EXTERNAL TABLE db.far (a string) LOCATION 's3://absent/far'")
    console.open("query", sql="SELECT x.a FROM db.t x JOIN db.far y ON x.a = y.a")
    assert "The total is not known" in console.text()


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}])
def test_an_error_in_a_long_query_is_in_view_and_marked(console, table, size):
    lines = ["SELECT a", *(f", a AS a{n}" for n in range(2, 60)), "FROM db.t"]
    lines[34] = ", '🌍', wrong AS w"
    page = console.page
    page.set_viewport_size(size)
    console.open("query")
    submit(console, "\n".join(lines), "Explain")
    expect(page.locator("mark")).to_have_text("wrong")
    expect(page.locator("mark")).to_be_in_viewport()
    page.get_by_role("button", name="Go to line 35").click()
    page.keyboard.type("a")
    assert page.get_by_label("Statement").input_value().splitlines()[34] == ", '🌍', a AS w"
    lines[34] = ", a AS w"
    submit(console, "\n".join(lines), "Explain")
    expect(page.get_by_text("In total")).to_be_in_viewport()


def test_ctrl_enter_runs_a_query_and_a_reload_does_not(console, table, catalog):
    catalog.add_query_result("FROM db.t", [{"a": "<b>x</b>"}, {"a": None}], bytes_scanned=1234)
    console.open("query")
    console.page.get_by_label("Statement").fill("-- All of it.\nSELECT a FROM db.t;")
    console.page.keyboard.press("Control+Enter")
    expect(console.rows()).to_have_text(["<b>x</b>", "NULL"])
    assert "It scanned 1,234 bytes." in console.text() and "DDL" not in console.text()
    console.page.reload()
    expect(console.page.get_by_text("In total")).to_be_visible()
    assert len(catalog.queries()) == 1


def test_a_run_that_fails_says_why_and_where(console, table):
    console.open("query")
    submit(console, "SELECT a FROM db.t", "Run")
    expect(console.page.get_by_role("alert")).to_contain_text("--trino")
    assert console.page.locator("mark").count() == 0
    submit(console, "SHOW DATABASES; -- Next;\nSHOW TABLES IN absent", "Run")
    console.page.get_by_role("button", name="Run it").click()
    expect(console.page.get_by_role("alert")).to_contain_text("the statement at line 2:1: ")
    assert console.page.locator("mark").count() == 0
    submit(console, "SHOW\nTABLES IN db extra words", "Run")
    expect(console.page.locator("mark")).to_have_text("extra")


def test_nothing_that_may_change_data_runs_unconfirmed(console, table, catalog, glue):
    console.open("query")
    sent = []
    console.page.on("request", lambda request: sent.append(request.method))
    for sql in [
        "INSERT INTO db.t SELECT * FROM db.t",
        "CREATE TABLE db.u AS SELECT 1 AS a",
        "EXPLAIN ANALYZE INSERT INTO db.t VALUES ('a', 1)",
        "SHOW DATABASES; DROP TABLE db.t",
        "-- SELECT\nDROP TABLE db.t",
        "/* SELECT */ DROP TABLE db.t",
        "EXECUTE prepared",
    ]:
        submit(console, sql, "Run")
        expect(console.page.get_by_role("alert")).to_contain_text("This may change data")
        console.page.get_by_role("button", name="Cancel").click()
    assert "POST" not in sent
    submit(console, "DROP TABLE db.t; SHOW DATABASES", "Run")
    console.page.get_by_role("button", name="Run it").click()
    expect(console.page.locator("#outcome")).to_have_text(re.compile("2 statements ran. DDL .* does not list it.db$"))
    assert glue.get_tables(DatabaseName="db")["TableList"] == []


def button(console, name):
    return console.page.get_by_role("button", name=name, exact=True)


def test_a_confirmation_names_the_database_and_ends_with_any_edit(console, table, catalog, glue):
    catalog.sql("CREATE DATABASE other; CREATE EXTERNAL TABLE other.t (a string) LOCATION 's3://b/t'")
    console.open("query", database="db")
    page = console.page
    for label, text in [("Statement", "DROP TABLE u"), ("Database", "other")]:
        submit(console, "DROP TABLE t", "Run")
        expect(page.get_by_role("alert")).to_contain_text("it runs in db.")
        page.get_by_label(label).fill(text)
        assert button(console, "Run it").count() == 0
    button(console, "Run").click()
    expect(page.get_by_role("alert")).to_contain_text("it runs in other.")
    button(console, "Run it").press("Enter")
    expect(page.get_by_text("1 statement ran.")).to_be_visible()
    expect(button(console, "Run")).to_be_focused()
    assert [len(glue.get_tables(DatabaseName=name)["TableList"]) for name in ("db", "other")] == [1, 0]
    page.reload()
    expect(page.locator("#outcome")).to_have_text("DROP TABLE is not a query.")


def test_a_text_runs_unasked_only_if_the_server_sees_one_statement_in_it(console, catalog):
    pieces = [*";;''\"`\\ \n\r\u2028", "--", "/*", "*/", "DROP TABLE t", "';'", "; -- "]
    chance = random.Random(1)
    texts = [chance.choice(["SELECT ", "SHOW TABLES "]) + "".join(chance.choices(pieces, k=6)) for _ in range(600)]
    texts += ["SELECT 1 WHERE name = ';'", "SELECT 1; -- done"]
    console.open("query")
    only_reads = "async (texts) => texts.filter((await import('/console/statements.js')).onlyReads)"
    unasked = console.page.evaluate(only_reads, texts)
    assert unasked[-2:] == texts[-2:] and sum(";" in text for text in unasked) > 50
    for text in unasked:
        assert len(catalog.call("ExplainScript", Script={"Text": text})["Statements"]) == 1, repr(text)


def test_a_script_is_explained_by_statement(console, table):
    console.open("query", sql='SHOW TABLES;\nSELECT a FROM t WHERE k = 1; SELECT * FROM "t$partitions"', database="db")
    for said in ["1:1SHOW TABLES is not a query.", "2:1In total", "2:30The query reads no table's data."]:
        assert f"The statement at line {said}" in console.text()
    submit(console, "SHOW TABLES;\nSELECT wrong FROM t", "Explain")
    expect(console.page.locator("mark")).to_have_text("wrong")


def test_a_pasted_url_replaces_the_statement_that_ran(console, table, catalog):
    catalog.sql("ALTER TABLE db.t DROP PARTITION (k=1), PARTITION (k=2)")
    console.open("query")
    submit(console, "SHOW PARTITIONS db.t", "Run")
    expect(console.page.locator("#outcome")).to_contain_text("It returns no rows.")
    console.page.goto(console.page.url.split("?")[0] + "?sql=SELECT+a+FROM+db.t")
    expect(console.page.get_by_text("In total")).to_have_text("In total, the query would scan 0 bytes.")
    expect(console.page.get_by_label("Statement")).to_have_value("SELECT a FROM db.t")


def test_no_key_in_the_form_ends_a_run(console, table):
    console.open("query")
    page, held = console.page, []
    page.route("**/", lambda call: held.append(call), times=1)
    submit(console, "SHOW DATABASES", "Run")
    expect(button(console, "Run")).to_be_focused()
    page.get_by_label("Database").fill("db")
    page.keyboard.press("Enter")
    page.keyboard.press("Control+Enter")
    while not held:
        page.wait_for_timeout(10)
    assert "Running…" in console.text() and "database=" not in page.url
    held[0].continue_()
    expect(page.get_by_text("1 statement ran.")).to_be_visible()


def test_a_write_that_gets_no_answer_may_have_run(browser, server, account):
    with browser.new_context() as context:
        console = Console(context.new_page(), server, account)
        console.open("query")
        console.page.route("**/", lambda call: call.abort())
        submit(console, "SHOW DATABASES", "Run")
        expect(console.page.get_by_role("alert")).to_have_text("The server did not answer. Is it running?")
        submit(console, "CREATE DATABASE db", "Run")
        button(console, "Run it").click()
        expect(console.page.get_by_role("alert")).to_contain_text("The statement may have run")
