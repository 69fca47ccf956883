"""Tables and views that Trino alone would misread: projections, Delta, OpenCSV, links and stored views."""

import base64
import datetime
import json

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from gluepot import Catalog
from lakes import ORC_SERDE, PARQUET_SERDE, columns, formats_of, orc_bytes, parquet_bytes, projection

TEXT_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
OPEN_CSV = "org.apache.hadoop.hive.serde2.OpenCSVSerde"


class Tables:
    """Makes tables in the test's database, each at a folder of its name."""

    def __init__(self, glue, s3, database, lake):
        self.glue, self.s3, self.database, self.lake = glue, s3, database, lake

    def put(self, key, body):
        self.s3.put_object(Bucket=self.lake.split("/")[2], Key=key, Body=body)

    def create(self, name, types, files=None, keys=None, serde=TEXT_SERDE, settings=None, parameters=None):
        storage = {"Columns": columns(**types), "Location": f"{self.lake}{name}/"} | formats_of(serde, settings)
        table = {"Name": name, "StorageDescriptor": storage, "PartitionKeys": columns(**keys or {})}
        self.glue.create_table(DatabaseName=self.database, TableInput=table | {"Parameters": parameters or {}})
        for key, body in (files or {}).items():
            self.put(f"{name}/{key}", body)
        return storage

    def register(self, name, values, storage, folder=None):
        if folder is not None:
            storage = storage | {"Location": f"{self.lake}{name}/{folder}"}
        partition = {"Values": values, "StorageDescriptor": storage}
        self.glue.create_partition(DatabaseName=self.database, TableName=name, PartitionInput=partition)

    def view(self, name, query, types, **more):
        """Stores one with no owner and no storage descriptor."""
        listed = [{"name": column, "type": type_} for column, type_ in types.items()]
        view = {"originalSql": query, "catalog": "awsdatacatalog", "schema": self.database, "columns": listed} | more
        text = f"/* Presto View: {base64.b64encode(json.dumps(view).encode()).decode()} */"
        table = {"Name": name, "TableType": "VIRTUAL_VIEW", "Parameters": {"presto_view": "true"}}
        self.glue.create_table(DatabaseName=self.database, TableInput=table | {"ViewOriginalText": text})


@pytest.fixture
def tables(athena, glue, s3, database, lake):
    return Tables(glue, s3, database, lake)


@pytest.fixture
def catalog(engine_server, account):
    return Catalog(engine_server.url, engine_server.endpoint, account)


def reason(athena, statement):
    return athena.failure(statement)["StateChangeReason"]


def assert_our_limit(athena, statement, cause):
    given = reason(athena, statement)
    assert given.startswith("GLUEPOT_LIMIT: ")
    assert cause in given


def dates(format_, range_, **more):
    return {"type": "date", "format": format_, "range": range_} | more


def deny(catalog, action, resource="*"):
    statements = [
        {"Effect": "Allow", "Action": "*", "Resource": "*"},
        {"Effect": "Deny", "Action": action, "Resource": resource},
    ]
    catalog.call("SetAccessPolicy", AccessKey=catalog.account, PolicyInJson=json.dumps({"Statement": statements}))


def test_projection_by_month_needs_no_partition_calls(athena, tables, catalog):
    year = datetime.datetime.now(datetime.UTC).year
    files = {f"m={year - 1}-03/f": b"1", f"m={year - 2}-11/f": b"2", f"m={year - 5}-01/f": b"3", "other/f": b"4"}
    months = projection(m=dates("yyyy-MM", "NOW-3YEARS,NOW"))
    storage = tables.create("t", {"a": "int"}, files, {"m": "string"}, parameters=months)
    tables.register("t", [f"{year - 1}-04"], storage, "other")
    deny(catalog, ["glue:GetPartition*", "glue:BatchGetPartition"])
    assert athena.rows("SELECT a, m FROM t ORDER BY a") == [("1", f"{year - 1}-03"), ("2", f"{year - 2}-11")]
    assert {call.operation for call in catalog.calls() if "Partition" in call.operation} == {"CreatePartition"}


def test_injected_keys_take_equality_and_lists(athena, tables, lake):
    files = {"a/07/f": b"1", "it's/07/f": b"2", "c/08/f": b"3"}
    hours = {"type": "integer", "range": "7,8", "digits": "2"}
    parameters = projection(id={"type": "injected"}, h=hours) | {"storage.location.template": lake + "t/${id}/${h}"}
    tables.create("t", {"a": "int"}, files, {"id": "string", "h": "int"}, parameters=parameters)
    assert athena.rows("SELECT * FROM t WHERE id = 'a'") == [("1", "a", "7")]
    assert athena.rows("SELECT a FROM t WHERE id IN ('c', 'it''s', 'none') ORDER BY a") == [("2",), ("3",)]
    joined = "SELECT x.a + y.a FROM t x JOIN t y ON x.h = y.h WHERE x.id = 'a' AND y.id = 'it''s'"
    assert athena.rows(joined) == [("3",)]
    for condition in ("h = 7", "id > 'a'"):
        assert reason(athena, f"SELECT * FROM t WHERE {condition}").startswith(
            "CONSTRAINT_VIOLATION: For the injected projected partition column id, the WHERE clause must contain only"
        )
    assert_our_limit(athena, "INSERT INTO t VALUES (1, 'a', 7)", "not key=value folders")


def test_a_date_key_may_have_any_format_and_a_vast_range(athena, tables, lake):
    files = {"2026/01/31/5/f": b"1", "2026/02/01/5/f": b"2", "2026/02/02/5/f": b"3"}
    keys = projection(d=dates("yyyy/MM/dd", "2000/01/01,2099/12/31"), n={"type": "integer", "range": "1,1000000000"})
    parameters = keys | {"storage.location.template": lake + "t/${d}/${n}/"}
    tables.create("t", {"a": "int"}, files, {"d": "date", "n": "bigint"}, parameters=parameters)
    query = "SELECT a, d FROM t WHERE d BETWEEN DATE '2026-01-30' AND DATE '2026-02-01' AND n = 5 ORDER BY a"
    assert athena.rows(query) == [("1", "2026-01-31"), ("2", "2026-02-01")]
    assert_our_limit(athena, "SELECT * FROM t", "more than 100000 projected partitions")


def test_projected_partitions_come_in_pages(athena, tables):
    tables.create(
        "t", {"a": "int"}, keys={"n": "int"}, parameters=projection(n={"type": "integer", "range": "1,12000"})
    )
    assert athena.rows('SELECT count(*), sum(n) FROM "t$partitions"') == [("12000", str(6000 * 12001))]


def test_a_list_of_projected_partitions_is_whole_beside_a_narrower_query(athena, tables):
    parameters = projection(k={"type": "integer", "range": "1,6000"})
    tables.create("t", {"a": "int"}, {"k=1/f": b"1"}, {"k": "int"}, parameters=parameters)
    many = "UNNEST(sequence(1, 9000))"
    slow = athena.start(f"SELECT sum(a + x % y % z) FROM t, {many} u(x), {many} v(y), {many} w(z) WHERE k = 1")
    try:
        assert athena.rows('SELECT count(*) FROM "t$partitions"') == [("6000",)]
    finally:
        athena.client.stop_query_execution(QueryExecutionId=slow)


def test_dates_that_do_not_sort_as_text_never_lose_rows(athena, tables):
    files = {"d=31-01-2026/f": b"1", "d=01-02-2026/f": b"2", "d=02-02-2026/f": b"3"}
    days = projection(d=dates("dd-MM-yyyy", "25-01-2026,05-02-2026"))
    tables.create("t", {"a": "int"}, files, {"d": "string"}, parameters=days)
    tables.view("v", "SELECT a, d AS day FROM t", {"a": "integer", "day": "varchar"})
    assert_our_limit(athena, "SELECT a FROM v WHERE day BETWEEN '30-01-2026' AND '01-02-2026'", "key d of")
    assert athena.rows("SELECT a FROM t WHERE d NOT IN ('01-02-2026', '30-01-2026') ORDER BY a") == [("1",), ("3",)]
    parsed = "SELECT a FROM t WHERE date_parse(d, '%d-%m-%Y') <= DATE '2026-02-01' AND a > 0 ORDER BY a"
    assert athena.rows(parsed) == [("1",), ("2",)]


def test_a_wrong_projection_fails_the_query(athena, tables):
    tables.create("t", {"a": "int"}, keys={"k": "string"}, parameters=projection())
    assert reason(athena, "SELECT * FROM t").startswith("HIVE_METASTORE_ERROR: Table ")


def test_an_insert_into_a_projected_table_registers_its_partition(athena, tables, glue, database):
    parameters = projection(k={"type": "enum", "values": "x,y"})
    tables.create("t", {"a": "int"}, keys={"k": "string"}, serde=PARQUET_SERDE, parameters=parameters)
    athena.run("INSERT INTO t VALUES (1, 'x')")
    athena.run("INSERT INTO t VALUES (2, 'x')")
    assert athena.rows("SELECT * FROM t ORDER BY a") == [("1", "x"), ("2", "x")]
    assert [each["Values"] for each in glue.get_partitions(DatabaseName=database, TableName="t")["Partitions"]] == [
        ["x"]
    ]
    assert glue.get_table(DatabaseName=database, Name="t")["Table"]["Parameters"] == parameters


def test_delta_needs_only_its_table_type(athena, tables, tmp_path):
    write_deltalake(tmp_path, pa.table({"a": [1]}))
    write_deltalake(tmp_path, pa.table({"a": [2, 3]}), mode="overwrite")
    files = {str(path.relative_to(tmp_path)): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    tables.create("t", {"a": "bigint"}, files, parameters={"table_type": "DELTA"})
    assert athena.rows("SELECT a FROM t ORDER BY a") == [("2",), ("3",)]
    assert athena.run("SELECT a FROM t")["Statistics"]["DataScannedInBytes"] > 0
    tables.view("v", "SELECT a FROM t FOR VERSION AS OF 0", {"a": "bigint"})
    assert "does not support versioned tables" in reason(athena, "SELECT * FROM v")


def test_open_csv_has_its_declared_types(athena, tables, database):
    types = {
        "s": "string",
        "i": "int",
        "f": "double",
        "m": "decimal(5,2)",
        "b": "boolean",
        "d": "date",
        "t": "timestamp",
    }
    files = {"y=2026/f": b'h\n"a,b","10",1.5,2.25,TRUE,18276,1579059880123\nshort,9\n', "y=2027/f": b"h\nx,\n"}
    header = {"skip.header.line.count": "1"}
    storage = tables.create("t", types, files, {"y": "int"}, OPEN_CSV, parameters=header)
    for year in ("2026", "2027"):
        tables.register("t", [year], storage, f"y={year}")
    assert athena.rows("SELECT * FROM t WHERE y = 2026 ORDER BY i") == [
        ("short", "9", None, None, None, None, None, "2026"),
        ("a,b", "10", "1.5", "2.25", "true", "2020-01-15", "2020-01-15 03:44:40.123", "2026"),
    ]
    assert athena.rows("SELECT s FROM t WHERE y > 2026") == [("x",)]
    assert reason(athena, "SELECT sum(i) FROM t").startswith("HIVE_BAD_DATA: Error parsing field value '' for field 1")
    listed = f"SELECT data_type FROM information_schema.columns WHERE table_schema = '{database}' AND column_name = 'i'"
    assert athena.rows(listed) == [("integer",)]
    assert_our_limit(athena, 'SELECT "$path" FROM t', "no column $path")
    assert reason(athena, "INSERT INTO t SELECT * FROM t").startswith("NOT_SUPPORTED: Inserting into a table with Open")
    tables.create("keyed", {"s": "string"}, keys={"y": "int"}, serde=OPEN_CSV)
    assert_our_limit(athena, "INSERT INTO keyed VALUES ('x', 1)", "keys that are not strings")

    tables.create("alias", {"i": "integer"}, serde=OPEN_CSV)
    assert reason(athena, "SELECT * FROM alias").startswith("HIVE_INVALID_METADATA: ")

    lenient = {"use.null.for.invalid.data": "true"}
    tables.create("u", {"i": "bigint"}, {"f": b'""\n 1\n2\n'}, serde=OPEN_CSV, parameters=lenient)
    assert athena.rows("SELECT i FROM u ORDER BY i") == [("2",), (None,), (None,)]


def test_what_only_athena_reads_is_our_limit(athena, tables):
    for name, serde, settings, type_, cause in [
        ("a", "com.amazon.emr.hive.serde.CloudTrailSerde", None, "string", "CloudTrail"),
        ("b", "com.amazonaws.glue.serde.GrokSerDe", None, "string", "Grok"),
        ("c", TEXT_SERDE, {"serialization.encoding": "SJIS"}, "string", "SJIS"),
        ("d", OPEN_CSV, None, "array<int>", "array<int>"),
    ]:
        tables.create(name, {"a": type_}, {"f": b"1"}, serde=serde, settings=settings)
        assert_our_limit(athena, f"SELECT * FROM {name}", cause)
    storage = tables.create("e", {"a": "string"}, {"k=1/f": b"1"}, {"k": "string"})
    tables.register("e", ["1"], storage | formats_of("com.amazonaws.glue.serde.GrokSerDe"), "k=1")
    assert_our_limit(athena, "SELECT * FROM e", "Grok")


def test_symlinks_lead_only_to_columnar_files(athena, tables, glue, database, lake):
    tables.put("data/f", parquet_bytes({"a": [1]}))
    tables.put("links/manifest", f"{lake}data/f\n".encode())
    links = {"Location": f"{lake}links/", "InputFormat": "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat"}
    for name, serde in (("parquet", PARQUET_SERDE), ("lines", TEXT_SERDE)):
        storage = {"Columns": columns(a="bigint")} | formats_of(serde) | links
        glue.create_table(DatabaseName=database, TableInput={"Name": name, "StorageDescriptor": storage})
    assert athena.rows("SELECT a FROM parquet") == [("1",)]
    assert_our_limit(athena, "SELECT a FROM lines", "SymlinkTextInputFormat")


def test_columns_go_by_name_or_by_position_as_the_table_says(athena, tables):
    types, data = {"a": "bigint", "b": "bigint"}, {"b": [1], "a": [2]}
    parquet, orc = {"f": parquet_bytes(data)}, {"f": orc_bytes(data)}
    tables.create("named", types, parquet, serde=PARQUET_SERDE)
    tables.create("placed", types, parquet, serde=PARQUET_SERDE, settings={"parquet.column.index.access": "true"})
    tables.create("orc", types, orc, serde=ORC_SERDE, settings={"orc.column.index.access": "false"})
    assert athena.rows("SELECT * FROM named") == [("2", "1")]
    assert athena.rows("SELECT * FROM placed, orc") == [("1", "2", "2", "1")]
    assert_our_limit(athena, "SELECT * FROM named, placed", "parquet.column.index.access")


def test_buckets_that_spark_filled_lose_no_rows(athena, tables, glue, database):
    storage = tables.create("t", {"a": "int"}, {"000000_0": b"1\n2\n", "000001_0": b"3\n4\n"})
    table = {"Name": "t", "StorageDescriptor": storage | {"BucketColumns": ["a"], "NumberOfBuckets": 2}}
    glue.update_table(DatabaseName=database, TableInput=table | {"Parameters": {"bucketing_format": "spark"}})
    assert athena.rows("SELECT a FROM t WHERE a IN (1, 3) ORDER BY a") == [("1",), ("3",)]


def test_partitions_may_lack_columns_and_hold_quotes(athena, tables):
    serde = "org.apache.hadoop.hive.serde2.JsonSerDe"
    storage = tables.create("t", {"a": "int"}, {"x/f": b'{"a": 1}'}, {"k": "string"}, serde)
    del storage["Columns"]
    tables.register("t", ["it's"], storage, "x")
    assert athena.rows("SELECT a FROM t WHERE k = 'it''s'") == [("1",)]


def test_a_stored_view_means_what_its_query_means(athena, tables, glue, database):
    tables.create("t", {"a": "int"}, {"f": b"3"})
    query = f"SELECT a * 1.5 AS b, r.x FROM awsdatacatalog.{database}.t, UNNEST(ARRAY[CAST(ROW(7) AS ROW(x int))]) u(r)"
    tables.view("v", query, {"b": "double", "x": "integer"})
    assert athena.rows("SELECT * FROM v") == [("4.5", "7")]

    tables.view("inner_", "SELECT b FROM v", {})
    tables.view("outer_", "SELECT b + 1 AS c FROM inner_", {})
    stored = glue.get_tables(DatabaseName=database)["TableList"]
    elsewhere = {"QueryExecutionContext": {"Database": "default"}}
    assert athena.rows(f"SELECT c, typeof(c) FROM {database}.outer_", **elsewhere) == [("5.5", "double")]
    assert glue.get_tables(DatabaseName=database)["TableList"] == stored

    tables.view("loop", "SELECT * FROM loop", {})
    assert_our_limit(athena, "SELECT * FROM loop", "columns are not stored")
    tables.view("broken", "SELECT nothing FROM t", {})
    assert reason(athena, "SELECT * FROM broken").startswith("INVALID_VIEW: Failed analyzing stored view")
    tables.view("federated", "SELECT 1 AS a", {"a": "integer"}, catalog="system")
    assert_our_limit(athena, "SELECT * FROM federated", "the catalog system")
    tables.view("prying", "SELECT node_id FROM system.runtime.nodes", {"node_id": "varchar"})
    assert "system" in reason(athena, "SELECT * FROM prying")


def test_a_view_may_name_a_data_catalog(athena, tables, database, account):
    athena.client.create_data_catalog(Name="mine", Type="GLUE", Parameters={"catalog-id": account})
    tables.create("t", {"a": "int"}, {"f": b"3"})
    athena.run(f"CREATE VIEW v AS SELECT a FROM mine.{database}.t")
    tables.view("w", "SELECT a FROM t", {"a": "integer"}, catalog="mine")
    assert athena.rows("SELECT * FROM v, w") == [("3", "3")]


def test_the_information_schema_lists_each_table_and_view_as_it_is_stored(athena, tables, database):
    tables.create("csv", {"i": "int"}, serde=OPEN_CSV)
    tables.view("far", "SELECT b FROM dynamo.d.t", {"b": "bigint"})

    def listed(what, table, more=""):
        where = f"WHERE table_schema = '{database}' {more}"
        return athena.rows(f"SELECT table_name, {what} FROM information_schema.{table} {where} ORDER BY 1")

    assert listed("table_type", "tables") == [("csv", "BASE TABLE"), ("far", "VIEW")]
    assert listed("table_type", "tables", "AND table_name = 'csv'") == [("csv", "BASE TABLE")]
    assert listed("view_definition", "views") == [("far", "SELECT b FROM dynamo.d.t")]
    assert listed("data_type", "columns") == [("csv", "integer"), ("far", "bigint")]
    assert "Catalog 'dynamo' does not exist" in reason(athena, "SELECT count(*) FROM far")


def test_the_information_schema_lists_views_that_are_stored_without_columns(athena, tables, glue, database):
    tables.create("t", {"a": "int"})
    tables.view("above", "SELECT b * 1.5 AS c FROM below", {})
    tables.view("below", "SELECT a AS b FROM t", {})
    where = f"WHERE table_schema = '{database}'"
    columns = f"SELECT table_name, column_name, data_type FROM information_schema.columns {where}"
    listed = [("above", "c", "double"), ("below", "b", "integer"), ("t", "a", "integer")]
    assert athena.rows(f"{columns} ORDER BY 1") == listed
    assert sorted(athena.rows(f"SELECT table_name FROM information_schema.views {where}")) == [("above",), ("below",)]

    glue.create_database(DatabaseInput={"Name": "second"})
    view = glue.get_table(DatabaseName=database, Name="below")["Table"]
    kept = ("Name", "TableType", "StorageDescriptor", "ViewOriginalText", "Parameters")
    glue.create_table(DatabaseName="second", TableInput={key: view[key] for key in kept if key in view})
    everywhere = athena.rows("SELECT table_schema FROM information_schema.columns WHERE column_name = 'b'")
    assert sorted(everywhere) == sorted([(database,), ("second",)])

    tables.view("broken", "SELECT nothing FROM t", {})
    assert f"{database}.broken'" in reason(athena, columns)
    assert athena.rows(f"{columns} AND table_name = 'above'") == listed[:1]


def test_a_description_or_a_comment_changes_nothing_that_is_read(athena, tables, glue, database):
    tables.create("csv", {"i": "int"}, {"f": b"3"}, serde=OPEN_CSV)
    tables.view("v", "SELECT i + 1 AS j FROM csv", {"j": "integer"})
    kept = ("Name", "TableType", "StorageDescriptor", "ViewOriginalText")
    for table in glue.get_tables(DatabaseName=database)["TableList"]:
        described = {"Description": "words", "Parameters": table.get("Parameters", {}) | {"comment": "words"}}
        glue.update_table(DatabaseName=database, TableInput={k: table[k] for k in kept if k in table} | described)
    assert athena.rows("SELECT typeof(i), j FROM csv, v") == [("integer", "4")]
    listed = f"FROM information_schema.columns WHERE table_schema = '{database}' ORDER BY 1"
    assert athena.rows(f"SELECT column_name, data_type {listed}") == [("i", "integer"), ("j", "integer")]
    assert ("v",) in athena.rows(f"SELECT table_name FROM information_schema.views WHERE table_schema = '{database}'")


def test_resource_links_lead_to_their_targets(athena, tables, glue, database, account):
    storage = tables.create("t", {"a": "int"}, {"k=x/f": b"1"}, {"k": "string"})
    tables.register("t", ["x"], storage, "k=x")
    tables.create("p", {"a": "int"}, {"k=y/f": b"2"}, {"k": "string"}, parameters=projection(k={"type": "injected"}))
    target = {"CatalogId": account, "DatabaseName": database}
    glue.create_database(DatabaseInput={"Name": "linked", "TargetDatabase": target})
    for name in ("t", "p", "gone"):
        glue.create_table(
            DatabaseName=database, TableInput={"Name": f"to_{name}", "TargetTable": target | {"Name": name}}
        )
    parts = [f"SELECT a FROM {name} WHERE k IN ('x', 'y')" for name in ("linked.t", "to_t", "linked.p", "to_p")]
    assert athena.rows(" UNION ALL ".join(parts) + " ORDER BY a") == [("1",), ("1",), ("2",), ("2",)]
    assert reason(athena, "SELECT * FROM to_gone").startswith("TABLE_NOT_FOUND: ")


def test_a_deny_of_a_tables_files_fails_the_query(athena, tables, catalog, lake):
    for name in ("open", "secret"):
        tables.create(name, {"a": "int"}, {"f": b"1"})
    tables.view("v", "SELECT a FROM secret", {"a": "integer"})
    deny(catalog, "s3:GetObject", lake.replace("s3://", "arn:aws:s3:::") + "secret/*")
    assert athena.rows("WITH secret AS (SELECT * FROM open) SELECT * FROM secret") == [("1",)]
    given = reason(athena, "SELECT * FROM v")
    assert given.startswith("PERMISSION_DENIED: ")
    assert f"{lake}secret/" in given


def test_a_deny_of_a_partitions_files_fails_the_queries_that_read_it(athena, tables, catalog, lake):
    storage = tables.create("t", {"a": "int"}, {"k=1/f": b"1"}, {"k": "int"})
    tables.put("t-secret/f", b"2")
    tables.register("t", ["1"], storage, "k=1")
    tables.register("t", ["2"], storage | {"Location": f"{lake}t-secret/"})
    keys = projection(k={"type": "integer", "range": "1,2"})
    tables.create("p", {"a": "int"}, {"k=1/f": b"1", "k=2/f": b"2"}, {"k": "int"}, parameters=keys)
    arn = lake.replace("s3://", "arn:aws:s3:::")
    deny(catalog, "s3:GetObject", [f"{arn}t-secret/*", f"{arn}p/k=2/*"])
    for name, folder in (("t", "t-secret/"), ("p", "p/k=2/")):
        assert athena.rows(f"SELECT a FROM {name} WHERE k = 1") == [("1",)]
        given = reason(athena, f"SELECT a FROM {name}")
        assert given.startswith("PERMISSION_DENIED: ")
        assert lake + folder in given
    athena.run("INSERT INTO t VALUES (3, 2)")


def test_a_deny_of_a_partitions_folder_fails_an_insert_into_it(athena, tables, catalog, lake):
    storage = tables.create("t", {"a": "int"}, keys={"k": "int"})
    tables.register("t", ["2"], storage | {"Location": f"{lake}frozen/"})
    arn = lake.replace("s3://", "arn:aws:s3:::")
    deny(catalog, "s3:PutObject", [f"{arn}frozen/*", f"{arn}t/k=3/*"])
    for key in (2, 3):
        given = reason(athena, f"INSERT INTO t VALUES (0, {key})")
        assert given.startswith("PERMISSION_DENIED: ")
        assert given.count("Athena will not delete") == 1
    athena.run("INSERT INTO t VALUES (1, 1)")
    assert athena.rows("SELECT * FROM t") == [("1", "1")]


def test_a_deny_covers_an_iceberg_tables_metadata_and_upkeep(athena, catalog, lake):
    athena.run(f"CREATE TABLE t (a int) LOCATION '{lake}t/' TBLPROPERTIES ('table_type' = 'ICEBERG')")
    for action, statement in [
        ("s3:GetObject", 'SELECT * FROM "t$files"'),
        ("s3:GetObject", "INSERT INTO t VALUES 1"),
        ("s3:GetObject", "OPTIMIZE t REWRITE DATA USING BIN_PACK"),
        ("s3:DeleteObject", "VACUUM t"),
    ]:
        deny(catalog, action, lake.replace("s3://", "arn:aws:s3:::") + "t/*")
        given = reason(athena, statement)
        assert given.startswith("PERMISSION_DENIED: ")
        assert action in given


@pytest.mark.parametrize("serde", ["org.openx.data.jsonserde.JsonSerDe", "org.apache.hive.hcatalog.data.JsonSerDe"])
def test_a_json_table_takes_an_insert(athena, lake, serde):
    athena.run(f"CREATE EXTERNAL TABLE t (a int, b array<string>) ROW FORMAT SERDE '{serde}' LOCATION '{lake}t/'")
    athena.run("EXPLAIN INSERT INTO t VALUES (1, ARRAY['x'])")
    athena.run("INSERT INTO t VALUES (1, ARRAY['x'])")
    assert athena.rows("SELECT * FROM t") == [("1", "[x]")]
