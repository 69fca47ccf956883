"""The console shows an Iceberg table that Trino wrote as Trino's own metadata tables describe it."""

import functools

import pytest
from playwright.sync_api import expect

from programs import DEFAULT_ACCOUNT

DATABASE = "in_console"
ROWS = """SELECT n, ARRAY['eu', '<b>us</b>', '', NULL, 'gone'][n % 5 + 1],
    TIMESTAMP '2026-07-10 00:00:00' + n * INTERVAL '3' HOUR, n * 10, 'memo' FROM UNNEST(sequence({}, {})) t(n)"""
HISTORY = [
    """CREATE TABLE t (id bigint, region varchar, seen timestamp(6), price bigint, memo varchar)
        WITH (partitioning = ARRAY['region'])""",
    f"INSERT INTO t {ROWS.format(0, 7)}",
    f"INSERT INTO t {ROWS.format(8, 15)}",
    "DELETE FROM t WHERE region = 'gone'",  # This removes whole files, and the later ones write delete files.
    "ALTER TABLE t SET PROPERTIES partitioning = ARRAY['day(seen)', 'bucket(id, 2)']",
    f"INSERT INTO t {ROWS.format(16, 31)}",
    f"INSERT INTO t {ROWS.format(32, 47)}",
    "ALTER TABLE t RENAME COLUMN price TO amount",
    "ALTER TABLE t DROP COLUMN memo",
    "DELETE FROM t WHERE id IN (1, 17)",
    "DELETE FROM t WHERE seen >= TIMESTAMP '2026-07-15 00:00:00'",
]


@pytest.fixture
def account():
    return DEFAULT_ACCOUNT


@pytest.fixture(scope="module")
def sql(trino, s3_dir):
    """Runs a statement in the database of the table that HISTORY makes."""
    sql = functools.partial(trino.execute, catalog="iceberg", schema=DATABASE)
    sql(f"CREATE SCHEMA {DATABASE} WITH (location = '{(s3_dir / DATABASE).as_uri()}')")
    for statement in HISTORY:
        sql(statement)
    return sql


def partitions_in_trino(sql):
    """As the console's rows. Only the second spec has a day."""
    rows = sql("""SELECT partition.region, partition.seen_day, partition.id_bucket_2, file_count, record_count,
        total_size FROM "t$partitions"
    """)
    shown = {None: "NULL", "": "(empty)"}
    return sorted(
        (["n/a", str(day), str(bucket), "1"] if day else [shown.get(region, region), "n/a", "n/a", "0"])
        + [f"{figure:,}" for figure in figures]
        for region, day, bucket, *figures in rows
    )


def test_the_partitions_of_both_specs(console, sql):
    console.open("db", DATABASE, "t")
    assert "Partitioned by day(seen) as seen_day, bucket[2](id) as id_bucket_2." in console.text()
    assert console.page.locator("th").all_text_contents()[:3] == ["region", "seen_day", "id_bucket_2"]
    assert sorted(console.cells()) == partitions_in_trino(sql)

    days = sql("""SELECT partition.seen_day, count(*), sum(total_size) FROM "t$partitions"
        GROUP BY 1 ORDER BY 1 NULLS FIRST""")
    assert [bar.get_attribute("title") for bar in console.page.locator(".strip > div").all()] == [
        f"{day or 'n/a'}: {count} of {count} partitions, {size:,} of {size:,} bytes" for day, count, size in days
    ]
    expect(console.page.locator(".axis code")).to_have_text("seen_day")


def test_the_columns_and_the_snapshots(console, sql):
    names = [name for name, *_ in sql("DESCRIBE t")]
    assert "amount" in names and "memo" not in names
    console.open("db", DATABASE, "t", "columns")
    assert [row[0] for row in console.cells()] == names
    console.follow("Iceberg")
    snapshots = sql("""SELECT CAST(snapshot_id AS varchar), operation, summary['total-records'] FROM "t$snapshots"
        ORDER BY committed_at DESC""")
    assert [row[1] for row in console.cells()[: len(names)]] == names
    assert [(row[0], row[2], row[3]) for row in console.cells()[len(names) :]] == snapshots


# Each filter, and then the same in the terms of $manifests, $partitions and $files. Spec 0 is the one without a day.
STAGES = {
    "seen >= TIMESTAMP '2026-07-14 00:00:00' AND amount < 350": (
        "partition_spec_id = 0 OR partitions[1].upper_bound >= '2026-07-14'",
        "partition.seen_day IS NULL OR partition.seen_day >= DATE '2026-07-14'",
        "upper_bounds[3] >= '2026-07-14' AND CAST(lower_bounds[4] AS int) < 350",
    ),
    "region = 'eu' AND id <= 7": (
        "true",
        "partition.seen_day IS NOT NULL OR partition.region = 'eu'",
        "file_path LIKE '%/region=eu/%' AND CAST(lower_bounds[1] AS int) <= 7",
    ),
    "id = 17": (
        "true",
        "partition.seen_day IS NULL OR partition.id_bucket_2 = 1",
        "file_path LIKE '%/id_bucket_2=1/%'"
        " AND 17 BETWEEN CAST(lower_bounds[1] AS int) AND CAST(upper_bounds[1] AS int)",
    ),
}


@pytest.mark.parametrize("where", STAGES, ids=["day", "identity", "bucket"])
def test_the_stages_of_pruning(console, sql, where):
    manifests, partitions, bounds = STAGES[where]
    # $manifests also lists the manifests of delete files, which only a DELETE adds here.
    of_data = """added_snapshot_id IN (SELECT snapshot_id FROM "t$snapshots" WHERE operation <> 'overwrite')"""
    spec_of_file = "IF(file_path LIKE '%/seen_day=%', 1, 0)"
    expected = []
    for spec in (0, 1):
        [counts] = sql(f"""SELECT
            (SELECT count(*) FROM "t$files" WHERE {spec_of_file} = {spec}),
            (SELECT sum(added_data_files_count + existing_data_files_count) FROM "t$manifests"
                WHERE partition_spec_id = {spec} AND {of_data} AND ({manifests})),
            (SELECT sum(file_count) FROM "t$partitions"
                WHERE IF(partition.seen_day IS NULL, 0, 1) = {spec} AND ({partitions})),
            (SELECT count(*) FROM "t$files" WHERE {spec_of_file} = {spec} AND ({bounds}))""")
        expected += map(str, counts)
    [(files, rows, size)] = sql(
        f'SELECT count(*), sum(record_count), sum(file_size_in_bytes) FROM "t$files" WHERE {bounds}'
    )

    console.open("db", DATABASE, "t", where=where)
    assert console.page.locator(".stages strong").all_text_contents() == expected
    figures = [[int(cell.replace(",", "")) for cell in row[-3:]] for row in console.cells()]
    assert [sum(column) for column in zip(*figures, strict=True)] == [files, rows, size]
    console.open("query", database=DATABASE, sql=f"SELECT id FROM t WHERE {where}")
    assert console.page.locator(".stages strong").all_text_contents() == expected
    expect(console.fact("Files")).to_have_text(f"{files}, of {size:,} bytes")
