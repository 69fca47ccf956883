"""`--sample-lake` writes the sample table's files, which outside readers and the lake's tools must accept."""

import decimal
import sys

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lakes import SAMPLE_FILTER, SAMPLE_VALUES, json_of
from programs import BIN_DIR, run

FILES = [f"example-lake/orders/dt={dt}/region={r}/hour={hour}/part-0.parquet" for dt, r, hour in SAMPLE_VALUES]
ROWS_PER_FILE = 20


def contents(lake):
    return {path.relative_to(lake).as_posix(): path.read_bytes() for path in lake.rglob("*") if path.is_file()}


def try_to_serve(*flags, prefix=()):
    """A server that does start stops at once, with 0."""
    server = [BIN_DIR / "gluepot-server", "--in-memory", "--http-port=0", "--grpc-port=0", "--stop-with-stdin"]
    return run(*prefix, "sh", "-c", ': | "$@"', "sh", *server, *flags)


def test_pyarrow_and_duckdb_read_the_same_rows_with_the_tables_columns(start_server, tmp_path):
    lake = tmp_path / "new/lake"
    table = start_server("--sample-lake", lake).client().get_table(DatabaseName="analytics", Name="orders")["Table"]
    assert sorted(contents(lake)) == FILES

    orders = pa.concat_tables(pq.ParquetFile(lake / file).read() for file in FILES)
    orders.validate(full=True)
    types = {"bigint": pa.int64(), "decimal(12,2)": pa.decimal128(12, 2), "string": pa.string()}
    declared = [(column["Name"], types[column["Type"]]) for column in table["StorageDescriptor"]["Columns"]]
    assert [(field.name, field.type) for field in orders.schema] == declared

    columns = orders.to_pydict()
    assert columns["order_id"] == list(range(1, len(FILES) * ROWS_PER_FILE + 1))
    assert set(columns["customer_id"]) <= set(range(1, 5001))
    assert all(decimal.Decimal(5) <= amount <= decimal.Decimal(250) for amount in columns["amount"])
    assert set(columns["status"]) == {"open", "paid", "shipped", "cancelled"}

    query = "SELECT * FROM read_parquet(?, hive_partitioning = false) ORDER BY order_id"
    assert duckdb.execute(query, [f"{lake}/**/*.parquet"]).fetchall() == list(zip(*columns.values(), strict=True))


def test_the_lakes_tools_find_nothing_wrong_and_count_the_bytes_of_a_column(start_server, tmp_path):
    server = start_server("--sample-lake", tmp_path)
    for command in [["lint"], ["drift", "--files"]]:
        done = server.cli(*command, "analytics.orders")
        assert done.returncode == 0, done.stdout + done.stderr

    where = f"{SAMPLE_FILTER} AND hour BETWEEN '09' AND '18'"
    query = f"SELECT dt, sum(amount) FROM analytics.orders WHERE {where} GROUP BY dt"
    plan = json_of(server.cli, "explain", "--require-pruning", "--sql", query)
    selected = list(tmp_path.glob("*/*/dt=2026-07-1[01]/region=ap-*/hour=09/*"))
    selected += tmp_path.glob("*/*/dt=2026-07-1[01]/region=ap-*/hour=1[0-8]/*")
    amounts = [pq.read_metadata(file).row_group(0).column(2) for file in selected]
    assert plan["DataScannedInBytes"] == sum(chunk.total_compressed_size for chunk in amounts) > 0


def test_a_second_start_writes_the_same_bytes_and_only_where_a_file_is_missing(start_server, tmp_path):
    start_server("--sample-lake", tmp_path).stop()
    first = contents(tmp_path)
    (tmp_path / FILES[0]).write_bytes(b"mine")
    (tmp_path / FILES[700]).unlink()
    start_server("--sample-lake", tmp_path)
    assert contents(tmp_path) == first | {FILES[0]: b"mine"}


def test_a_write_that_fails_halfway_leaves_no_file(tmp_path):
    limit = "import os, resource as r, sys; r.setrlimit(r.RLIMIT_FSIZE, (500, 500)); os.execvp('sh', sys.argv[1:])"
    done = try_to_serve("--sample-lake", tmp_path, prefix=[sys.executable, "-c", limit])
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{FILES[0]}: File too large" in done.stderr
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("obstacle", ["lake", "lake/example-lake"])
def test_a_file_in_the_place_of_a_folder_stops_the_start(tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_bytes(b"mine")
    done = try_to_serve("--sample-lake", tmp_path / "lake")
    assert (done.returncode, done.stdout) == (1, "")
    assert f"cannot make {tmp_path / obstacle}" in done.stderr
    assert contents(tmp_path) == {obstacle: b"mine"}


@pytest.mark.parametrize("flag", ["--s3-dir", "--s3-endpoint", "--file-dir"])
def test_another_flag_for_data_files_is_refused(tmp_path, flag):
    done = try_to_serve("--sample-lake", tmp_path / "lake", flag, tmp_path)
    assert done.returncode == 2
    assert f"--sample-lake excludes {flag}" in done.stderr
    assert not (tmp_path / "lake").exists()


def test_an_empty_name_is_refused():
    done = try_to_serve("--sample-lake", "")
    assert done.returncode == 2
    assert "--sample-lake is empty" in done.stderr


def test_the_flag_beats_the_variables_for_data_files(start_server, tmp_path):
    variables = {"GLUEPOT_S3_DIR": str(tmp_path / "other"), "GLUEPOT_S3_ENDPOINT": "not a URL"}
    server = start_server("--sample-lake", tmp_path / "lake", env=variables)
    assert server.cli("drift", "--files", "analytics.orders").returncode == 0
