"""The console's picture of pruning."""

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from playwright.sync_api import expect

from pyiceberg_glue import glue_catalog_of
from shapes import add_partitions, create_table


def titles(console):
    return [bar.get_attribute("title") for bar in console.page.locator(".strip > div").all()]


def heights(console, kind):
    """As shares of the picture's height."""
    whole = console.page.locator(".strip").bounding_box()["height"]
    shares = [part.bounding_box()["height"] / whole for part in console.page.locator(f".strip .{kind}").all()]
    return pytest.approx(shares, abs=0.01)


def test_partitions_are_sized_by_bytes_and_the_selected_are_marked(console, glue, bucket):
    create_table(glue, "n:int", "r:string", StorageDescriptor={"Location": f"s3://{bucket.name}/"})
    for n, r, size in [(10, "a", 100), (10, "b", 300), (9, "a", 200), (100, "b", 100)]:
        (bucket / f"{n}{r}").mkdir()
        (bucket / f"{n}{r}/data").write_text("x" * size)
        add_partitions(glue, [[str(n), r]], StorageDescriptor={"Location": f"s3://{bucket.name}/{n}{r}"})
    console.open("db", "db", "t", where="r = 'a'")
    assert titles(console) == [
        "9: 1 of 1 partition, 200 of 200 bytes",
        "10: 1 of 2 partitions, 100 of 400 bytes",
        "100: 0 of 1 partition, 0 of 100 bytes",
    ]
    assert heights(console, "total") == [0.5, 1, 0.25]
    assert heights(console, "matched") == [0.5, 0.25]


def test_a_large_table_without_files_is_drawn_on_request_by_its_partitions(console, glue):
    projection = {"projection.enabled": "true", "projection.k.type": "integer", "projection.k.range": "1,6000"}
    create_table(glue, "k:int", Parameters=projection, StorageDescriptor={"Location": "s3://absent/t/"})
    console.open("db", "db", "t", where="k <= 90")
    console.page.get_by_role("button", name="Draw all 6,000 partitions").click()
    expect(console.page.locator("figcaption")).to_contain_text("The bytes are not known")
    assert heights(console, "matched") == [1, 0.5]
    assert console.page.locator(".strip > div").nth(1).get_attribute("title") == "61 to 120: 30 of 60 partitions"


@pytest.mark.parametrize(("kind", "stages"), [("iceberg", ["6", "3", "2", "1"]), ("delta", ["6", "2", "1"])])
def test_the_stages_of_a_table_with_its_own_list_of_files(console, server, account, catalog, bucket, kind, stages):
    catalog.sql("CREATE DATABASE db")
    writes = [pa.table({"k": list(keys), "n": [1, 5, 1]}) for keys in ("abc", "xyz")]
    if kind == "iceberg":
        iceberg = glue_catalog_of(server, account)
        table = iceberg.create_table("db.t", writes[0].schema, f"{bucket.as_uri()}/t")
        table.update_spec().add_identity("k").commit()
        for rows in writes:
            table.append(rows)
    else:
        for rows in writes:
            write_deltalake(bucket / "t", rows, partition_by=["k"], mode="append")
        catalog.sql(f"CREATE EXTERNAL TABLE db.t LOCATION 's3://{bucket.name}/t' TBLPROPERTIES ('table_type'='DELTA')")
    where = "k <= 'b' AND n = 5"
    console.open("query", sql=f"SELECT * FROM db.t WHERE {where}")
    assert console.page.locator(".stages strong").all_text_contents() == stages


def test_null_comes_first_and_leaves_numbers_in_order(console, glue):
    create_table(glue, "n:int")
    add_partitions(glue, [["10"], ["__HIVE_DEFAULT_PARTITION__"], ["9"]])
    console.open("db", "db", "t")
    assert [title.split(":")[0] for title in titles(console)] == ["NULL", "9", "10"]


def test_a_projection_is_drawn_in_its_own_order(console, glue):
    rules = {"type": "date", "format": "dd-MM-yyyy", "range": "31-01-2026,02-02-2026"}
    projection = {"projection.enabled": "true"} | {f"projection.dt.{name}": value for name, value in rules.items()}
    create_table(glue, "dt:string", Parameters=projection, StorageDescriptor={"Location": "s3://absent/t/"})
    console.open("db", "db", "t")
    assert [title.split(":")[0] for title in titles(console)] == ["31-01-2026", "01-02-2026", "02-02-2026"]


def test_only_the_files_that_a_filter_leaves_are_selected_and_each_listing_is_read_once(console, catalog, bucket):
    for n in (1, 2):
        write_deltalake(bucket / "t", pa.table({"k": ["a"], "n": [n]}), partition_by=["k"], mode="append")
    [size] = {file.stat().st_size for file in (bucket / "t").glob("k=a/*.parquet")}
    catalog.sql("CREATE DATABASE db")
    catalog.sql(f"CREATE EXTERNAL TABLE db.t LOCATION 's3://{bucket.name}/t' TBLPROPERTIES ('table_type'='DELTA')")
    targets = []
    console.page.on("request", lambda request: targets.append(request.headers.get("x-amz-target")))
    console.open("db", "db", "t", where="n = 2")
    assert titles(console) == [f"a: 1 of 1 partition, {size:,} of {2 * size:,} bytes"]
    assert heights(console, "matched") == [0.5]
    assert targets.count("Gluepot.ListFilePartitions") == 2
