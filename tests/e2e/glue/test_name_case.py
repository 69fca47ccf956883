"""A name's case is set aside in the same way everywhere, also outside ASCII."""

from lakes import columns, crawl, create_crawler, json_of, projection, types, write, write_parquet


def create_table(catalog, bucket, clauses):
    catalog.sql(f"CREATE DATABASE db; CREATE EXTERNAL TABLE db.t {clauses} LOCATION 's3://{bucket.name}/t'")


def test_a_parquet_column_is_counted(catalog, bucket):
    write_parquet(bucket / "t/f.parquet", {"Änderung": list(range(100)), "anderung": list(range(100))})
    create_table(catalog, bucket, "(`Änderung` bigint, anderung bigint) STORED AS PARQUET")
    upper, lower, plain = (
        catalog.explain_sql(f'SELECT "{name}" FROM db.t')["DataScannedInBytes"]
        for name in ("ÄNDERUNG", "änderung", "anderung")
    )
    assert upper == lower == plain > 0


def test_a_filter_names_a_key(catalog, glue, bucket):
    create_table(catalog, bucket, "(id int) PARTITIONED BY (`Öl` string)")
    catalog.sql("ALTER TABLE db.t ADD PARTITION (`Öl`='a') PARTITION (`Öl`='b')")
    found = glue.get_partitions(DatabaseName="db", TableName="t", Expression="Öl = 'a'")["Partitions"]
    assert [partition["Values"] for partition in found] == [["a"]]


def test_a_projection_names_a_key(glue, cli):
    glue.create_database(DatabaseInput={"Name": "db"})
    parameters = projection(Öl={"type": "enum", "values": "a,b"}) | {"storage.location.template": "s3://b/${Öl}/"}
    table = {"Name": "t", "PartitionKeys": columns(Öl="string"), "Parameters": parameters}
    glue.create_table(DatabaseName="db", TableInput=table)
    assert json_of(cli, "explain", "db.t")["Matched"] == 2


def test_a_nested_field_has_not_drifted(catalog, cli, bucket):
    write_parquet(bucket / "t/f.parquet", {"s": [{"Größe": 1, "Ärger": 2}]})
    create_table(catalog, bucket, "(s struct<`größe`:bigint,`ärger`:bigint>) STORED AS PARQUET")
    done = cli("drift", "db.t", "--files")
    assert (done.returncode, "rger" in done.stdout) == (0, False), done.stdout


def test_a_crawl_takes_two_spellings_for_one_name(glue, bucket):
    write(bucket / "events/a.json", '{"Ärger": 1}\n{"ärger": 2}\n')
    write(bucket / "sheet/a.csv", "Ärger,ärger\n1,2\n3,4\n")
    create_crawler(glue, f"s3://{bucket.name}/events", f"s3://{bucket.name}/sheet")
    tables = crawl(glue)
    assert list(types(tables["events"])) == ["ärger"]
    assert list(types(tables["sheet"])) == ["ärger", "ärger#1"]
