"""Moving about the console: pages, Back, typing ahead, and a narrow window."""

import pytest
from playwright.sync_api import expect

from browser import PHONE
from lakes import create_crawler, failure
from shapes import add_partitions, create_table


@pytest.mark.parametrize(
    ("path", "label", "text", "button", "result"),
    [
        (["db", "db", "t"], "Filter", "k = 'a'", "Run", "No partitions."),
        (["query"], "Statement", "SELECT 1", "Explain", "The query reads no table's data."),
    ],
)
def test_what_is_typed_during_a_load_stays(console, glue, path, label, text, button, result):
    create_table(glue, "k:string")
    add_partitions(glue, [["b"]])
    console.open(*path)
    page, held = console.page, []
    page.route("**/", lambda call: held.append(call), times=1)
    page.get_by_label(label).fill(text)
    page.get_by_role("button", name=button).click()
    page.get_by_label(label).press("End")
    page.keyboard.type(" AND")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_text(result)).to_be_visible()
    page.keyboard.type(" more")
    expect(page.get_by_label(label)).to_have_value(f"{text} AND more")
    page.go_back()
    expect(page.get_by_label(label)).to_have_value("")


@pytest.mark.parametrize("where", ["WHERE dt = '2026-07-10'", "where (dt = '2026-07-10')", "WHERE NOT dt = ''"])
def test_a_filter_that_starts_with_where_is_told_to_leave_it_out(console, glue, where):
    create_table(glue, "dt:string")
    console.open("db", "db", "t", where=where)
    expect(console.page.locator("mark")).to_have_text(where[:5])
    expect(console.page.get_by_role("alert")).to_contain_text("leave out WHERE")


def test_next_shows_the_new_rows(console, glue):
    create_table(glue, "k:int")
    add_partitions(glue, [[str(n)] for n in range(120)])
    console.page.set_viewport_size(PHONE)
    console.open("db", "db", "t")
    for _ in range(2):
        console.follow("Next")
        expect(console.rows().first).to_be_in_viewport()
        expect(console.rows().nth(10)).to_be_in_viewport()


def test_back_returns_to_the_row(console, glue):
    for n in range(60):
        glue.create_database(DatabaseInput={"Name": f"db{n:02}"})
    console.open()
    console.link("db40").scroll_into_view_if_needed()
    place = console.link("db40").bounding_box()
    console.follow("db40")
    console.page.go_back()
    expect(console.link("db40")).to_be_focused()
    assert console.link("db40").bounding_box() == place


@pytest.mark.parametrize("projected", [False, True])
def test_a_far_page_is_reached_by_its_number_without_the_rows_before_it(console, glue, projected):
    projection = {"projection.enabled": "true", "projection.k.type": "integer", "projection.k.range": "1000,6999"}
    create_table(glue, "k:int", Parameters=projection if projected else {}, StorageDescriptor={"Location": "s3://b/t/"})
    if not projected:
        add_partitions(glue, [[str(n)] for n in range(1000, 7000)])
    console.open("db", "db", "t")
    sent = []
    console.page.on("request", lambda request: sent.append(request.headers.get("x-amz-target")))
    console.page.get_by_role("spinbutton").fill("110")
    console.page.keyboard.press("Enter")
    expect(console.rows().first).to_contain_text("6450")
    for name, before in [("Next", 5500), ("Previous", 5450)]:
        console.follow(name)
        expect(console.rows().first).to_contain_text(str(1000 + before))
        assert f"Rows {before + 1:,}–{before + 50:,}" in console.text()
    assert sent.count("Gluepot.ProjectPartitions" if projected else "AWSGlue.GetPartitions") == 3


@pytest.mark.parametrize(("matches", "last_rows"), [(101, "101–101"), (100, "51–100")])
@pytest.mark.parametrize("page", ["3", "9" * 30])
def test_a_page_past_the_matches_gives_the_last(console, glue, matches, last_rows, page):
    create_table(glue, "k:int")
    add_partitions(glue, [[str(1000 + n)] for n in range(120)])
    console.open("db", "db", "t", where=f"k < {1000 + matches}", page=page)
    expect(console.rows().last).to_have_text(str(999 + matches))
    assert f"Rows {last_rows}" in console.text()


def test_a_phone_shows_all_tabs_and_how_a_crawl_ended(console, glue):
    name = "orders_of_the_european_shops_by_day_and_hour"
    create_crawler(glue, "s3://absent/t")
    glue.create_crawler(Name=name, Role="r", DatabaseName="db", Targets={"S3Targets": [{"Path": "s3://b/u"}]})
    failure(glue)
    console.page.set_viewport_size(PHONE)
    console.open("crawlers")
    tabs = console.page.locator("header .tabs a").all()
    assert len(tabs) == 7
    for shown in [*tabs, console.page.get_by_text("FAILED", exact=True)]:
        expect(shown).to_be_in_viewport(ratio=1)
