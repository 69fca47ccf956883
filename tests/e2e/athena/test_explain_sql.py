"""What `gluepot explain --sql` says that a query reads."""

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
    create, explain = examples("docs/athena.md", "sh")[:2]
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
        ("concat(dt, '/', shop) BETWEEN '2026-07-01/us' AND '2026-07-02/eu'", 6),
        ("CAST(dt AS date) >= current_date - INTERVAL '1' DAY", 12),
        ("date(dt) > DATE '2026-08-02' + INTERVAL '-1' MONTH", 6),
        ("dt = date_format(date_add('day', -2, now()), '%Y-%m-%d')", 6),
        ("dt >= cast(date_trunc('month', current_date) AS varchar)", 18),
        ("date_parse(dt, '%Y-%m-%d') < timestamp '2026-07-01 00:00:01'", 12),
        ("format_datetime(parse_datetime(dt, 'yyyy-MM-dd'), 'MM') = '06'", 6),
        ("format_datetime(parse_datetime(dt || 'T09', 'YYYY-MM-dd''T''HH'), '[MM] HH:mm:ss') = '[06] 09:00:00'", 6),
        ("extract(month FROM from_iso8601_date(dt)) = 6 OR day_of_week(date(dt)) = 5", 12),
        ("date_diff('day', date(dt), current_date) % 2 = 1", 12),
        ("lpad(cast(n AS varchar), 2, '0') = '01' AND upper(split_part(shop, '-', 2)) = 'EAST'", 4),
        ("CASE shop WHEN 'eu' THEN n ELSE 0 END > 5", 4),
        ("regexp_like(shop, '^us') AND substring(dt FROM 6 FOR 2) = '06' AND shop NOT LIKE '%-%'", 2),
        ("(shop = 'eu' AND id > 3) OR shop = 'us'", 16),
        ("try_cast(dt AS date) = DATE '2026-07-01' AND regexp_like(shop, '(?i)^[d-f]\\w{1}$')", 2),
        ("coalesce(NULL, n, 0) / 2 = 0", 12),
        ("n = 0x0C AND shop = U&'\\0065u'", 4),
        ("n = 0x01 OR n = 1_0", 12),
        ("dt IS NOT DISTINCT FROM '2026-07-01' AND shop IS DISTINCT FROM 'eu' AND n IS DISTINCT FROM NULL", 4),
        ("1 = 0", 0),
    ],
)
def test_terms_that_prune(lake, condition, partitions):
    (scan,) = scans(lake, f"SELECT 1 FROM AwsDataCatalog.db.t WHERE {condition}")
    assert (scan["Partitions"], len(scan.get("Paths", [])), scan["Unpruned"]) == (partitions, partitions, False)
    assert all(term["Prunes"] for term in scan["Terms"])


@pytest.mark.parametrize(
    ("source", "partitions"),
    [
        ("(SELECT upper(shop) s FROM t) WHERE s = 'EU' OR s = 'US'", 16),
        ("t a, t b WHERE (a.shop = 'eu' AND b.id = 1) OR (a.shop = 'us' AND b.id = 2)", 16),
        ("t a, t b WHERE (a.shop = 'eu' AND b.id = 1) OR b.id = 2", ALL),
        ("t a, t b WHERE (a.n = 1 AND b.id = 1) OR (a.n = 1 AND b.id = 2) OR (a.n = 2 AND b.id = 3)", ALL),
    ],
)
def test_an_or_prunes_where_trino_rewrites_it(lake, source, partitions):
    assert scans(lake, f"SELECT 1 FROM {source}")[0]["Partitions"] == partitions


@pytest.mark.parametrize(
    ("query", "reason", "is_bound"),
    [
        ("SELECT 1 FROM t WHERE s.a = 3", "s is a data column", False),
        ("SELECT 1 FROM t WHERE shop = 'eu' OR id = 3", "depends on the data column id", False),
        ("SELECT 1 FROM t WHERE soundex(shop) = 'E000'", "does not evaluate soundex", True),
        (
            "SELECT 1 FROM (SELECT n, trim(BOTH 'x' FROM lag(note) OVER (ORDER BY id)) FROM t) WHERE n = 1",
            "window",
            True,
        ),
        ("SELECT 1 FROM t WHERE try(cast(dt AS date)) = DATE '2026-07-01'", "write try_cast", True),
        ("SELECT 1 FROM t WHERE year(date_parse(substr(dt, 6), '%m-%d')) = 2000", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE year(parse_datetime(substr(dt, 6), 'MM-dd')) = 2000", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE year(parse_datetime(dt, 'uuuu-MM-dd')) = 2000", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE year(parse_datetime(substr(dt, 3), 'yy-MM-dd')) = 2000", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE regexp_like(shop, '^[a-f[u]]+$')", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE NOT regexp_like(shop, '[a-z&&t-v]s')", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE regexp_like(shop, '\\v|u{,2}')", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE coalesce(n, 0.5) / 2 > 0", "differ in type", True),
        ("SELECT 1 FROM t WHERE if(n > 0, n, cast(NULL AS double)) / 2 > 0", "differ in type", True),
        ("SELECT 1 FROM (SELECT n FROM t UNION SELECT 0.5) WHERE n / 2 > 0", "differ in type", True),
        ("SELECT 1 FROM (SELECT date(dt) d FROM t UNION SELECT now()) WHERE cast(d AS varchar) = ''", "in type", True),
        ("SELECT 1 FROM (SELECT upper(shop) s FROM t) WHERE s = 'EU' OR s > 'X'", "computed column twice", True),
        ("SELECT 1 FROM t GROUP BY n + 1 HAVING n + 1 = 2 OR n + 1 > 50", "computed column twice", True),
        ("SELECT 1 FROM t WHERE (n = 1 AND rand() < 0.5) OR n = 2", "rand", True),
        ("SELECT 1 FROM t WHERE n = ?", "does not evaluate ?", True),
        ("SELECT 1 FROM t WHERE cast(shop AS int) = 1", "cannot evaluate it", True),
        ("SELECT 1 FROM t WHERE dt >= DATE '2026-07-02'", "TYPE_MISMATCH", False),
        ("SELECT 1 FROM t WHERE dt = (SELECT max(dt) FROM t)", "a subquery", True),
        ("SELECT 1 FROM t JOIN u ON date(dt) = d", "another table", True),
        ("SELECT 1 FROM t LEFT JOIN u ON shop = 'eu'", "outer join", True),
        ("SELECT 1 FROM (SELECT * FROM t LIMIT 5) WHERE shop = 'eu'", "LIMIT", True),
        ("SELECT 1 FROM (SELECT shop, rank() OVER (ORDER BY id) FROM t) WHERE shop = 'eu'", "window", True),
    ],
)
def test_terms_that_do_not(lake, query, reason, is_bound):
    scan = scans(lake, query)[0]
    (term,) = scan["Terms"]
    assert (scan["Partitions"], scan["Unpruned"], term["Prunes"]) == (ALL, True, False)
    assert reason in term["Reason"]
    assert any("prune more" in line for line in scan["UpperBoundReasons"]) == is_bound


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT 1 FROM t a LEFT JOIN t b ON a.n = b.n WHERE a.n = 1", [(12, [])] * 2),
        ("SELECT 1 FROM t a JOIN t s ON true WHERE a.s.n = 1", [(ALL, ["s"]), (ALL, [])]),
        ("SELECT r FROM (SELECT n, rank() OVER (PARTITION BY n ORDER BY id) r FROM db.t) WHERE n = 1", [(12, ["id"])]),
        ("SELECT note" + " || note" * 1000 + ' FROM t, "t$partitions" WHERE db.t.n = 1', [(12, ["note"])]),
        ("SELECT count(*) FROM eu WHERE day = '2026-07-01'", [(2, [])]),
        ("WITH p AS (SELECT 'eu' AS x), a AS (SELECT * FROM t) SELECT id FROM a, p WHERE shop = x", [(8, ["id"])]),
        ("SELECT a FROM (SELECT n a, id FROM t UNION ALL SELECT 1, id FROM u) WHERE a = 12", [(12, []), (0, [])]),
        ("SELECT note FROM t a JOIN t b USING (dt, note) WHERE dt < '2026-07'", [(6, ["note"])] * 2),
        ("SELECT 1 FROM t LEFT JOIN (SELECT * FROM t WHERE n = 1) y USING (n)", [(ALL, []), (12, [])]),
        ("SELECT 1 FROM (SELECT * FROM t WHERE n = 1) x RIGHT JOIN t USING (n)", [(12, []), (ALL, [])]),
        ("SELECT 1 FROM (SELECT * FROM t WHERE n = 1) x FULL JOIN t USING (n)", [(12, []), (ALL, [])]),
        ("SELECT 1 FROM (SELECT * FROM t WHERE n = 1) x LEFT JOIN t USING (n)", [(12, [])] * 2),
        ("SELECT 1 FROM t a LEFT JOIN t b USING (n) WHERE n = 1", [(ALL, [])] * 2),
        (
            "SELECT 1 FROM t, (SELECT x FROM (SELECT 'eu' x FROM u) GROUP BY ROLLUP (x)) WHERE x IS NULL",
            [(ALL, []), (3, [])],
        ),
        ("SELECT 1 FROM t, (SELECT 'eu' x FROM u GROUP BY CUBE (id)) WHERE shop = x", [(ALL, []), (3, ["id"])]),
        (
            "SELECT 1 FROM t a LEFT JOIN t b JOIN t c ON b.n = c.n AND c.n = 1 ON a.n = b.n",
            [(ALL, []), (12, []), (12, [])],
        ),
        ("SELECT 1 FROM t, (SELECT 'us' x, count(*) FROM u) WHERE shop < x", [(ALL, []), (3, [])]),
        ("SELECT (SELECT max(id) FROM t WHERE shop < x) FROM (SELECT 'us' x)", [(ALL, ["id"])]),
        ("SELECT x FROM t CROSS JOIN UNNEST(split(note, ',')) AS v(x) WHERE n = 1 ORDER BY id", [(12, ["id", "note"])]),
        ("SELECT filter(ARRAY[1], x -> x = id), trim(BOTH 'x' FROM note), \"$path\" FROM t", [(ALL, ["id", "note"])]),
        ("SELECT n, count(*) FILTER (WHERE id > 1) FROM t GROUP BY 1 HAVING n = 1", [(12, ["id"])]),
        ("INSERT INTO other (a) SELECT try_cast(note AS ROW(a int)) FROM t WHERE n = 1;", [(12, ["note"])]),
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
        ('SELECT 1 FROM t WHERE shop = "eu"', "line 1:30: Column 'eu' cannot be resolved"),
        ("SELECT id FROM t, u", "Column 'id' is ambiguous"),
        ("SELECT 1 FROM `t`", "not in back-ticks"),
        ("SELECT 1 FROM t WHERE", "mismatched input '<EOF>'"),
        ("SELECT 1 FROM t JOIN u JOIN text ON true", "Expecting: 'ON', 'USING'"),
        ("SELECT 1 FROM t" + " JOIN t" * 30_000, "nests over 200 deep"),
        ("DROP TABLE t", "gluepot sql"),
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
