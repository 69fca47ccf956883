"""A table's page: Iceberg's and Delta's partitions and columns, links that lead nowhere, and lint."""

import datetime
import shutil

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from playwright.sync_api import expect
from pyiceberg.transforms import DayTransform

from browser import PHONE
from pyiceberg_glue import table_by_region
from resource_links import link_database, link_table
from resource_policies import guest_of, put_policy, sharing
from shapes import add_partitions, columns, create_table, create_view

SEEN = [datetime.datetime(2026, 7, day) for day in (10, 10, 11)]
ROWS = pa.table({"id": [1, 2, 3], "region": ["<b>eu</b>", "<b>eu</b>", None], "seen": SEEN, "memo": ["a"] * 3})


@pytest.fixture
def iceberg(server, account, bucket):
    table = table_by_region(server, account, "db", ROWS.schema, bucket)
    table.append(ROWS)
    return table


def test_an_iceberg_table_shows_its_partitioning_and_partitions(console, iceberg):
    with iceberg.update_spec() as spec:
        spec.add_field("seen", DayTransform(), "seen_day")
    console.open("db", "db", "t")
    assert "Partitioned by identity(region) as region, day(seen) as seen_day." in console.text()
    sizes = {task.file.record_count: f"{task.file.file_size_in_bytes:,}" for task in iceberg.scan().plan_files()}
    assert console.cells() == [["NULL", "n/a", "1", "1", "1", sizes[1]], ["<b>eu</b>", "n/a", "1", "1", "2", sizes[2]]]
    assert "a field that the partition's spec does not have" in console.text()

    console.page.get_by_label("Filter").fill("id > 2")
    console.page.keyboard.press("Enter")
    expect(console.rows()).to_contain_text(["NULL"])
    expect(console.page.get_by_role("heading", name="1 partition")).to_be_visible()
    expect(console.page.locator(".stages").first.locator("strong")).to_have_text(["2", "2", "2", "1"])
    expect(console.page.locator("figcaption")).to_contain_text("Selected: 1 of 2 partitions")
    console.open("db", "db", "t", where="absent = 1")
    expect(console.page.get_by_role("alert")).to_contain_text("Column 'absent'")
    expect(console.page.get_by_label("Filter")).to_have_value("absent = 1")


def test_a_filter_on_an_iceberg_table_is_suggested_and_corrected(console, iceberg):
    console.open("db", "db", "t", where="WHERE id = 1")
    expect(console.page.get_by_role("alert")).to_contain_text("leave out WHERE")
    expect(console.page.locator("mark")).to_have_text("WHERE")
    console.open("db", "db", "t", where=console.page.get_by_label("Filter").get_attribute("placeholder"))
    assert [row[0] for row in console.cells()] == ["<b>eu</b>"]


def test_older_files_keep_a_partitioning_that_was_dropped(console, iceberg):
    iceberg.append(ROWS.set_column(1, "region", [[""] * 3]))
    iceberg.update_spec().remove_field("region").commit()
    iceberg.append(ROWS)
    console.open("db", "db", "t")
    assert "New files are not partitioned. Older files may be partitioned by region." in console.text()
    assert sorted(row[0] for row in console.cells()) == ["(empty)", "<b>eu</b>", "NULL", "n/a"]


def test_a_view_shows_its_query(console, glue):
    glue.create_database(DatabaseInput={"Name": "db"})
    query = "SELECT '<b>å</b>'"
    create_view(glue, "v", query)
    console.open("db", "db", "v")
    expect(console.page.locator("pre")).to_have_text(query)
    assert "table" not in console.text()
    console.follow("Properties")
    expect(console.fact("View")).to_have_text(query)


@pytest.mark.parametrize(
    ("keys", "projected", "is_scanned"), [(["k:int"], "false", True), (["k:int"], "true", False), ([], "false", False)]
)
def test_only_a_table_that_glue_scans_is_said_to_need_an_index(console, glue, keys, projected, is_scanned):
    create_table(glue, *keys, Parameters={"projection.enabled": projected})
    console.open("db", "db", "t", "indexes")
    assert ("partition index" in console.text(), "Glue scans" in console.text()) == (True, is_scanned)


def test_lists_of_tables_partitions_and_verdicts_fit_a_phone(console, iceberg):
    console.page.set_viewport_size(PHONE)
    for path in (["db"], ["db", "t"], ["db", "t", "access"]):
        console.open("db", *path)
        assert console.page.locator(".scroller").evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_a_delta_table_shows_its_partitions_in_pages(console, catalog, bucket):
    write_deltalake(bucket / "t", pa.table({"k": [f"{n:02}" for n in range(52)], "id": range(52)}), partition_by=["k"])
    catalog.sql("CREATE DATABASE db")
    catalog.sql(f"CREATE EXTERNAL TABLE db.t LOCATION 's3://{bucket.name}/t' TBLPROPERTIES ('table_type' = 'DELTA')")
    console.open("db", "db", "t")
    assert "Partitioned by k." in console.text()
    assert "52 partitions" in console.text()
    expect(console.page.locator(".strip > div")).to_have_count(52)
    console.follow("Next")
    assert [row[:3] for row in console.cells()] == [["50", "1", "1"], ["51", "1", "1"]]
    console.follow("Columns")
    assert "Partitioned by k." in console.text()


def test_a_delta_table_shows_the_columns_of_its_log_and_not_sparks_placeholder(console, glue, catalog, bucket):
    write_deltalake(bucket / "t", pa.table({"k": ["a"], "<b>id</b>": [1], "s": [{"x": 1.5}]}), partition_by=["k"])
    glue.create_database(DatabaseInput={"Name": "db"})
    storage = {
        "Columns": columns("col:array<string>"),
        "Location": f"s3://{bucket.name}/t-__PLACEHOLDER__",
        "SerdeInfo": {"Parameters": {"path": f"s3://{bucket.name}/t"}},
    }
    table = {"Name": "a `t", "Parameters": {"spark.sql.sources.provider": "delta"}, "StorageDescriptor": storage}
    glue.create_table(DatabaseName="db", TableInput=table)
    placeholder = ["col", "array<string>", ""]
    calls = catalog.call("GetRequestLog")["Calls"]
    console.open("db", "db", "a `t")
    expect(console.page.locator(".filter code")).to_have_text(["<b>id</b>", "s", "k"])
    console.follow("Columns")
    assert console.cells() == [["<b>id</b>", "bigint"], ["s", "struct<x:double>"], ["k", "string"], placeholder]
    assert catalog.call("GetRequestLog")["Calls"] == calls

    shutil.rmtree(bucket / "t")
    for query, why in [({}, "cannot read the Delta Lake log"), ({"version": "0"}, "Glue's versions do not hold")]:
        console.open("db", "db", "a `t", "columns", **query)
        assert console.cells() == [placeholder]
        expect(console.page.get_by_text("The columns below are Glue's")).to_contain_text(why)


def test_old_columns_are_set_apart_and_cannot_be_explained(console, cli, iceberg, bucket):
    with iceberg.update_schema() as schema:
        schema.rename_column("id", "key").delete_column("memo")
    console.open("db", "db", "t", "columns")
    assert [row[0] for row in console.cells()] == ["key", "region", "seen"]
    assert "Glue also lists id, memo, which the table has dropped or renamed." in console.text()
    assert "Partitioned by identity(region) as region." in console.text()

    def refused():
        errors = {name: cli("explain", "--sql", f"SELECT {name} FROM db.t").stderr for name in ("key", "id", "memo")}
        return [name for name, error in errors.items() if f"Column '{name}'" in error]

    assert refused() == ["id", "memo"]
    shutil.rmtree(bucket / "t")
    assert refused() == ["id", "memo"]
    console.follow("Partitions")
    expect(console.page.get_by_role("alert")).to_be_visible()
    assert "not partitioned" not in console.text()


def test_a_link_says_why_it_cannot_be_followed(console, server, account, glue):
    owner = guest_of(account)
    create_table(server.client(owner), StorageDescriptor={"Columns": columns("id:int")})
    create_table(glue)
    link_database(glue, "near", "db")
    link_table(glue, "db.gone", "db.absent")
    link_table(glue, "db.far", "db.t", CatalogId=owner)
    link_table(glue, "db.twice", "db.far")
    link_table(glue, "db.across", "near.t")
    for path, reason in [
        (["db", "gone"], "target does not exist"),
        (["db", "far"], "target is not shared"),
        (["db", "twice"], "leads to another link"),
        (["db", "across"], "leads to another link"),
        (["near", "far"], "reached through a database link"),
    ]:
        console.open("db", *path)
        expect(console.page.get_by_role("alert")).to_contain_text(reason)
        assert "no columns" not in console.text()

    put_policy(server.client(owner), sharing(owner, account, "GetTable"))
    console.open("db", "db", "far")
    assert (console.cells(), console.page.get_by_role("alert").count()) == ([["id", "int", ""]], 0)


def test_lint_shows_each_finding_with_its_examples_and_cure(console, glue, catalog):
    create_table(glue, "month:string")
    add_partitions(glue, [["9"], ["10"]])
    findings = catalog.call("LintTable", DatabaseName="db", TableName="t")["Findings"]
    assert "unpadded-numbers" in [finding["Rule"] for finding in findings]
    console.open("db", "db", "t")
    console.follow("Lint")
    for finding in findings:
        box = console.page.locator(".callout.warning", has_text=finding["Rule"])
        expect(box).to_contain_text(finding["Problem"])
        expect(box).to_contain_text(finding["Cure"])
        assert box.locator("li").all_text_contents() == finding["Examples"]


def test_lint_counts_data_files_and_gives_no_count_of_findings_that_it_lacks(console, glue, iceberg):
    console.open("db", "db", "t", "lint")
    assert "0 findingsgluepot saw 2 data files." in console.text()
    glue.create_table(DatabaseName="db", TableInput={"Name": "u", "Parameters": {"table_type": "DELTA"}})
    console.open("db", "db", "u", "lint")
    assert ("The files were not checked." in console.text(), "0 findings" in console.text()) == (True, False)
