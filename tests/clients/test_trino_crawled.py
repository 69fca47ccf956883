"""Trino reads what a crawler registered."""

from datetime import date
from decimal import Decimal

import pyarrow as pa

from lakes import crawl, create_crawler, write_parquet


def test_a_crawled_table(trino, glue, bucket):
    for number, folder in enumerate(["dt=2026-07-10/shop=north", "dt=2026-07-11/shop=a%2Fb"]):
        rows = {
            "ID": [number],
            "price": pa.array([Decimal("1.50")], pa.decimal128(5, 2)),
            "due": [date(2026, 8, 1)],
            "items": [[{"sku": "x", "count": 2}]],
            "tags": pa.array([[("k", "v")]], pa.map_(pa.string(), pa.string())),
        }
        write_parquet(bucket / "sales" / folder / "part-0.parquet", rows | ({"note": ["new"]} if number else {}))
    create_crawler(glue, f"file://{bucket}/sales")
    crawl(glue)

    query = "SELECT id, price, due, items[1].sku, tags['k'], note, shop FROM sales WHERE dt {} ORDER BY id"
    same = (Decimal("1.50"), date(2026, 8, 1), "x", "v")
    rows = [(0, *same, None, "north"), (1, *same, "new", "a/b")]
    assert trino.execute(query.format("> '2026'"), "hive", "lake") == rows
    assert trino.execute(query.format("= '2026-07-11'"), "hive", "lake") == rows[1:]
