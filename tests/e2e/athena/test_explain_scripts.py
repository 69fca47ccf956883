"""`gluepot explain --sql` on scripts and folders."""

import json

import pytest

from gluepot import GluepotError
from gluepot.catalog import Catalog
from lakes import write_parquet
from programs import Server

MERGE = "MERGE INTO t USING (SELECT 1 AS id, '2' AS dt) s ON t.id = s.id {} WHEN MATCHED {} THEN UPDATE SET id = s.id"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("lake")
    for dt in "123":
        write_parquet(root / f"b/t/dt={dt}/f.parquet", {"id": [1, 2]})
    server = Server(tmp_path_factory.mktemp("server"), ["--s3-dir", root])
    Catalog(server.url, server.endpoint).sql(
        """CREATE DATABASE db;
        CREATE EXTERNAL TABLE db.t (id bigint) PARTITIONED BY (dt string) STORED AS PARQUET LOCATION 's3://b/t';
        MSCK REPAIR TABLE db.t;
        CREATE TABLE db.ice (id bigint) LOCATION 's3://b/ice' TBLPROPERTIES ('table_type'='ICEBERG')"""
    )
    yield server
    assert server.stop() == 0


@pytest.fixture
def catalog(server):
    return Catalog(server.url, server.endpoint)


def explain(server, given, *more):
    return server.cli("explain", "--sql", str(given), "--database", "db", *more)


@pytest.mark.parametrize(
    ("statement", "partitions"),
    [
        ("DELETE FROM t", 3),
        ("DELETE FROM t WHERE dt = '1'", 1),
        ("UPDATE t SET id = id + 1 WHERE dt > '1'", 2),
        (MERGE.format("", ""), 3),
        (MERGE.format("", "AND t.dt = '1'"), 3),
        (MERGE.format("AND t.dt = '1'", "") + " WHEN NOT MATCHED THEN INSERT (id, dt) VALUES (s.id, s.dt)", 1),
        ("MERGE INTO ice USING t ON ice.id = t.id AND t.dt = '1' WHEN MATCHED THEN DELETE", 3),
    ],
)
def test_a_change_scans_what_its_condition_leaves(catalog, statement, partitions):
    assert catalog.explain_sql(statement, database="db")["Scans"][-1]["Partitions"] == partitions


@pytest.mark.parametrize("statement", ["DELETE FROM t WHERE dt = '1'", MERGE.format("AND t.dt = '1'", "")])
def test_a_change_that_athena_refuses_does_not_pass(catalog, statement):
    scan = catalog.explain_sql(statement, database="db")["Scans"][-1]
    assert scan["Unpruned"]
    assert scan["UnprunedReason"] == "Athena refuses UPDATE, DELETE and MERGE on db.t."


def test_parameters_fill_the_marks(server, catalog):
    query = "SELECT * FROM t WHERE dt IN (?, ?)"
    done = explain(server, query, "--parameter", "'1'", "--parameter", "'3'", "--format", "json")
    assert json.loads(done.stdout)["Scans"][0]["Partitions"] == 2
    with pytest.raises(GluepotError, match="expected 2 but found 1"):
        catalog.explain_sql(query, database="db", parameters=["'1'"])


def test_versions_and_metadata_tables(catalog):
    assert catalog.explain_sql('SELECT * FROM db."ice$files"')["Scans"] == []
    with pytest.raises(GluepotError, match="does not exist"):
        catalog.explain_sql('SELECT * FROM db."t$files"')
    with pytest.raises(GluepotError, match="takes a timestamp"):
        catalog.explain_sql("SELECT * FROM db.ice FOR TIMESTAMP AS OF 1")


def test_a_folder_ends_with_its_queries_worst_first(server, catalog, tmp_path):
    (tmp_path / "schema.yml").mkdir()
    good = '\ufeff-- it\'s; fine\r\nselect * from "awsdatacatalog"."db"."t"\r\nwhere dt = \'1\''
    (tmp_path / "a.sql").write_bytes(good.encode())
    assert explain(server, tmp_path, "--require-pruning").returncode == 0
    (tmp_path / "schema.yml/b.sql").write_text("DROP TABLE IF EXISTS x;\nCREATE TABLE x AS SELECT * FROM t")
    assert explain(server, tmp_path).returncode == 0
    assert [each["Place"].rsplit("/", 1)[1] for each in catalog.explain_script(tmp_path, database="db")] == [
        "a.sql:2:1",
        "b.sql:1:1",
        "b.sql:2:1",
    ]
    (tmp_path / "c.sql").write_text("{{ config() }}\nselect * from {{ ref('t') }}")
    (tmp_path / "d.sql").write_text("select 1", encoding="utf-16")
    done = explain(server, tmp_path, "--require-pruning")
    assert done.returncode == 1
    assert [line.rsplit("/", 1)[1].split()[:2] for line in done.stdout.splitlines()[-4:]] == [
        ["c.sql:1:1", "failed"],
        ["d.sql", "failed"],
        ["b.sql:2:1", "failed"],
        ["a.sql:2:1", "ok"],
    ]
    assert "Passed over: DROP TABLE" in done.stdout
    for cause in ["Jinja", "not UTF-8", "may read all of db.t", "3 of 4 queries failed"]:
        assert cause in done.stderr


def test_an_error_is_placed_in_the_script_and_stops_nothing(catalog):
    _, wrong, last = catalog.explain_script("SELECT '\\';\n\n  SELECT nope FROM t; SELECT 1", database="db")
    assert wrong["Error"] == "line 3:10: Column 'nope' cannot be resolved"
    assert last["Explanation"]["Scans"] == []


@pytest.mark.parametrize(
    ("earlier", "table", "verdict"),
    [
        ("CREATE TABLE x AS SELECT 1 AS id", "x", "passes"),
        ("CREATE TABLE x WITH (partitioned_by = ARRAY['dt']) AS SELECT 1 AS id, '1' AS dt", "x", "undecided"),
        ("CREATE TABLE IF NOT EXISTS t AS SELECT 1 AS id", "t", "reads all"),
        ("CREATE VIEW v AS SELECT * FROM t WHERE dt = '1'", "v", "passes"),
        ("CREATE VIEW v AS SELECT * FROM t", "v", "reads all"),
        ("DROP TABLE t", "t", "error"),
    ],
)
def test_a_query_sees_what_earlier_statements_would_do(catalog, earlier, table, verdict):
    _, query = catalog.explain_script(f"{earlier}; SELECT id FROM {table}", database="db")
    if verdict == "error":
        assert "does not exist" in query["Error"]
        return
    [scan] = query["Explanation"]["Scans"]
    assert (scan["Unpruned"], scan.get("Undecided", False)) == (verdict != "passes", verdict == "undecided")


@pytest.mark.parametrize(
    "first",
    [
        "OPTIMIZE ice REWRITE DATA USING BIN_PACK",
        "OPTIMIZE ice REWRITE DATA USING BIN_PACK WHERE id IS DISTINCT FROM 1 AND id IN (2, 3)",
        "VACUUM ice",
        "DEALLOCATE PREPARE s",
        "PREPARE s FROM SELECT 1",
        "PREPARE s FROM SELECT ?; EXECUTE s USING 1",
        "UNLOAD (SELECT 1) TO 's3://b/out/' WITH (format = 'ORC')",
        "CREATE TABLE x AS SELECT 1 AS id WITH DATA",
        "CREATE TABLE x COMMENT 'as' WITH (format = 'ORC') AS SELECT 1 AS id WITH NO DATA",
        "CREATE TABLE x (id int) LOCATION 's3://b/x' TBLPROPERTIES ('table_type' = 'ICEBERG')",
        "CREATE VIEW v AS SELECT 1 AS id",
        "INSERT INTO ice (id) VALUES (1)",
        "DESCRIBE t",
        "SHOW TABLES",
    ],
)
def test_a_missing_semicolon_hides_no_query(catalog, first):
    def errors(script):
        return [each["Error"] for each in catalog.explain_script(script, database="db") if "Error" in each]

    for hidden in ["SELECT * FROM t", "(SELECT * FROM t)", "DELETE FROM t", "TABLE t CREATE TABLE y AS SELECT 1 AS a"]:
        assert errors(f"{first}\n{hidden}; SELECT 1"), hidden
    assert errors(f"{first};\nSELECT * FROM t") == []


@pytest.mark.parametrize("query", ["SELECT id FROM t", "TABLE t"])
def test_the_condition_of_an_optimize_hides_no_query(catalog, query):
    script = f"OPTIMIZE ice REWRITE DATA USING BIN_PACK WHERE id IN ({query})"
    (statement,) = catalog.explain_script(script, database="db")
    assert "with no query in it" in statement["Error"]


def test_an_execute_is_explained_with_its_values(server, catalog):
    prepare = "PREPARE s FROM SELECT * FROM t WHERE dt >= ?;"
    script = f"{prepare} EXECUTE s USING '3'; EXECUTE s; EXECUTE s USING 1, 2; DEALLOCATE PREPARE s; EXECUTE s"
    prepared, own, given, miscounted, _, gone = catalog.explain_script(script, database="db", parameters=["'2'"])
    assert "EXECUTE" in prepared["PassedOver"]
    assert [each["Explanation"]["Scans"][0]["Partitions"] for each in (own, given)] == [1, 2]
    assert "expected 1 but found 2" in miscounted["Error"]
    assert "no prepared statement s" in gone["Error"]
    assert explain(server, f"{prepare} EXECUTE s USING '3'", "--require-pruning").returncode == 0
    assert "may read all" in explain(server, f"{prepare} EXECUTE s USING '1'", "--require-pruning").stderr
    assert "may read all" in explain(server, "PREPARE s FROM TABLE t; SELECT 1", "--require-pruning").stderr
    _, wrong = catalog.explain_script("PREPARE s FROM SELECT nope FROM t; EXECUTE s", database="db")
    assert wrong["Error"] == "In the prepared statement s: Column 'nope' cannot be resolved"
