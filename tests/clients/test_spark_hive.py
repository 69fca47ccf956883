"""Spark with Hive tables, through AWS's metastore client, which calls through the AWS SDK for Java v1."""

import json

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException

from checks import refused
from manual import snippets

ORDERS = [(1, "north", 2025, "2025-12-31"), (2, "north", 2026, "2026-01-01"), (3, "south", 2026, "2026-01-02")]


@pytest.fixture(scope="module")
def spark(start_spark, server, tmp_path_factory):
    [hive] = snippets("Spark with Hive tables", server, tmp_path_factory.mktemp("warehouse"))
    with start_spark(hive, "spark.hadoop.hive.exec.dynamic.partition.mode=nonstrict\n") as spark:
        yield spark


@pytest.fixture
def sql(spark, database):
    """Runs statements in a new database."""
    spark.sql(f"CREATE DATABASE {database}")
    spark.sql(f"USE {database}")
    return spark.sql


def create_orders(sql, name="orders"):
    sql(f"CREATE TABLE {name} (id int) PARTITIONED BY (shop string, yr int, dt string) STORED AS PARQUET")
    sql(f"INSERT INTO {name} VALUES {', '.join(map(str, ORDERS))}")


@pytest.fixture(scope="module")
def orders(spark):
    """The name of a table that tests only read."""
    create_orders(spark.sql, "default.orders")
    yield "default.orders"
    spark.sql("DROP TABLE default.orders")


def partition_values(glue, database, table="orders"):
    return sorted(each["Values"] for each in glue.get_partitions(DatabaseName=database, TableName=table)["Partitions"])


def test_create_alter_drop(sql, glue, database):
    create_orders(sql)
    sql("ALTER TABLE orders ADD COLUMNS (note string)")
    sql("ALTER TABLE orders SET TBLPROPERTIES ('team' = 'billing')")
    sql("CREATE VIEW northern AS SELECT id FROM orders WHERE shop = 'north'")
    sql("CREATE TABLE shops USING parquet AS SELECT DISTINCT shop FROM orders")

    table = glue.get_table(DatabaseName=database, Name="orders")["Table"]
    assert [column["Name"] for column in table["StorageDescriptor"]["Columns"]] == ["id", "note"]
    assert [key["Name"] for key in table["PartitionKeys"]] == ["shop", "yr", "dt"]
    assert table["Parameters"]["team"] == "billing"
    assert sql("SELECT * FROM northern ORDER BY id") == [(1,), (2,)]
    assert sql("SELECT * FROM shops ORDER BY shop") == [("north",), ("south",)]
    assert [name for _, name, _ in sql("SHOW TABLES")] == ["northern", "orders", "shops"]
    assert [name for _, name, _ in sql("SHOW TABLES LIKE 'ord*'")] == ["orders"]
    with pytest.raises(Exception, match="Table rename is not supported"):
        sql("ALTER TABLE orders RENAME TO sales")

    sql("DROP TABLE shops")
    with refused("EntityNotFoundException"):
        glue.get_table(DatabaseName=database, Name="shops")
    sql(f"DROP DATABASE {database} CASCADE")
    with refused("EntityNotFoundException"):
        glue.get_database(Name=database)


def test_partitions_are_added_renamed_overwritten_and_dropped(sql, glue, database):
    create_orders(sql)
    sql("ALTER TABLE orders ADD PARTITION (shop = 'east', yr = 2024, dt = 'x')")
    sql(
        "ALTER TABLE orders PARTITION (shop='east', yr=2024, dt='x') RENAME TO PARTITION (shop='west', yr=2024, dt='x')"
    )
    sql("INSERT OVERWRITE orders PARTITION (shop = 'south', yr = 2026, dt = '2026-01-02') VALUES (4)")
    sql("ALTER TABLE orders DROP PARTITION (shop = 'north')")

    assert partition_values(glue, database) == [["south", "2026", "2026-01-02"], ["west", "2024", "x"]]
    assert sql("SHOW PARTITIONS orders PARTITION (yr = 2024)") == [("shop=west/yr=2024/dt=x",)]
    assert sql("SELECT id FROM orders") == [(4,)]


def test_repair_registers_more_folders_than_one_batch_holds(sql, glue, database, tmp_path):
    for day in range(120):
        (tmp_path / f"day={day}").mkdir()
    (tmp_path / "day=77/rows.txt").write_text("seen\n")
    sql(f"CREATE EXTERNAL TABLE logs (line string) PARTITIONED BY (day int) STORED AS TEXTFILE LOCATION '{tmp_path}'")
    sql("MSCK REPAIR TABLE logs")
    assert partition_values(glue, database, "logs") == sorted([str(day)] for day in range(120))
    assert sql("SELECT * FROM logs WHERE day BETWEEN 76 AND 78") == [("seen", 77)]


def test_statistics_are_stored(sql, glue, database):
    create_orders(sql)
    sql("ANALYZE TABLE orders COMPUTE STATISTICS FOR COLUMNS id")
    parameters = glue.get_table(DatabaseName=database, Name="orders")["Table"]["Parameters"]
    assert parameters["spark.sql.statistics.numRows"] == "3"
    assert dict(sql("DESCRIBE EXTENDED orders id"))["max"] == "3"


@pytest.mark.parametrize(
    ("predicate", "sent", "ids"),
    [
        ("shop = 'north' AND yr >= 2026", "shop = 'north' and yr >= 2026", [2]),
        ("2026 > yr", "2026 > yr", [1]),
        ("shop <> 'north'", "shop != 'north'", [3]),
        ("yr IN (2024, 2025)", "(yr = 2024 or yr = 2025)", [1]),
        ("dt >= '2026' AND dt < '2027'", "dt >= '2026' and dt < '2027'", [2, 3]),
        ("dt LIKE '2026%'", "dt like '2026.*'", []),  # Spark's wildcard is none to Glue.
    ],
)
def test_filters_reach_the_server(spark, server, orders, predicate, sent, ids):
    assert server.cli("log", "--clear").returncode == 0
    assert spark.sql(f"SELECT id FROM {orders} WHERE {predicate} ORDER BY id") == [(each,) for each in ids]
    calls = json.loads(server.cli("log", "--format=json").stdout)["Calls"]
    assert {call["Expression"] for call in calls if call["Operation"] == "GetPartitions"} == {sent}


def test_a_date_key_is_filtered(sql):
    sql("CREATE TABLE visits (id int) PARTITIONED BY (day date) STORED AS PARQUET")
    sql("INSERT INTO visits VALUES (1, DATE '2026-01-01'), (2, DATE '2026-01-02')")
    assert sql("SELECT id FROM visits WHERE day = DATE '2026-01-02'") == [(2,)]


def test_functions_are_created_listed_called_and_dropped(sql, glue, database):
    class_name = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper"
    sql(f"CREATE FUNCTION shout AS '{class_name}'")
    stored = glue.get_user_defined_function(DatabaseName=database, FunctionName="shout")["UserDefinedFunction"]
    assert stored["ClassName"] == class_name
    assert sql("SHOW USER FUNCTIONS") == [(f"spark_catalog.{database}.shout",)]
    assert sql("SELECT shout('hey')") == [("HEY",)]

    sql("DROP FUNCTION shout")
    assert sql("SHOW USER FUNCTIONS") == []
    with pytest.raises(AnalysisException, match="UNRESOLVED_ROUTINE"):
        sql("SELECT shout('hey')")


def test_the_client_does_not_start_without_an_endpoint(spark, server):
    java = spark.session._jvm
    hive = java.org.apache.hadoop.hive
    # AWS's client prefers this property, so it would stay on loopback even if it did start.
    java.System.setProperty("aws.glue.endpoint", server.url)
    try:
        with pytest.raises(Py4JJavaError, match=r"Set spark\.hadoop\.aws\.glue\.endpoint"):
            hive.ql.metadata.SessionHiveMetaStoreClient(hive.conf.HiveConf(), None, True)
    finally:
        java.System.clearProperty("aws.glue.endpoint")
