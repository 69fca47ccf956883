"""The console's view of the request log."""

import re

import pytest
from botocore.exceptions import ClientError
from playwright.sync_api import expect

from browser import PHONE, Console
from programs import DEFAULT_REGION
from shapes import TABLE, add_partitions, create_table, listed

PROBLEMS = "Errors, warnings and full scans"


@pytest.fixture
def table(glue, catalog):
    """250 partitions, an index on their key, and an empty log."""
    create_table(glue, "k:string", indexes={"by_k": ["k"]})
    add_partitions(glue, [[f"2026-{n:03}"] for n in range(250)])
    catalog.clear_calls()


def refuse(glue, expression="nope = 1"):
    with pytest.raises(ClientError) as refusal:
        glue.get_partitions(**TABLE, Expression=expression)
    return refusal.value.response


def test_calls_arrive_by_themselves_and_problems_lead_to_their_filter(console, table, glue, catalog):
    console.open("calls")
    listed(glue, "k = '2026-001'")
    listed(glue, "k <> '2026-001'")
    refuse(glue)
    expect(console.rows()).to_have_count(3)
    expect(console.page.locator(".badge")).to_have_text(["InvalidInputException", "Glue would scan"])
    console.link(PROBLEMS).click()
    expect(console.rows()).to_have_count(2)
    console.page.get_by_role("link", name="k <> '2026-001'").click()
    expect(console.page.get_by_label("Filter")).to_have_value("k <> '2026-001'")
    assert len(catalog.calls()) == 3


def test_a_call_for_another_account_leads_to_that_accounts_table(console, table, glue, server, account):
    other = f"{(int(account) + 500_000_000_000) % 10**12:012}"
    create_table(server.client(other), "theirs:string")
    with pytest.raises(ClientError, match="AccessDenied"):
        glue.get_partitions(**TABLE, CatalogId=other)
    console.open("calls")
    assert f"In the account {other}" in console.text()
    console.follow("db.t")
    assert f"#/{other}/" in console.page.url and "theirs" in console.text()


def test_a_listing_of_many_pages_is_one_row(console, table, glue):
    refuse(glue)
    listed(glue, PaginationConfig={"PageSize": 1})
    listed(glue, PaginationConfig={"PageSize": 100})
    console.open("calls", only="problems")
    whole = "pages.*250 examined, 250 returned"
    expect(console.rows()).to_have_text(
        [re.compile(f"Partitions3 {whole}"), re.compile(f"Partitions25[01] {whole}"), re.compile("InvalidInput")]
    )


def test_pages_join_their_own_listing_and_a_refused_one_stays_apart(console, table, glue, catalog):
    def page(expression, token=""):
        return glue.get_partitions(**TABLE, Expression=expression, MaxResults=10, NextToken=token)["NextToken"]

    first = page("k > '1'")
    catalog.clear_calls()
    second = page("k > '2'")
    first = page("k > '1'", first)
    with pytest.raises(ClientError):
        page("k > '2'", "stale")
    page("k > '2'", second)
    page("k > '1'", first)
    console.open("calls")
    rows = ["InvalidInput", "2 later pages.*k > '1'.*20 returned", "2 pages.*k > '2'.*20 returned"]
    expect(console.rows()).to_have_text([re.compile(row) for row in rows])


@pytest.mark.parametrize("segments", [None, 5])
def test_listings_that_run_side_by_side_have_their_own_counts(console, table, glue, segments):
    shares = [{"Segment": {"SegmentNumber": n, "TotalSegments": segments}} for n in range(segments or 0)] or [{}, {}]
    tokens, counts = dict.fromkeys(range(len(shares)), ""), [0] * len(shares)
    while tokens:
        for n, token in list(tokens.items()):
            page = glue.get_partitions(**TABLE, **shares[n], MaxResults=20, NextToken=token)
            counts[n] += len(page["Partitions"])
            tokens[n] = page.get("NextToken")
        tokens = {n: token for n, token in tokens.items() if token}
    console.open("calls")
    expect(console.rows()).to_have_text([re.compile(f" {count} returned") for count in reversed(counts)])


def test_a_warning_stays_when_its_table_is_deleted(console, table, glue, catalog):
    assert len(listed(glue, "k = '2026-001' OR k LIKE '2026.*'")) == 1
    glue.delete_table(DatabaseName="db", Name="t")
    console.open("calls", only="problems")
    expect(console.rows().filter(has_text="LIKE")).to_contain_text("Write % for any run of characters")


def test_a_stopped_server_is_said_to_be_unreachable_until_it_is_back(browser, start_server, account):
    server = start_server()
    server.client(account).get_databases()
    with browser.new_context() as context:
        console = Console(context.new_page(), server, account)
        console.open("calls")
        server.stop()
        status = console.page.get_by_role("status")
        expect(status).to_contain_text("The server is unreachable")
        expect(console.rows()).to_contain_text(["GetDatabases"])
        console.rows().first.select_text()
        for _ in range(2):  # The second try starts after the first has been reported.
            console.page.wait_for_event("requestfailed")
        assert "The server is unreachable" in status.text_content()
        console.page.evaluate("getSelection().empty()")
        start_server("--http-port", server.http_port)
        expect(status).to_have_text("Kept up to date.")
        expect(console.rows()).to_have_count(0)


def test_older_calls_are_on_further_pages(console, table, glue):
    refuse(glue)
    for _ in range(200):
        glue.get_database(Name="db")
    console.open("calls")
    console.page.locator("#wanted-page").focus()
    expect(console.page.get_by_role("status")).to_have_text("Paused while a field has the focus.")
    console.link("Next").click()
    expect(console.rows()).to_have_text([re.compile("InvalidInput")])
    assert "Rows 201–201" in console.text()
    assert "Paused" in console.text()


def test_dropped_calls_are_announced(console, table, glue, catalog):
    refuse(glue)
    long_filter = "k = '2026-001'" + "\n" * 2000
    for _ in range(400):
        glue.get_partitions(**TABLE, Expression=long_filter)
    dropped = catalog.call("GetRequestLog")["Dropped"]
    console.open("calls", only="problems")
    assert f"dropped {dropped} earlier calls" in console.text()
    assert "No call that is left has an error" in console.text()
    catalog.clear_calls()
    expect(console.page.locator("main")).not_to_contain_text("dropped")


def test_a_warning_needs_attention_though_glue_would_use_an_index(console, table, glue, catalog):
    silent_zero = "k >= '2026' AND k LIKE '2026.*'"
    listed(glue, "k = '2026-001'")
    assert listed(glue, silent_zero) == []
    [warning] = catalog.call("ExplainPartitions", **TABLE, Expression=silent_zero)["Warnings"]
    console.open("calls", only="problems")
    expect(console.rows()).to_contain_text([warning])
    expect(console.page.locator(".badge")).to_have_text(["Warning"])


def test_a_message_and_its_hint_have_a_line_each(console, table, glue):
    refusal = refuse(glue)
    console.open("calls")
    expect(console.rows().locator("p")).to_have_text([refusal["Error"]["Message"], f"Hint: {refusal['Hint']}"])


def test_calls_go_on_arriving_after_one_is_opened_in_another_tab(console, table, glue):
    glue.get_database(Name="db")
    console.open("calls")
    status = console.page.get_by_role("status")
    console.link("db").click(modifiers=["ControlOrMeta"])
    console.page.bring_to_front()
    glue.get_databases()
    expect(status).to_have_text("Paused while you point at a link.")
    expect(console.rows()).to_have_count(1)
    console.page.mouse.move(0, 0)
    expect(console.rows()).to_have_count(2)
    expect(status).to_have_text("Kept up to date.")


def test_a_selection_or_the_keyboard_in_the_list_pauses_it_and_says_so(console, table, glue):
    glue.get_database(Name="db")
    console.open("calls")
    status = console.page.get_by_role("status")
    console.link(PROBLEMS).press("Tab")
    expect(status).to_have_text("Paused while a link has the focus.")
    console.page.get_by_text("GetDatabase").dblclick()
    glue.get_databases()
    expect(status).to_have_text("Paused while text is selected.")
    console.page.locator("h1").dblclick(position={"x": 10, "y": 10})
    expect(console.rows()).to_have_count(2)


@pytest.mark.parametrize("view", [[], ["calls"], ["catalogs"]])
def test_a_call_to_another_region_is_pointed_to(console, server, account, view):
    server.client(account, "eu-west-1").get_databases()
    console.open(*view)
    console.page.locator(f"main a[href='#/{account}/eu-west-1/calls']").click()
    expect(console.rows()).to_have_text([re.compile("GetDatabases")])


def test_the_pointer_arrives_by_itself_and_names_the_nearest_few(console, server, account, glue):
    glue.get_databases()
    console.open("calls")
    server.client("000000000001", DEFAULT_REGION).get_databases()
    regions = ["eu-west-1", "eu-west-2", "eu-west-3"]
    for region in regions:
        server.client(account, region).get_databases()
    links = console.page.locator("p", has_text="Other catalogs").get_by_role("link")
    expect(links).to_have_text([*(f"{account} · {region}" for region in regions), re.compile(r"\d+ more")])


def test_a_phone_shows_the_outcome(console, table, glue):
    refuse(glue, "nope = '" + "x" * 200 + "'")
    console.page.set_viewport_size(PHONE)
    console.open("calls")
    expect(console.page.locator(".badge")).to_be_in_viewport(ratio=1)
    expect(console.page.get_by_text("Hint:")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [PHONE["width"], 650])
def test_the_scroll_stays_when_a_call_arrives(console, table, glue, width):
    for number in range(30):
        refuse(glue, f"nope = {number}")
    with pytest.raises(ClientError):
        glue.get_database(Name="x" * 100)
    console.page.set_viewport_size(PHONE | {"width": width})
    console.open("calls")
    read = console.page.get_by_text("nope = 15", exact=True)
    read.scroll_into_view_if_needed()
    console.page.locator(".scroller").evaluate("element => element.scrollTo(40, 0)")
    place = read.bounding_box()
    refuse(glue)
    expect(console.rows()).to_have_count(32)
    assert read.bounding_box() == pytest.approx(place, abs=1)
