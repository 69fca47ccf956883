"""What `gluepot explain --sql` says that a query reads. The rules of pruning have their cases in tests/sql."""

import itertools
import random

import pyarrow.parquet as pq
import pytest

from gluepot import GluepotError
from gluepot.catalog import Catalog
from lakes import SAMPLE_PROJECTION, json_of, projection, write_parquet
from pages import examples, run_shell
from programs import Server
from shapes import create_view

DAYS = ["2026-06-30", "2026-07-01", "2026-07-02", "2026-07-03"]
SHOPS = ["eu", "us", "us-east"]
ALL = len(DAYS) * len(SHOPS) * 2
NOW = 1_783_080_000  # Noon on 2026-07-03.


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    """A catalog whose table db.t has the keys dt, shop and n, and whose db.u has the date key d."""
    root = tmp_path_factory.mktemp("lake")
    rng = random.Random(1)
    for dt, shop, n in itertools.product(DAYS, SHOPS, [1, 12]):
        rows = {"id": rng.sample(range(20), 3), "note": [rng.choice(["a", "b", None]) for _ in range(2)] + ["c"]}
        write_parquet(root / f"b/t/dt={dt}/shop={shop}/n={n}/f.parquet", rows)
    for day in DAYS[1:]:
        write_parquet(root / f"b/u/d={day}/f.parquet", {"id": rng.sample(range(20), 4)})
    server = Server(tmp_path_factory.mktemp("server"), ["--s3-dir", root])
    catalog = Catalog(server.url, server.endpoint)
    catalog.sql(
        """CREATE DATABASE db;
        CREATE EXTERNAL TABLE t (id bigint, note string, seen timestamp, s struct<a:int>)
          PARTITIONED BY (dt string, shop string, n int) STORED AS PARQUET LOCATION 's3://b/t';
        CREATE EXTERNAL TABLE u (id bigint) PARTITIONED BY (d date) STORED AS PARQUET LOCATION 's3://b/u';
        CREATE EXTERNAL TABLE text (line string) LOCATION 's3://b/u';
        MSCK REPAIR TABLE t; MSCK REPAIR TABLE u""",
        database="db",
    )
    create_view(server.client(), "eu", "SELECT dt AS day, id FROM t WHERE shop = 'eu'")
    create_view(server.client(), "loop", "SELECT * FROM loop")
    yield server, catalog, root
    assert server.stop() == 0


def scans(lake, query):
    return lake[1].call("ExplainSql", Query=query, DatabaseName="db", Now=NOW, ListFiles=True)["Scans"]


def test_the_manuals_example_selects_20_of_1488(start_server, tmp_path):
    server = start_server("--sample-lake", tmp_path / "lake")
    create, _, explain = examples("docs/athena.md", "sh")[:3]
    output = run_shell(create + explain, server, tmp_path)
    assert "20 of 1488 partitions" in output
    assert int(output.rpartition("DataScannedInBytes: about ")[2]) > 0
    assert output.index("Glue scans the metadata") < output.index("Athena scans the files")
    properties = ", ".join(f"'{name}' = '{value}'" for name, value in SAMPLE_PROJECTION.items())
    server.cli("sql", "-e", f"ALTER TABLE athena_demo.orders SET TBLPROPERTIES ({properties})")
    output = run_shell(explain, server, tmp_path)
    assert "20 of 1488 partitions" in output
    assert "Athena asks for no partitions" in output


@pytest.mark.parametrize(
    ("condition", "partitions"),
    [
        ("'2026-07-02' <= T.\"DT\" AND NOT (shop <> 'eu' OR n IN (12, 13))", 2),
        ("CAST(dt AS date) >= current_date - INTERVAL '1' DAY", 12),
        ("(shop = 'eu' AND id > 3) OR shop = 'us'", 16),
        ("1 = 0", 0),
    ],
)
def test_terms_that_prune(lake, condition, partitions):
    (scan,) = scans(lake, f"SELECT 1 FROM AwsDataCatalog.db.t WHERE {condition}")
    assert (scan["Partitions"], len(scan.get("Paths", [])), scan["Unpruned"]) == (partitions, partitions, False)
    assert all(term["Prunes"] for term in scan["Terms"])


@pytest.mark.parametrize(
    ("query", "reason", "is_bound"),
    [
        ("SELECT 1 FROM t WHERE s.a = 3", "s is a data column", False),
        ("SELECT 1 FROM t WHERE soundex(shop) = 'E000'", "does not evaluate soundex", True),
        ("SELECT 1 FROM t WHERE cast(shop AS int) = 1", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE dt >= DATE '2026-07-02'", "TYPE_MISMATCH", False),
        ("SELECT 1 FROM (SELECT * FROM t LIMIT 5) WHERE shop = 'eu'", "LIMIT", True),
    ],
)
def test_terms_that_do_not(lake, query, reason, is_bound):
    scan = scans(lake, query)[0]
    (term,) = scan["Terms"]
    assert (scan["Partitions"], scan["Unpruned"], term.get("Prunes", False)) == (ALL, True, False)
    assert ("Prunes" not in term) == scan.get("Undecided", False) == ("evaluate" in reason)
    assert reason in term["Reason"]
    assert any("prune more" in line for line in scan["UpperBoundReasons"]) == is_bound


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT note" + " || note" * 1000 + ' FROM t, "t$partitions" WHERE db.t.n = 1', [(12, ["note"])]),
        ("SELECT count(*) FROM eu WHERE day = '2026-07-01'", [(2, [])]),
        ("SELECT a FROM (SELECT n a, id FROM t UNION ALL SELECT 1, id FROM u) WHERE a = 12", [(12, []), (0, [])]),
        ("SELECT note FROM t a JOIN t b USING (dt, note) WHERE dt < '2026-07'", [(6, ["note"])] * 2),
    ],
)
def test_conditions_and_columns_are_followed(lake, query, expected):
    assert [(scan["Partitions"], scan["Columns"]) for scan in scans(lake, query)] == expected


@pytest.mark.parametrize(
    "word", ["offset", "limit", "fetch", "window", "tablesample", "match_recognize", "over", "lateral", "all"]
)
def test_a_word_that_is_not_reserved_is_a_name(lake, word):
    query = f"""WITH {word} AS (SELECT max(id) {word}, n FROM t {word} WHERE {word}.n = 1 GROUP BY n)
                SELECT {word}, max({word}) {word} FROM {word} {word} GROUP BY {word} OFFSET 1 LIMIT 1"""
    assert [(scan["Partitions"], scan["Columns"], scan["Alias"]) for scan in scans(lake, query)] == [(12, ["id"], word)]


def test_bytes_are_column_chunks_or_whole_files(lake):
    (scan,) = scans(lake, "SELECT note FROM t WHERE n = 1")
    chunks = [pq.read_metadata(path).row_group(0).column(1).total_compressed_size for path in scan["Paths"]]
    assert (scan["DataScannedInBytes"], scan["UpperBoundReasons"]) == (sum(chunks), [])
    assert scans(lake, "SELECT count(*) FROM t")[0]["DataScannedInBytes"] == 0
    whole = sum(path.stat().st_size for path in lake[2].glob("b/u/*/*"))
    assert scans(lake, "SELECT count(*) FROM text")[0]["DataScannedInBytes"] == whole


def test_a_filter_on_a_timestamp_alone_gets_a_warning(lake):
    query = "SELECT 1 FROM t WHERE seen > now() - interval '1' hour"
    assert "filters on seen and on no partition key" in scans(lake, query)[0]["Warnings"][0]
    assert scans(lake, f"{query} AND n = 1")[0]["Warnings"] == []


@pytest.mark.parametrize(
    ("condition", "partitions"),
    [
        ("from_iso8601_timestamp(dt) BETWEEN TIMESTAMP '2026-07-01 09:00 Asia/Seoul' AND now() - INTERVAL '1' DAY", 12),
        ("dt = date_format(now() AT TIME ZONE 'Asia/Seoul', '%Y-%m-%d')", 6),
        ("dt = date_format(now() AT TIME ZONE 'Pacific/Kiritimati', '%Y-%m-%d')", 0),  # There it is tomorrow.
    ],
)
def test_a_time_zone_is_no_false_alarm(lake, condition, partitions):
    query = f"SELECT id FROM t WHERE {condition}"
    assert scans(lake, query)[0]["Partitions"] == partitions
    assert lake[0].cli("explain", "--database", "db", "--sql", query, "--require-pruning").returncode == 0


def test_it_is_a_ci_check(lake, start_server, tmp_path):
    def status(query, *flags, server=lake[0]):
        return server.cli("explain", "--database", "db", "--sql", query, *flags).returncode

    file = tmp_path / "a query.sql"
    file.write_text("\ufeff-- Daily\r\nSELECT id FROM t WHERE n = 1;\r\n")
    size = json_of(lake[0].cli, "explain", "--database", "db", "--sql", file)["DataScannedInBytes"]
    assert [status(file, "--require-pruning", "--max-bytes", limit) for limit in (size, size - 1)] == [0, 1]
    assert status("SELECT id FROM t WHERE n > 0", "--require-pruning") == 1
    assert status("SELECT id FROM t", "--where", "n = 1") == 2
    without_files = start_server("--sample")
    assert [
        status("SELECT 1 FROM analytics.orders", *more, server=without_files) for more in ([], ["--max-bytes=9"])
    ] == [0, 1]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT 1\nFROM nothing", "line 2:6: Table 'awsdatacatalog.db.nothing' does not exist"),
        ("SELECT 1 FROM t" + " JOIN t" * 30_000, "nests over 200 deep"),
        ("SELECT * FROM loop", "too deep"),
        ("SELECT " + "(" * 100_000, "nests over 200 deep"),
        ("SELECT 1" + "[1]" * 50_000, "nests over 200 deep"),
        (
            "WITH a0 AS (SELECT 1 x)"
            + "".join(f", a{i + 1} AS (SELECT 1 FROM a{i}, a{i})" for i in range(60))
            + " TABLE a60",
            "too large",
        ),
    ],
    ids=lambda text: text[:40],
)
def test_refusals(lake, query, message):
    with pytest.raises(GluepotError) as caught:
        scans(lake, query)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("pattern", "bounds", "after", "days", "warning"),
    [
        ("dd-MM-yyyy", "01-01-2021,31-12-2021", "09-11-2021", 52, "do not sort as text"),
        ("yyyy-DDD", "2021-001,2021-365", "2021-313", 52, None),
        ("yyyy-MM-DD", "2021-01-01,2021-12-365", "2021-11-313", 52, "The day of the month is dd"),
    ],
)
def test_a_range_over_a_projected_date_follows_the_dates(sql, catalog, bucket, pattern, bounds, after, days, warning):
    properties = projection(k={"type": "date", "format": pattern, "range": bounds})
    listed = ", ".join(f"'{name}'='{value}'" for name, value in properties.items())
    sql(f"""CREATE EXTERNAL TABLE t (a int) PARTITIONED BY (k string) LOCATION 's3://{bucket.name}/t'
            TBLPROPERTIES ({listed})""")
    (scan,) = catalog.explain_sql(f"SELECT a FROM db.t WHERE k > '{after}'")["Scans"]
    assert (scan["Metadata"]["Matched"], scan["Partitions"], scan["UpperBoundReasons"]) == (days, days, [])
    assert warning in " ".join(scan["Warnings"]) if warning else scan["Warnings"] == []


def test_a_large_projection_is_narrowed_by_functions_or_said_to_be_unknown(sql, catalog, bucket):
    properties = projection(
        a={"type": "integer", "range": "1,5000"},
        d={"type": "date", "format": "yyyy/MM/dd", "range": "2000/01/01,2026/12/31"},
        id={"type": "injected"},
    )
    listed = ", ".join(f"'{name}'='{value}'" for name, value in properties.items())
    sql(f"""CREATE EXTERNAL TABLE t (x int) PARTITIONED BY (a int, d string, id string) LOCATION 's3://{bucket.name}/t'
            TBLPROPERTIES ({listed})""")
    query = "SELECT x FROM db.t WHERE date_parse(d, '%Y/%m/%d') > DATE '2026-12-29' AND a % 1000 = 0"
    assert catalog.explain_sql(f"{query} AND id = 'x'")["Scans"][0]["Partitions"] == 10
    (unknown,) = catalog.explain_sql(f"{query} AND id = ?")["Scans"]
    assert ("Partitions" in unknown, unknown["Unpruned"], "not known" in unknown["Warnings"][0]) == (False, True, True)
    with pytest.raises(GluepotError, match="CONSTRAINT_VIOLATION"):
        catalog.explain_sql("SELECT x FROM db.t WHERE a = 1")


def test_a_partition_counts_in_its_own_format_and_a_bad_file_loses_no_report(sql, catalog, glue, bucket):
    for path in ["k=text/f", "k=bad/f"]:
        (bucket / path).parent.mkdir()
        (bucket / path).write_text("1,2\n")
    create = f"CREATE EXTERNAL TABLE {{}} (a int) PARTITIONED BY (k string) {{}} LOCATION 's3://{bucket.name}'"
    sql(f"{create.format('t', '')}; ALTER TABLE t ADD PARTITION (k='text'); {create.format('p', 'STORED AS PARQUET')}")
    parquet = glue.get_table(DatabaseName="db", Name="p")["Table"]
    kept = {member: parquet[member] for member in ("StorageDescriptor", "PartitionKeys")}
    glue.update_table(DatabaseName="db", TableInput=kept | {"Name": "t"})
    sql("ALTER TABLE t ADD PARTITION (k='bad') PARTITION (k='away') LOCATION 's3://absent/'")
    assert catalog.explain_sql("SELECT count(*) FROM db.t WHERE k <> 'away'")["DataScannedInBytes"] == 4
    assert catalog.explain_sql("SELECT a FROM db.t WHERE k <> 'away'")["DataScannedInBytes"] == 8
    (scan,) = catalog.explain_sql("SELECT a FROM db.t")["Scans"]
    assert (scan["Partitions"], "Files" in scan, "no bucket absent" in scan["Warnings"][0]) == (3, False, True)
