"""awswrangler.catalog. Its calls only name S3 paths, so no bucket is needed."""

import datetime
from decimal import Decimal

import awswrangler as wr
import boto3
import pandas as pd
import pytest

PATH = "s3://bucket/sales/"
SALES = {"database": "db", "table": "sales"}


@pytest.fixture(autouse=True)
def _database(server, account, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL_GLUE", server.url)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", account)
    monkeypatch.setattr(boto3, "DEFAULT_SESSION", boto3.Session())  # A session keeps the first keys that it finds.
    wr.catalog.create_database("db")


def create_table(name="sales", columns=None, **options):
    wr.catalog.create_parquet_table(
        database="db",
        table=name,
        path=PATH,
        columns_types=columns or {"id": "bigint"},
        partitions_types={"shop": "string", "yr": "int"},
        **options,
    )


def partitions(shops, years):
    return {f"{PATH}shop={shop}/yr={year}/": [shop, str(year)] for shop in shops for year in years}


def names(tables):
    return sorted(table["Name"] for table in tables)


def test_create_describe_and_delete_a_parquet_table():
    create_table(description="Till receipts", columns_comments={"id": "Receipt"}, compression="snappy")
    assert wr.catalog.get_table_types(**SALES) == {"id": "bigint", "shop": "string", "yr": "int"}
    assert wr.catalog.get_table_location(**SALES) == PATH
    assert wr.catalog.get_table_description(**SALES) == "Till receipts"
    assert wr.catalog.get_columns_comments(**SALES)["id"] == "Receipt"
    assert wr.catalog.get_table_parameters(**SALES)["compressionType"] == "snappy"
    assert [wr.catalog.delete_table_if_exists(**SALES) for _ in range(2)] == [True, False]
    assert not wr.catalog.does_table_exist(**SALES)


def test_add_filter_and_delete_partitions():
    create_table()
    everything = partitions(["north", "south"], range(600))  # More than a batch, and more than a page.
    wr.catalog.add_parquet_partitions(**SALES, partitions_values=partitions(["north"], [9]))
    wr.catalog.add_parquet_partitions(**SALES, partitions_values=everything)
    assert wr.catalog.get_parquet_partitions(**SALES) == everything

    chosen = wr.catalog.get_partitions(**SALES, expression="shop='north' AND yr BETWEEN 9 AND 100")
    assert chosen == partitions(["north"], range(9, 101))
    wr.catalog.delete_partitions(**SALES, partitions_values=list(chosen.values()))
    assert wr.catalog.get_partitions(**SALES).keys() == everything.keys() - chosen.keys()

    wr.catalog.delete_all_partitions(**SALES)
    assert wr.catalog.get_partitions(**SALES) == {}


def test_list_by_name():
    for name in ("sales", "sales_eu", "presales", "stock"):
        create_table(name)
    assert names(wr.catalog.get_tables(name_prefix="sal")) == ["sales", "sales_eu"]
    assert names(wr.catalog.get_tables(name_suffix="les")) == ["presales", "sales"]
    assert names(wr.catalog.get_tables(name_contains="ale")) == ["presales", "sales", "sales_eu"]
    assert names(wr.catalog.get_tables(name_prefix="s", name_suffix="s")) == ["sales"]


def test_search():
    create_table(description="Till receipts")
    create_table("stock")
    assert names(wr.catalog.search_tables("receipts")) == ["sales"]
    assert names(wr.catalog.search_tables("stock")) == ["stock"]
    assert names(wr.catalog.search_tables("nothing")) == []


def test_versions():
    create_table()
    create_table(columns={"id": "bigint", "total": "double"}, catalog_versioning=True)
    versions = wr.catalog.get_table_versions(**SALES)
    widths = [(version["VersionId"], len(version["Table"]["StorageDescriptor"]["Columns"])) for version in versions]
    assert widths == [("1", 2), ("0", 1)]

    create_table(columns={"id": "bigint", "tax": "double"}, catalog_versioning=False)
    assert "tax" in wr.catalog.get_table_types(**SALES)
    assert wr.catalog.get_table_number_of_versions(**SALES) == 2


def test_the_types_that_it_infers_pass_lint(cli, bucket):
    row = {"a": 1, "b": Decimal("1.50"), "c": {"x": [1.5], "y": b"z"}, "d": datetime.date(2026, 7, 10), "e": None}
    frame = pd.DataFrame([row | {"f": pd.Timestamp("2026-07-10"), "g": True}])
    types, _ = wr.catalog.extract_athena_types(frame, dtype={"e": "map<string, decimal(10, 2)>"})
    wr.catalog.create_parquet_table(**SALES, path=f"s3://{bucket.name}/", columns_types=types)
    done = cli("lint", "db.sales")
    assert done.returncode == 0, done.stdout
