"""The tables that random queries read. All are over the same files, so that each use of one can be told apart."""

import itertools
from collections import defaultdict
from datetime import date, timedelta

from lakes import write_parquet

DAYS = ["2026-06-30", "2026-07-01", "2026-07-02"]
SHOPS = ["eu", "us", "us-east"]
TABLES = [f"t{number}" for number in range(5)]
NULL = "__HIVE_DEFAULT_PARTITION__"

# Two thirds of the combinations: over 32 values, Trino's plans give only the least and the greatest.
_KEYS = [
    (dt, shop, n)
    for (i, dt), (j, shop), (k, n) in itertools.product(*map(enumerate, ([*DAYS, None], [*SHOPS, None], [1, 12, None])))
    if (i + j + k) % 3
]
# Each partition has a `d` of its own, which thus names its one file.
PARTITIONS = {str(date(2026, 6, 1) + timedelta(number)): keys for number, keys in enumerate(_KEYS)}
ROWS = [(number * 7 % 16, *keys, d) for number, (d, keys) in enumerate(PARTITIONS.items())]


def _place(folder, d):
    dt, shop, n = (str(key or NULL) for key in PARTITIONS[d])
    return [dt, shop, n, d], folder / f"dt={dt}/shop={shop}/n={n}/d={d}"


def write_files(folder):
    for id_, *_, d in ROWS:
        write_parquet(_place(folder, d)[1] / "f.parquet", {"id": [id_]})


def create_tables(catalog, glue, database, folder):
    """Their locations are file:// ones, which Trino reads without an S3 server."""
    catalog.sql(f"CREATE DATABASE {database}")
    for table in TABLES:
        catalog.sql(
            f"""CREATE EXTERNAL TABLE {database}.{table} (id bigint)
                PARTITIONED BY (dt string, shop string, n int, d date) STORED AS PARQUET LOCATION 's3://unused/'"""
        )
        storage = glue.get_table(DatabaseName=database, Name=table)["Table"]["StorageDescriptor"]
        partitions = [
            {"Values": values, "StorageDescriptor": storage | {"Location": f"file://{path}"}}
            for values, path in (_place(folder, d) for d in PARTITIONS)
        ]
        glue.batch_create_partition(DatabaseName=database, TableName=table, PartitionInputList=partitions)


def selected_files(catalog, database, query):
    """What `explain --sql` selects: for each table, the `d` of each file."""
    selected = defaultdict(set)
    for scan in catalog.call("ExplainSql", Query=query, DatabaseName=database, ListFiles=True).get("Scans", []):
        selected[scan["TableName"]] |= {path.split("/")[-2].removeprefix("d=") for path in scan.get("Paths", [])}
    return selected
