"""Values, errors, callers and cancellation on a real Trino."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from botocore.exceptions import ClientError
from trino_queries import ENDLESS, ask_trino, states_in_trino

from checks import wait_until
from gluepot.catalog import Catalog

VALUES = {
    "true": "true",
    "9007199254740993": "9007199254740993",
    "REAL '1.1'": "1.1",
    "1e20": "1.0E20",
    "nan()": "NaN",
    "DECIMAL '-0.10'": "-0.10",
    "CAST('é' AS char(2))": "é ",
    "NULL": None,
    "X'01ff'": "01 ff",
    "DATE '2020-01-02'": "2020-01-02",
    "TIME '03:04:05.6'": "03:04:05.6",
    "TIMESTAMP '2020-01-02 03:04:05.123456'": "2020-01-02 03:04:05.123456",
    "from_iso8601_timestamp('2020-01-02T03:04:05')": "2020-01-02 03:04:05.000 UTC",
    "INTERVAL '1' DAY": "1 00:00:00.000",
    "JSON '{\"a\": [1]}'": '{"a":[1]}',
    "ARRAY[1, NULL]": "[1, null]",
    "MAP(ARRAY[10, 9], ARRAY['a', 'b'])": "{9=b, 10=a}",
    "ROW(1, 'x')": "{1, x}",
    "ARRAY[CAST(ROW(1e-7, ARRAY['x']) AS ROW(id double, names array(varchar)))]": "[{id=1.0E-7, names=[x]}]",
}


@pytest.fixture
def catalog(engine_server, account):
    return Catalog(engine_server.url, engine_server.endpoint, account)


def put(s3, location, body):
    bucket, _, key = location.removeprefix("s3://").partition("/")
    s3.put_object(Bucket=bucket, Key=key, Body=body)


def test_values_are_printed_as_athena_prints_them(athena):
    assert athena.rows(f"SELECT {', '.join(VALUES)}") == [tuple(VALUES.values())]


def test_doubles_keep_javas_digits(athena):
    rows = athena.rows(
        "SELECT d, format('%s', d), r, format('%s', r) FROM (SELECT d, CAST(d AS real) r FROM"
        " (SELECT sin(n) * power(10, n % 14 - 6) d FROM UNNEST(sequence(1, 900)) t(n)))"
    )
    assert len(rows) == 900
    assert [row for row in rows if row[0] != row[1]] == []


def test_errors_have_athenas_names_types_and_places(athena, database):
    for statement, error_type, reason in [
        (
            "SELECT 1.5\nFROM AwsDataCatalog.{d}.nope",
            1301,
            "TABLE_NOT_FOUND: line 2:6: Table 'awsdatacatalog.{d}.nope' does not exist",
        ),
        ("SELECT 1.5, nope", 1006, "COLUMN_NOT_FOUND: line 1:13: Column 'nope' cannot be resolved"),
        ("SELECT nope(1)", 1303, "FUNCTION_NOT_FOUND: line 1:8: Function 'nope' not registered"),
        ("SELECT 1 / 0", 1001, "DIVISION_BY_ZERO: Division by zero"),
    ]:
        status = athena.failure(statement.format(d=database))
        assert status["StateChangeReason"].startswith(reason.format(d=database))
        assert status["AthenaError"]["ErrorType"] == error_type
    with pytest.raises(ClientError, match="line 1:18: mismatched input 'WHERE'") as refusal:
        athena.start("SELECT 1.5 WHERE WHERE")
    assert refusal.value.response["AthenaErrorCode"] == "MALFORMED_QUERY"


def test_a_parquet_column_of_another_type_is_bad_data(athena, s3, lake):
    file = io.BytesIO()
    pq.write_table(pa.table({"text": ["a"], "small": pa.array([1], pa.int32()), "large": [2**40]}), file)
    put(s3, f"{lake}t/f", file.getvalue())
    athena.run(f"CREATE EXTERNAL TABLE t (text int, small string, large int) STORED AS PARQUET LOCATION '{lake}t/'")
    misfit = "HIVE_BAD_DATA: Malformed Parquet file. Field {}'s type {} in parquet file is incompatible with type {} "
    for column, error_type, reason in [
        ("text", 1002, misfit.format("text", "BINARY", "integer") + "defined in table schema"),
        ("small", 1002, misfit.format("small", "INT32", "varchar") + "defined in table schema"),
        ("large", 1001, f"HIVE_CURSOR_ERROR: Failed to read Parquet file: {lake}t/f"),
    ]:
        status = athena.failure(f"SELECT {column} FROM t")
        assert (status["StateChangeReason"], status["AthenaError"]["ErrorType"]) == (reason, error_type)


def add_partitions(glue, s3, database, lake, years):
    """Adds them to the table `t`. Each has one row, which is its year's text."""
    storage = glue.get_table(DatabaseName=database, Name="t")["Table"]["StorageDescriptor"]
    for year in years:
        put(s3, f"{lake}t/{year}/f", year.encode())
        partition = {"Values": [year], "StorageDescriptor": storage | {"Location": f"{lake}t/{year}/"}}
        glue.create_partition(DatabaseName=database, TableName="t", PartitionInput=partition)


def test_a_numeric_key_uses_its_index_and_may_hold_null(athena, glue, s3, catalog, database, lake):
    athena.run(f"CREATE EXTERNAL TABLE t (c string) PARTITIONED BY (yr int) LOCATION '{lake}t/'")
    add_partitions(glue, s3, database, lake, ["07", "8", "10"])
    table = {"DatabaseName": database, "TableName": "t"}
    glue.create_partition_index(**table, PartitionIndex={"IndexName": "by_year", "Keys": ["yr"]})
    indexes = lambda: glue.get_partition_indexes(**table)["PartitionIndexDescriptorList"]  # noqa: E731
    wait_until(lambda: indexes()[0]["IndexStatus"] == "ACTIVE")
    assert athena.rows("SELECT c FROM t WHERE yr < 10 ORDER BY c") == [("07",), ("8",)]
    assert {call.index_name for call in catalog.calls() if call.operation == "GetPartitions"} == {"by_year"}

    glue.delete_partition_index(**table, IndexName="by_year")
    wait_until(lambda: not indexes())
    add_partitions(glue, s3, database, lake, ["__HIVE_DEFAULT_PARTITION__"])
    catalog.set_awkward(seed=1)  # Its pages are short, so the refusal comes after the first.
    assert athena.rows("SELECT c FROM t WHERE yr > 7 ORDER BY c") == [("10",), ("8",)]
    assert athena.rows("SELECT count(*) FROM t WHERE yr IS NULL OR yr = 7") == [("2",)]


def test_a_query_runs_under_its_callers_policy_and_sees_a_reset(
    athena, engine_server, glue, s3, catalog, database, lake
):
    athena.run(f"CREATE EXTERNAL TABLE t (c string) PARTITIONED BY (yr string) LOCATION '{lake}t/'")
    add_partitions(glue, s3, database, lake, ["1"])
    assert athena.rows("SELECT c FROM t") == [("1",)]

    statements = [
        {"Effect": "Allow", "Action": ["athena:*", "glue:*", "s3:*"], "Resource": "*"},
        {"Effect": "Deny", "Action": "glue:GetPartitions", "Resource": "*"},
    ]
    policy = json.dumps({"Statement": statements})
    assert engine_server.cli("policy", "set", catalog.account, "-", stdin=policy).returncode == 0
    assert "not authorized to perform: glue:GetPartitions" in athena.failure("SELECT c FROM t")["StateChangeReason"]
    assert engine_server.cli("policy", "clear", catalog.account).returncode == 0

    catalog.reset()
    assert athena.failure("SELECT c FROM t")["AthenaError"]["ErrorType"] == 1301


def test_a_stop_ends_the_query_in_trino(athena, trino_url, database):
    execution = athena.start(ENDLESS.format(f"{database}_long"))
    wait_until(lambda: "RUNNING" in states_in_trino(trino_url, f"{database}_long"))
    athena.client.stop_query_execution(QueryExecutionId=execution)
    assert athena.wait(execution)["Status"]["State"] == "CANCELLED"
    wait_until(lambda: set(states_in_trino(trino_url, f"{database}_long")) == {"FAILED"})
    assert athena.rows("SELECT 1") == [("1",)]


def test_trino_begins_a_statement_only_when_it_is_followed(trino_url, tmp_path):
    """Our HTTP client may send a POST twice, and follows only the last."""
    statement = f"SELECT '{tmp_path}'"
    ask_trino(f"{trino_url}/v1/statement", statement)
    page = ask_trino(f"{trino_url}/v1/statement", statement)
    while "nextUri" in page:
        page = ask_trino(page["nextUri"])
    assert len(states_in_trino(trino_url, statement)) == 1


def test_iceberg_and_delta_tables_get_their_catalogs(athena, glue, s3, database, lake):
    athena.run(f"CREATE TABLE ice (a int) LOCATION '{lake}ice' TBLPROPERTIES ('table_type'='ICEBERG')")
    schema = {"type": "struct", "fields": [{"name": "a", "type": "integer", "nullable": True, "metadata": {}}]}
    metadata = {"id": "d", "format": {"provider": "parquet"}, "partitionColumns": [], "configuration": {}}
    log = [
        {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}},
        {"metaData": metadata | {"schemaString": json.dumps(schema)}},
    ]
    put(s3, f"{lake}delta/_delta_log/{0:020}.json", "\n".join(map(json.dumps, log)).encode())
    table = {
        "Name": "delta",
        "TableType": "EXTERNAL_TABLE",
        "Parameters": {"spark.sql.sources.provider": "delta"},
        "StorageDescriptor": {
            "Columns": [{"Name": "a", "Type": "int"}],
            "Location": f"{lake}delta",
            "SerdeInfo": {"Parameters": {"path": f"{lake}delta"}},
        },
    }
    glue.create_table(DatabaseName=database, TableInput=table)
    assert athena.rows("SELECT (SELECT count(a) FROM ice), (SELECT count(a) FROM delta)") == [("0", "0")]
