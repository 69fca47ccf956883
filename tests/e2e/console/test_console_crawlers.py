"""The console's view of crawlers."""

import json

from playwright.sync_api import expect

from browser import PHONE
from lakes import crawl, create_crawler, failure, last_crawl, write

CSV = "id,name\n1,x\n"


def test_a_crawler_shows_why_its_crawl_failed(console, glue):
    glue.create_classifier(JsonClassifier={"Name": "<b>rows</b>", "JsonPath": "$..a"})
    create_crawler(glue, "s3://b/t", Classifiers=["<b>rows</b>"], Schedule="cron(0 1 * * ? *)")
    error = failure(glue)
    console.open()
    console.link("Crawlers").click()
    expect(console.page.get_by_role("row").filter(has_text="JsonClassifier")).to_contain_text("<b>rows</b>")
    console.page.get_by_role("link", name="c", exact=True).click()
    expect(console.page.get_by_role("row").filter(has_text="FAILED")).to_contain_text(error)
    expect(console.page.get_by_text("which gluepot does not fire")).to_be_visible()


def test_a_crawl_says_what_it_did_and_what_it_left_out(console, glue, catalog, bucket):
    for name in ("dt=1/f", "dt=2/f", "stray"):
        write(bucket / "t" / name, CSV)
    create_crawler(glue, f"s3://{bucket.name}/t")
    crawl(glue)
    (finding,) = catalog.call("GetCrawlReport", CrawlerName="c")["Findings"]
    crawl(glue)
    console.open("crawlers", "c")
    assert "changed 0 tables. It left 1 table unchanged." in console.text()
    crawls = console.rows().filter(has_text="COMPLETED")
    expect(crawls).to_contain_text(["It changed nothing.", "Tables: 1 added. Partitions: 2 added."])
    expect(crawls.last).to_contain_text("COMPLETED 1 findingTables")
    crawls.last.get_by_role("link").click()
    expect(console.rows().first).to_contain_text("lake.tCreated2 added")
    assert "It saw 3 files and changed 1 table." in console.text()
    assert finding["Message"] in console.text()
    console.follow("lake.t")
    expect(console.page.locator("h1")).to_have_text("t")


def test_a_mistyped_path_does_not_pass_for_a_success(console, glue, bucket):
    write(bucket / "orders/f", CSV)
    create_crawler(glue, f"s3://{bucket.name}/ordres")
    glue.start_crawler(Name="c")
    assert last_crawl(glue)["Status"] == "SUCCEEDED"
    console.page.set_viewport_size(PHONE)
    console.open("crawlers", "c")
    expect(console.page.get_by_text("found no table that it could store")).to_be_in_viewport(ratio=1)
    expect(console.rows().filter(has_text="no-data")).to_contain_text("ordres")
    expect(console.rows().last).to_contain_text("COMPLETED no table 1 finding")
    console.open("crawlers")
    expect(console.rows()).to_contain_text(["SUCCEEDED no table 1 finding"])


def test_a_running_crawl_is_kept_up_to_date(console, glue, catalog, bucket):
    write(bucket / "t/f", CSV)
    create_crawler(glue, f"s3://{bucket.name}/t")
    catalog.add_fault("HOLD_CRAWL")
    glue.start_crawler(Name="c")
    console.open("crawlers", "c")
    assert "It is running." in console.text()
    catalog.clear_faults()
    expect(console.link("lake.t")).to_be_visible()
    expect(console.fact("State")).to_have_text("READY")


def test_the_list_is_kept_up_to_date(console, glue):
    create_crawler(glue, "s3://absent/t")
    console.open("crawlers")
    failure(glue)
    glue.create_classifier(CsvClassifier={"Name": "tabs", "Delimiter": "\t", "Header": ["a", "b"]})
    expect(console.rows()).to_contain_text(["FAILED", 'Delimiter: "\\t"'])


def test_each_target_has_its_kind(console, glue):
    targets = {"JdbcTargets": [{"ConnectionName": "c", "Path": "db/%"}], "DynamoDBTargets": [{"Path": "orders"}]}
    glue.create_crawler(Name="c", Role="r", DatabaseName="db", Targets=targets)
    console.open("crawlers", "c")
    expect(console.fact("Targets").locator("div")).to_have_text(["JDBC db/% · ConnectionName: c", "DynamoDB orders"])


def test_an_imported_crawler_shows_how_its_last_crawl_ended(console, cli):
    last = {"Status": "FAILED", "ErrorMessage": "Access <b>denied</b>", "StartTime": 1_780_000_000}
    crawler = {"Name": "c", "Role": "r", "DatabaseName": "lake", "Targets": {"S3Targets": [{"Path": "s3://b/t"}]}}
    assert cli("import", "-", stdin=json.dumps({"Crawler": crawler | {"LastCrawl": last}})).returncode == 0
    console.open("crawlers", "c")
    expect(console.fact("Status")).to_have_text("FAILED")
    expect(console.fact("Error")).to_have_text(last["ErrorMessage"])
    assert "It has not run" not in console.text()
