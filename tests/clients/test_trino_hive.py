"""Trino's Hive connector, with the catalog as its metastore."""

import shutil
from datetime import date
from pathlib import Path

import pytest
from trino.exceptions import TrinoUserError

from checks import refused

NULL = "__HIVE_DEFAULT_PARTITION__"

CREATE_SALES = """
    CREATE TABLE sales (id int, price decimal(5, 2), note varchar, shop varchar, yr int, dt date)
    WITH (format = 'PARQUET', partitioned_by = ARRAY['shop', 'yr', 'dt'])"""

FILL_SALES = """
    INSERT INTO sales VALUES
        (1, 1.25, 'a',   'north', 2024, DATE '2024-05-01'),
        (2, 9.50, NULL,  'north', 2024, DATE '2024-05-01'),
        (3, 3.00, 'ccc', 'north', 2025, DATE '2025-01-31'),
        (4, 4.00, 'd',   'south', 9,    DATE '2024-05-02'),
        (5, 5.00, 'e',   NULL,    2025, DATE '2025-02-01'),
        (6, 6.00, 'f',   'west',  NULL, NULL)"""


def new_schema(trino, name):
    """Creates a schema, and returns sql(statement, catalog="hive"), which runs in it."""

    def sql(statement, catalog="hive"):
        return trino.execute(statement, catalog, name)

    sql(f"CREATE SCHEMA {name}")
    return sql


@pytest.fixture
def sql(trino, database):
    return new_schema(trino, database)


@pytest.fixture
def sales(sql, database):
    """Creates and fills the table `sales`, and returns the arguments that name it to boto3."""
    sql(CREATE_SALES)
    sql(FILL_SALES)
    return {"DatabaseName": database, "TableName": "sales"}


@pytest.fixture(scope="module")
def read_sales(trino):
    """Like `sql`, in a schema whose `sales` no test changes."""
    sql = new_schema(trino, "read_only")
    sql(CREATE_SALES)
    sql(FILL_SALES)
    return sql


def partitions(glue, table):
    return sorted(partition["Values"] for partition in glue.get_partitions(**table)["Partitions"])


def test_insert_registers_partitions(sales, sql, glue):
    assert partitions(glue, sales) == [
        [NULL, "2025", "2025-02-01"],
        ["north", "2024", "2024-05-01"],
        ["north", "2025", "2025-01-31"],
        ["south", "9", "2024-05-02"],
        ["west", NULL, NULL],
    ]
    sql("INSERT INTO sales VALUES (7, 7.00, 'g', 'south', 9, DATE '2024-05-02')")
    assert len(partitions(glue, sales)) == 5
    assert sql("SELECT id, yr, dt FROM sales WHERE id IN (4, 6, 7) ORDER BY id") == [
        (4, 9, date(2024, 5, 2)),
        (6, None, None),
        (7, 9, date(2024, 5, 2)),
    ]


@pytest.mark.parametrize(
    ("predicate", "ids"),
    [
        ("true", [1, 2, 3, 4, 5, 6]),
        ("shop = 'north'", [1, 2, 3]),
        ("shop IN ('south', 'west')", [4, 6]),
        ("shop <> 'north'", [4, 6]),
        ("shop LIKE 'no%'", [1, 2, 3]),
        ("shop IS NULL", [5]),
        ("shop IS NOT NULL", [1, 2, 3, 4, 6]),
        ("shop = 'south' OR shop IS NULL", [4, 5]),
        ("yr < 2025", [1, 2, 4]),
        ("yr IS NULL", [6]),
        ("dt BETWEEN DATE '2024-05-02' AND DATE '2025-01-31'", [3, 4]),
        ("dt IS NULL", [6]),
        ("shop = 'north' AND yr = 2025 AND dt > DATE '2025-01-01'", [3]),
    ],
)
def test_select(read_sales, predicate, ids):
    assert [id for (id,) in read_sales(f"SELECT id FROM sales WHERE {predicate} ORDER BY id")] == ids


@pytest.mark.parametrize(
    ("catalog", "key", "predicate", "expression", "matches"),
    [
        ("hive", "shop", "shop = 'south'", "((shop = 'south'))", 4),
        ("canonical", "yr", "yr BETWEEN 9 AND 100", "((yr >= 9 AND yr <= 100))", 6),
    ],
)
def test_filter_arrives_and_uses_the_index(sql, glue, server, database, catalog, key, predicate, expression, matches):
    sql("""
        CREATE TABLE visits WITH (partitioned_by = ARRAY['shop', 'yr']) AS
        SELECT 1 AS n, shop, yr
        FROM UNNEST(ARRAY['north', 'south', 'west']) AS a (shop), UNNEST(ARRAY[8, 9, 10, 2024]) AS b (yr)""")
    index = {"IndexName": f"by_{key}", "Keys": [key]}
    glue.create_partition_index(DatabaseName=database, TableName="visits", PartitionIndex=index)
    logged = len(server.log())

    assert sql(f"SELECT sum(n) FROM visits WHERE {predicate}", catalog) == [(matches,)]

    calls = [line for line in server.log()[logged:].splitlines() if f"GetPartitions {database}.visits" in line]
    assert calls
    for call in calls:  # Trino asks for several segments.
        assert f" where {expression}: ok " in call
        assert f"INDEX by_{key}," in call
    assert sum(int(call.rpartition("returned ")[2]) for call in calls) == matches


def test_analyze_stores_statistics(sales, sql, glue):
    north = sales | {"PartitionValues": ["north", "2024", "2024-05-01"], "ColumnNames": ["id", "note"]}
    sql(f"CALL system.drop_stats('{sales['DatabaseName']}', 'sales')")
    assert glue.get_column_statistics_for_partition(**north)["ColumnStatisticsList"] == []

    sql("ANALYZE sales")

    stored = glue.get_column_statistics_for_partition(**north)["ColumnStatisticsList"]
    data = {column["ColumnName"]: column["StatisticsData"] for column in stored}
    assert data["id"]["LongColumnStatisticsData"]["MaximumValue"] == 2
    assert data["note"]["StringColumnStatisticsData"]["NumberOfNulls"] == 1
    # The other catalog has no cached copy, so it shows what the server holds.
    shown = sql("SHOW STATS FOR (SELECT * FROM sales WHERE shop = 'north')", "canonical")
    ranges = {name: (low, high) for name, *_, low, high in shown}
    assert (ranges["id"], ranges["price"]) == (("1", "3"), ("1.25", "9.5"))


def test_analyze_an_unpartitioned_table(sql, glue, database):
    sql("CREATE TABLE plain (n bigint)")
    sql("INSERT INTO plain VALUES 3, 7, NULL")
    sql(f"CALL system.drop_stats('{database}', 'plain')")
    column = {"DatabaseName": database, "TableName": "plain", "ColumnNames": ["n"]}
    assert glue.get_column_statistics_for_table(**column)["ColumnStatisticsList"] == []

    sql("ANALYZE plain")

    [stored] = glue.get_column_statistics_for_table(**column)["ColumnStatisticsList"]
    data = stored["StatisticsData"]["LongColumnStatisticsData"]
    assert (data["MinimumValue"], data["MaximumValue"], data["NumberOfNulls"]) == (3, 7, 1)


def test_sync_partition_metadata_follows_the_folders(sql, glue, database):
    sql(
        "CREATE TABLE logs WITH (partitioned_by = ARRAY['day']) AS SELECT * FROM (VALUES (1, 'a'), (2, 'b')) t (n, day)"
    )
    location = glue.get_table(DatabaseName=database, Name="logs")["Table"]["StorageDescriptor"]["Location"]
    folder = Path(location.removeprefix("file:"))
    shutil.move(folder / "day=b", folder / "day=c")

    sql(f"CALL system.sync_partition_metadata('{database}', 'logs', 'FULL')")

    assert partitions(glue, {"DatabaseName": database, "TableName": "logs"}) == [["a"], ["c"]]
    assert sql("SELECT n, day FROM logs ORDER BY n") == [(1, "a"), (2, "c")]


def test_views(sql, glue, database):
    sql("CREATE TABLE numbers AS SELECT * FROM (VALUES 1, 2, 3) t (n)")
    sql("CREATE VIEW total AS SELECT sum(n) AS n FROM numbers")
    assert sql("SELECT n FROM total") == [(6,)]
    assert glue.get_table(DatabaseName=database, Name="total")["Table"]["TableType"] == "VIRTUAL_VIEW"

    sql("CREATE OR REPLACE VIEW total AS SELECT max(n) AS n FROM numbers")
    assert sql("SELECT n FROM total") == [(3,)]

    sql("DROP VIEW total")
    assert sql("SHOW TABLES") == [("numbers",)]


def test_functions(sql, glue, database):
    twice = f"hive.{database}.twice"
    sql(f"CREATE FUNCTION {twice}(x int) RETURNS int RETURN x * 2")
    sql(f"CREATE FUNCTION {twice}(x varchar) RETURNS varchar RETURN x || x")
    assert sql(f"SELECT {twice}(21), {twice}('ab')") == [(42, "abab")]

    sql(f"CREATE OR REPLACE FUNCTION {twice}(x int) RETURNS int RETURN x * -2")
    assert sql(f"SELECT {twice}(21)") == [(-42,)]

    sql(f"DROP FUNCTION {twice}(int)")
    sql(f"DROP FUNCTION {twice}(varchar)")
    assert glue.get_user_defined_functions(DatabaseName=database, Pattern=".*")["UserDefinedFunctions"] == []
    with pytest.raises(TrinoUserError, match="not registered"):
        sql(f"SELECT {twice}(21)")


def test_alter_and_drop(sales, sql, glue, database):
    sql("ALTER TABLE sales ADD COLUMN rebate int")
    assert sql("SELECT id, rebate FROM sales WHERE shop = 'south'") == [(4, None)]

    sql("DELETE FROM sales WHERE shop = 'north'")
    assert [shop for shop, *_ in partitions(glue, sales)] == [NULL, "south", "west"]

    sql("DROP TABLE sales")
    assert glue.get_tables(DatabaseName=database)["TableList"] == []
    sql(f"DROP SCHEMA {database}")
    with refused("EntityNotFoundException"):
        glue.get_database(Name=database)
