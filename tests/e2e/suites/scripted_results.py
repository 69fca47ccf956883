"""Scripted results, through the Python package, the command, awswrangler and moto's queue."""

import datetime
import enum
import io
import json
import re
from decimal import Decimal

import awswrangler as wr
import boto3
import pandas as pd
import pyarrow.parquet
import pytest
import requests
from botocore.exceptions import ClientError
from moto import mock_aws

from gluepot import Gluepot, GluepotError

OUT = "s3://results/out/"


@pytest.fixture
def scripted(glue_catalog):
    glue_catalog.sql("CREATE DATABASE shop")
    return glue_catalog


@pytest.fixture
def s3(scripted):
    with mock_aws():
        client = boto3.client("s3")
        client.create_bucket(Bucket="results")
        yield client


def run(text, output=OUT):
    athena = boto3.client("athena")
    started = athena.start_query_execution(
        QueryString=text, ResultConfiguration={"OutputLocation": output}, QueryExecutionContext={"Database": "shop"}
    )
    while True:
        execution = athena.get_query_execution(QueryExecutionId=started["QueryExecutionId"])["QueryExecution"]
        if execution["Status"]["State"] not in ("QUEUED", "RUNNING"):
            return execution


def result_of(execution):
    return boto3.client("athena").get_query_results(QueryExecutionId=execution["QueryExecutionId"])


def rows_of(execution):
    return [[datum.get("VarCharValue") for datum in row["Data"]] for row in result_of(execution)["ResultSet"]["Rows"]]


def reason_of(text):
    return run(text)["Status"]["StateChangeReason"]


def read(s3, location):
    return s3.get_object(Bucket="results", Key=location.removeprefix("s3://results/"))["Body"].read()


def test_values_are_typed_and_printed_as_on_athena_with_no_s3(scripted):
    cases = [
        (True, "boolean", "true"),
        (2**62, "bigint", "4611686018427387904"),
        (1e7, "double", "1.0E7"),
        (-0.00015, "double", "-1.5E-4"),
        (Decimal("1.50"), "decimal", "1.50"),
        (b"\x01\xff", "varbinary", "01 ff"),
        (datetime.date(2020, 1, 2), "date", "2020-01-02"),
        (datetime.datetime(2020, 1, 2, 3, 4, 5, 600000), "timestamp", "2020-01-02 03:04:05.600"),
        (datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), "timestamp with time zone", "2020-01-02 00:00:00.000 UTC"),
        ([1, None], "array", "[1, null]"),
        ({"b": 2, "a": 1}, "map", "{a=1, b=2}"),
        ('a,"b"\n', "varchar", 'a,"b"\n'),
        (None, "varchar", None),
    ]
    values, types, printed = map(list, zip(*cases, strict=True))
    names = [f"c{i}" for i in range(len(cases))]
    scripted.add_query_result("", [values], columns=names)
    execution = run("SELECT 1")
    assert rows_of(execution) == [names, printed]
    assert [info["Type"] for info in result_of(execution)["ResultSet"]["ResultSetMetadata"]["ColumnInfo"]] == types


def test_the_newest_match_wins_until_it_is_used_up_or_reset(scripted):
    scripted.add_query_result("count(*) from orders", [{"n": 1}], bytes_scanned=7)
    scripted.add_query_result(re.compile(r"^select .* orders$"), error="HIVE_BAD_DATA: no", error_type=1002, count=1)
    text = "SELECT COUNT(*)\n  FROM orders"
    assert run(text)["Status"]["AthenaError"]["ErrorType"] == 1002
    assert rows_of(run(text)) == [["n"], ["1"]]
    assert [(query.text, query.state, query.reason, query.bytes_scanned) for query in scripted.queries()] == [
        (text, "FAILED", "HIVE_BAD_DATA: no", 0),
        (text, "SUCCEEDED", "", 7),
    ]
    assert "add_query_result" in reason_of("SELECT 1 FROM refunds")
    scripted.reset()
    assert "add_query_result" in reason_of(text)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ({"rows": [["x"]], "columns": {"n": "bigint"}}, "Row 1 has 'x' in the column n, whose type is bigint"),
        ({"rows": [[128]], "columns": {"n": "tinyint"}}, "whose type is tinyint"),
        ({"rows": [[Decimal("1.234")]], "columns": {"n": "decimal(5, 2)"}}, "whose type is decimal"),
        ({"columns": {"n": "number"}}, "unknown type number"),
        ({"rows": [{"n": 1}, {"n": "x"}]}, "mixes bigint and varchar"),
        ({"rows": [[1, 2]], "columns": ["n"]}, "one value for each"),
        ({"rows": [{"at": pd.NaT}]}, "Give None for NULL"),
        ({"rows": [{"at": pd.Timestamp("2026-07-01 00:00:00.000000001")}]}, "whole microseconds"),
        ({"rows": []}, "Give `columns`"),
        ({"rows": [{"n": 1}], "error": "x"}, "exactly one"),
        ({}, "exactly one"),
    ],
)
def test_a_bad_script_is_refused(scripted, script, message):
    with pytest.raises((GluepotError, ValueError), match=message):
        scripted.add_query_result("t", **script)


def test_an_enum_stands_for_its_value(scripted):
    status, size = enum.Enum("Status", {"OPEN": "open"}, type=str), enum.Enum("Size", {"LARGE": 3}, type=int)
    scripted.add_query_result("t", [{"status": status.OPEN, "sizes": [size.LARGE]}])
    assert scripted.sql("SELECT * FROM t") == ["open\t[3]"]


@pytest.mark.parametrize("ctas", [True, False])
def test_awswrangler_reads_it(scripted, s3, ctas):
    scripted.add_query_result("from orders", [{"id": 1, "name": "a", "total": 1.5}, {"id": None, "name": "b"}])
    scripted.add_query_result("from refunds", columns={"id": "int"})
    frame = wr.athena.read_sql_query("SELECT * FROM orders", "shop", ctas_approach=ctas, s3_output=OUT)
    expected = {"id": pd.array([1, None], "Int64"), "name": pd.array(["a", "b"], "string"), "total": [1.5, None]}
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected))
    empty = wr.athena.read_sql_query("SELECT * FROM refunds", "shop", ctas_approach=ctas, s3_output=OUT)
    assert (list(empty.columns), len(empty)) == (["id"], 0)
    assert scripted.sql("SHOW TABLES IN shop") == []


def test_a_ctas_makes_a_real_table_whose_file_pyarrow_reads(scripted, s3):
    cases = {
        "boolean": [True, False, True],
        "tinyint": [-128, 127, 0],
        "smallint": [-300, 300, 0],
        "int": [-(2**31), 2**31 - 1, 0],
        "bigint": [-(2**63), 2**63 - 1, 0],
        "real": [0.5, -2.0, float("inf")],
        "double": [0.1, -1e300, 5e-324],
        "decimal(38,2)": [Decimal("-" + "9" * 36 + ".99"), Decimal("1.28"), Decimal("-1.29")],
        "varchar": ["é", "", "x"],
        "varbinary": [b"\x00\xff", b"", b"a"],
        "date": [datetime.date(1969, 12, 31), datetime.date(2020, 2, 29), datetime.date(1, 1, 1)],
        "timestamp": [datetime.datetime(year, 12, 31, 23, 59, 59, 1000) for year in (1969, 1970, 2020)],
    }
    columns = {f"c{i}": type_ for i, type_ in enumerate(cases)}
    rows = [
        dict(zip(columns, row, strict=True)) for row in zip(*([*v, None] * 201 for v in cases.values()), strict=True)
    ]
    scripted.add_query_result("from orders", rows, columns=columns)
    execution = run("CREATE TABLE copy AS SELECT * FROM orders")
    [file] = read(s3, execution["Statistics"]["DataManifestLocation"]).decode().split()
    assert pyarrow.parquet.read_table(io.BytesIO(read(s3, file))).to_pylist() == rows
    descriptor = scripted.client().get_table(DatabaseName="shop", Name="copy")["Table"]["StorageDescriptor"]
    assert file.startswith(descriptor["Location"])
    assert result_of(execution)["UpdateCount"] == len(rows)
    assert "already exists" in reason_of("CREATE TABLE copy AS SELECT * FROM orders")


def test_a_write_pretends_no_table(scripted, s3):
    scripted.add_query_result("from orders", [{"tags": ["a"]}])
    assert "ctas_approach=False" in reason_of("CREATE TABLE copy AS SELECT * FROM orders")
    assert "add_query_result" in reason_of("INSERT INTO copy SELECT * FROM orders")
    scripted.add_query_result("insert into copy", update_count=3)
    assert reason_of("INSERT INTO copy VALUES 1").startswith("TABLE_NOT_FOUND")
    scripted.sql("CREATE EXTERNAL TABLE shop.copy (a int) LOCATION 's3://results/copy/'")
    assert result_of(run("INSERT INTO copy VALUES 1"))["UpdateCount"] == 3


def test_a_write_needs_a_kind_of_table_that_athena_changes(scripted, s3):
    scripted.add_query_result("", update_count=3)
    scripted.sql("""CREATE EXTERNAL TABLE shop.hive (a int) LOCATION 's3://results/hive/';
        CREATE EXTERNAL TABLE shop.cut (a int) CLUSTERED BY (a) INTO 2 BUCKETS LOCATION 's3://results/cut/';
        CREATE VIEW shop.seen AS SELECT 1 AS a;
        CREATE TABLE shop.ice (a int) LOCATION 's3://results/ice' TBLPROPERTIES ('table_type'='ICEBERG')""")
    for statement in "DELETE FROM hive", "VACUUM hive", "INSERT INTO cut VALUES 1", "INSERT INTO seen VALUES 1":
        assert reason_of(statement).startswith("NOT_SUPPORTED")
    assert result_of(run("DELETE FROM ice"))["UpdateCount"] == 3


def test_a_missing_bucket_is_refused_as_on_athena(scripted, s3):
    scripted.add_query_result("", [{"n": 1}])
    with pytest.raises(ClientError, match="Unable to verify/create output bucket absent"):
        run("SELECT 1", "s3://absent/")


def queue(*tables):
    results = [
        {
            "rows": [{"Data": [{"VarCharValue": value}]} for value in table],
            "column_info": [{"Name": "n", "Type": "string"}],
        }
        for table in tables
    ]
    reply = requests.post(
        "http://motoapi.amazonaws.com/moto-api/static/athena/query-results", json={"results": results}
    )
    assert reply.status_code == 201


def test_motos_queue_is_honoured(scripted, s3):
    queue(["n", "1"], ["2"], ["3"], ["4"])
    assert rows_of(run("SELECT a FROM t")) == [["n"], ["1"]]
    headless = run("SELECT a FROM t")
    assert rows_of(headless) == [["2"]]
    assert read(s3, headless["ResultConfiguration"]["OutputLocation"]) == b'"2"\n'
    assert rows_of(run("SELECT a FROM t", "s3://never-created/")) == [["3"]]
    assert rows_of({"QueryExecutionId": "any"}) == rows_of({"QueryExecutionId": "any"}) == [["4"]]
    assert "add_query_result" in reason_of("SELECT a FROM t")


def test_a_space_has_its_own():
    with Gluepot() as server, Gluepot(url=server.url) as one, Gluepot(url=server.url) as other:
        one.catalog().add_query_result("from t", [{"n": 1}])
        with one.catalog().activate():
            assert rows_of(run("SELECT n FROM t")) == [["n"], ["1"]]
        with other.catalog().activate():
            assert "add_query_result" in reason_of("SELECT n FROM t")


def test_the_command_scripts_and_prints_every_page(scripted, tmp_path):
    def gluepot(*arguments):
        return scripted._command().run(*arguments)

    (tmp_path / "rows.csv").write_text('id:bigint,name\n0,\\N\n1,"a,b"\n' + "".join(f"{i},x\n" for i in range(2, 2500)))
    gluepot("result", "add", "FROM orders", "--rows", str(tmp_path / "rows.csv"))
    query = "SELECT ';\\' FROM orders"
    assert gluepot("sql", "-e", query).splitlines()[:3] == ["id   name", "0    NULL", "1    a,b"]
    lines = gluepot("sql", "--csv", "-e", query).splitlines()
    assert (lines[:3], len(lines)) == (["id,name", "0,", '1,"a,b"'], 2501)
    mixed = f"CREATE DATABASE `more`; {query}; SHOW DATABASES"
    selected, shown = json.loads(gluepot("--format=json", "sql", "-e", mixed))["Results"]
    assert (selected["Types"], selected["Rows"][0], len(selected["Rows"])) == (["bigint", "varchar"], ["0", None], 2500)
    assert "more" in shown["Rows"]
    assert scripted.sql(query)[:2] == ["0\tNULL", "1\ta,b"]
    gluepot("result", "clear")
    with pytest.raises(GluepotError, match=r"-e:2:1: GLUEPOT_LIMIT.*1 statement\(s\) before it stay done"):
        gluepot("sql", "-e", f"DROP DATABASE more;\n{query}")
