"""Spark with Delta tables, which it registers through AWS's metastore client."""

from checks import refused
from manual import snippets


def test_create_change_read_drop(start_spark, server, glue, database, tmp_path):
    events = f"{database}.events"
    settings = snippets("Spark with Hive tables", server, tmp_path) + snippets("Spark with Delta tables", server)
    with start_spark(*settings) as spark:
        spark.sql(f"CREATE DATABASE {database}")
        spark.sql(f"CREATE TABLE {events} (id int, kind string) USING delta PARTITIONED BY (kind)")
        spark.sql(f"INSERT INTO {events} VALUES (1, 'click'), (2, 'view')")
        spark.sql(f"ALTER TABLE {events} ADD COLUMN score int")
        spark.sql(f"UPDATE {events} SET score = 10 WHERE kind = 'click'")

        assert spark.sql(f"SELECT id, score FROM {events} ORDER BY id") == [(1, 10), (2, None)]
        table = glue.get_table(DatabaseName=database, Name="events")["Table"]
        assert table["Parameters"]["spark.sql.sources.provider"] == "delta"
        assert table["StorageDescriptor"]["SerdeInfo"]["Parameters"]["path"] == f"file:{tmp_path}/{database}.db/events"

        spark.sql(f"DROP TABLE {events}")
    with refused("EntityNotFoundException"):
        glue.get_table(DatabaseName=database, Name="events")
