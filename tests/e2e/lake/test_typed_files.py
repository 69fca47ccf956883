"""What `lint` and `drift --files` say of Parquet, ORC and Avro. tests/clients holds these verdicts against Trino."""

import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lakes import (
    AVRO_SERDE,
    ORC_SERDE,
    PARQUET_SERDE,
    avro_bytes,
    columns,
    crawl,
    create_crawler,
    formats_of,
    json_of,
    orc_bytes,
    parquet_bytes,
    projection,
    types,
    write,
)

CSV_SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"
JSON_SERDE = "org.openx.data.jsonserde.JsonSerDe"
ONE_ID = parquet_bytes({"id": [1]})
AVRO_ID = avro_bytes({"id": "long"}, [{"id": 1}])


@pytest.fixture(autouse=True)
def _database(glue):
    glue.create_database(DatabaseInput={"Name": "lake"})


def storage(folder, serde, declared, settings=None):
    return formats_of(serde, settings) | {"Location": f"file://{folder}/", "Columns": columns(**declared)}


def create_table(glue, folder, serde, declared, settings=None, **more):
    table = {"Name": "t", "StorageDescriptor": storage(folder, serde, declared, settings)} | more
    glue.create_table(DatabaseName="lake", TableInput=table)


def add_partition(glue, value, described):
    partition = {"Values": [value], "StorageDescriptor": described}
    glue.create_partition(DatabaseName="lake", TableName="t", PartitionInput=partition)


def assert_rules(cli, *rules):
    """Of both commands, with their exit codes."""
    findings = json_of(cli, "lint", "lake.t", returncode=int(bool(rules)))["Findings"]
    misreadings = json_of(cli, "drift", "lake.t", "--files", returncode=int(bool(rules)))["Misreadings"]
    assert {each["Rule"] for each in findings} == {each["Rule"] for each in misreadings} == set(rules)


def parquet_with(table, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(table), file, **options)
    return file.getvalue()


def literal(*fields):
    return {"avro.schema.literal": json.dumps({"type": "record", "name": "Row", "fields": list(fields)})}


def test_a_double_under_an_int_is_named_with_its_cure(glue, cli, bucket):
    write(bucket / "sound", ONE_ID)
    write(bucket / "with-nan", parquet_bytes({"id": [1.0, float("nan")]}))
    create_table(glue, bucket, PARQUET_SERDE, {"id": "int"})
    said = f"""    file://{bucket}/with-nan: id is declared int, but the file has double.
  Cure: Write id as int. Or, if every file has double, declare that with ALTER TABLE ... REPLACE COLUMNS, \
on the table and on each partition.
"""
    lint, drift = cli("lint", "lake.t"), cli("drift", "lake.t", "--files")
    assert (lint.returncode, drift.returncode) == (1, 1)
    assert lint.stdout == (
        f"type-mismatch: Athena fails on or misreads 1 file of the 2 opened.\n{said}"
        "Files opened: 2 of 2 seen, 0 read only in part. Findings: 1.\n"
    )
    assert f"type-mismatch:\n{said}" in drift.stdout


def test_the_cure_of_a_double_under_an_int_can_be_followed(catalog, cli, bucket):
    for key in "ab":
        write(bucket / f"k={key}/f", parquet_bytes({"id": [1.0, float("nan")], "name": ["x", "y"]}))
    catalog.sql(f"""
        CREATE EXTERNAL TABLE lake.t (id int, name string) PARTITIONED BY (k string)
        STORED AS PARQUET LOCATION 's3://{bucket.name}/';
        MSCK REPAIR TABLE lake.t
    """)
    assert_rules(cli, "type-mismatch")
    replace = "REPLACE COLUMNS (id double, name string)"
    catalog.sql(f"ALTER TABLE lake.t {replace}")
    assert cli("lint", "lake.t").returncode == 1
    for key in "ab":
        catalog.sql(f"ALTER TABLE lake.t PARTITION (k = '{key}') {replace}")
    assert_rules(cli)


SECOND_GROUP_IS_LARGE = parquet_with({"x": ["a", "b"], "id": [1, 2**31]}, row_group_size=1)
WIDE = parquet_bytes({f"c{number}": [number] for number in range(2000)})
BY_POSITION = {"parquet.column.index.access": "true"}
NEW_FIELD = {"name": "new", "type": ["null", "int"]}
ID_FIELD = {"name": "id", "type": "long"}
CASES = {
    "values that fit": (PARQUET_SERDE, ONE_ID, {"id": "tinyint"}, {}, []),
    "values that do not": (PARQUET_SERDE, SECOND_GROUP_IS_LARGE, {"id": "int"}, {}, ["type-mismatch"]),
    "no statistics": (
        PARQUET_SERDE,
        parquet_with({"id": [1]}, write_statistics=False),
        {"id": "int"},
        {},
        ["not-judged"],
    ),
    "only nulls": (PARQUET_SERDE, parquet_bytes({"id": [None]}), {"id": "bigint"}, {}, []),
    "only nulls as text": (PARQUET_SERDE, parquet_bytes({"id": [None]}), {"id": "string"}, {}, ["type-mismatch"]),
    "nested": (
        PARQUET_SERDE,
        parquet_bytes({"c": [[{"A": 0.5}]]}),
        {"c": "array<struct<a:int>>"},
        {},
        ["type-mismatch"],
    ),
    "long footer": (PARQUET_SERDE, WIDE, {"c1999": "tinyint"}, {}, ["type-mismatch"]),
    "other names": (PARQUET_SERDE, ONE_ID, {"key": "bigint"}, {}, ["no-name-matches"]),
    "renamed": (PARQUET_SERDE, ONE_ID, {"key": "bigint"}, BY_POSITION, []),
    "twins": (PARQUET_SERDE, parquet_bytes({"id": [1], "ID": [2]}), {"id": "bigint"}, {}, ["duplicate-name"]),
    "brotli": (PARQUET_SERDE, parquet_with({"id": [1]}, compression="brotli"), {"id": "int"}, {}, ["compression"]),
    "orc moved": (ORC_SERDE, orc_bytes({"b": [1], "a": [2]}), {"a": "int", "b": "int"}, {}, ["column-order"]),
    "orc by name": (ORC_SERDE, orc_bytes({"b": [1], "a": [2]}), {"a": "int"}, {"orc.column.index.access": "false"}, []),
    "orc too large": (ORC_SERDE, orc_bytes({"a": [2**31]}), {"a": "int"}, {}, ["type-mismatch"]),
    "avro": (AVRO_SERDE, AVRO_ID, {"id": "bigint", "new": "date"}, {}, []),
    "avro narrowed": (AVRO_SERDE, AVRO_ID, {"id": "int"}, {}, ["type-mismatch"]),
    "avro case": (AVRO_SERDE, avro_bytes({"Id": "long"}), {"id": "bigint"}, {}, ["name-case"]),
    "avro gzip": (AVRO_SERDE, gzip.compress(AVRO_ID), {"id": "bigint"}, {}, ["compression"]),
    "avro xz": (AVRO_SERDE, avro_bytes({"id": "long"}, codec="xz"), {"id": "bigint"}, {}, ["compression"]),
    "avro url": (AVRO_SERDE, AVRO_ID, {"id": "bigint"}, {"avro.schema.url": "s3://b/s"}, ["setting"]),
    "literal unlike": (AVRO_SERDE, AVRO_ID, {"id": "string"}, literal(ID_FIELD), ["setting"]),
    "no default": (
        AVRO_SERDE,
        AVRO_ID,
        {"id": "bigint", "new": "int"},
        literal(ID_FIELD, NEW_FIELD),
        ["field-missing"],
    ),
    "default": (
        AVRO_SERDE,
        AVRO_ID,
        {"id": "bigint", "new": "int"},
        literal(ID_FIELD, NEW_FIELD | {"default": None}),
        [],
    ),
    "text too long": (PARQUET_SERDE, parquet_bytes({"a": ["a", "zzz"]}), {"a": "varchar(2)"}, {}, ["type-mismatch"]),
    "orc text too long": (ORC_SERDE, orc_bytes({"a": ["aaa", "z"]}), {"a": "char(2)"}, {}, ["type-mismatch"]),
    "text that fits": (PARQUET_SERDE, parquet_bytes({"a": ["éé "]}), {"a": "char(2)"}, {}, []),
    "malformed type": (AVRO_SERDE, AVRO_ID, {"id": "map"}, {}, ["invalid-type"]),
    "malformed and absent": (PARQUET_SERDE, ONE_ID, {"id": "bigint", "x": "array"}, {}, ["invalid-type"]),
    "alias": (PARQUET_SERDE, ONE_ID, {"id": "long"}, {}, ["invalid-type"]),
    "unknown serde": ("com.example.OurOwn", ONE_ID, {"id": "bigint"}, {}, ["not-judged"]),
}


@pytest.mark.parametrize(("serde", "content", "declared", "settings", "rules"), CASES.values(), ids=CASES)
def test_verdicts(glue, cli, bucket, serde, content, declared, settings, rules):
    write(bucket / "f", content)
    create_table(glue, bucket, serde, declared, settings)
    assert_rules(cli, *rules)


def test_lint_says_that_it_read_only_the_start_of_what_drift_finds_cut_off(glue, cli, bucket):
    write(bucket / "f", avro_bytes({"id": "string"}, [{"id": "x" * 1000}] * 3000)[:-1])
    create_table(glue, bucket, AVRO_SERDE, {"id": "string"})
    assert cli("lint", "lake.t").stdout == "Files opened: 1 of 1 seen, 1 read only in part. Findings: 0.\n"
    [cut] = json_of(cli, "drift", "lake.t", "--files", returncode=1)["Misreadings"]
    assert cut["Rule"] == "unreadable-file" and "cut off" in cut["Problem"]


@pytest.mark.parametrize("serde", [PARQUET_SERDE, ORC_SERDE, AVRO_SERDE], ids=["parquet", "orc", "avro"])
def test_text_that_may_be_cut_short_unseen_is_noted(glue, cli, bucket, serde):
    texts = ["a", "middle", "z"]
    contents = {
        PARQUET_SERDE: parquet_bytes({"s": texts}),
        ORC_SERDE: orc_bytes({"s": texts}),
        AVRO_SERDE: avro_bytes({"s": "string"}, [{"s": text} for text in texts]),
    }
    write(bucket / "f", contents[serde])
    create_table(glue, bucket, serde, {"s": "varchar(2)"})
    [note] = json_of(cli, "lint", "lake.t")["Notes"]
    assert (note["Rule"], note["Examples"]) == ("text-lengths-not-checked", ["s"])
    assert "string is read as varchar(2), which cuts longer text short" in cli("drift", "lake.t", "--files").stdout


@pytest.mark.parametrize(
    ("declared", "rule"),
    [({}, "no-columns"), ({"s": "struct<a-b:int>"}, "field-name"), ({"s": "struct<` a`:int>"}, "field-name")],
)
def test_columns_that_no_query_reads_are_found_without_a_file(glue, cli, bucket, declared, rule):
    create_table(glue, bucket, PARQUET_SERDE, declared)
    assert [each["Rule"] for each in json_of(cli, "lint", "lake.t", returncode=1)["Findings"]] == [rule]


def test_ddl_stores_types_as_athena_reads_them(glue, cli, bucket):
    declared = "s STRUCT<`a`: INT, `b c`: DECIMAL(10, 2)>"
    done = cli(
        "sql", "-", stdin=f"CREATE EXTERNAL TABLE lake.t ({declared}) STORED AS PARQUET LOCATION 's3://{bucket.name}/'"
    )
    assert done.returncode == 0, done.stderr
    assert types(glue.get_table(DatabaseName="lake", Name="t")["Table"]) == {"s": "struct<a:int,b c:decimal(10,2)>"}
    assert json_of(cli, "lint", "lake.t")["Findings"] == []


def test_a_table_with_an_injected_key_is_said_to_be_unchecked(glue, cli, bucket):
    write(bucket / "k=a/f", ONE_ID)
    injected = {"PartitionKeys": columns(k="string"), "Parameters": projection(k={"type": "injected"})}
    create_table(glue, bucket, PARQUET_SERDE, {"id": "date"}, **injected)
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"}, Name="sound")
    assert [note["Rule"] for note in json_of(cli, "lint", "lake.t")["Notes"]] == ["files-not-checked"]
    assert "is injected" in json_of(cli, "drift", "lake", "--files")["Tables"][1]["PassedOver"]
    [found] = json_of(cli, "drift", "lake.t", "--files", "--where", "k = 'a'", returncode=1)["Misreadings"]
    assert found["Rule"] == "type-mismatch"


def test_partitions_without_any_file_are_noted(glue, cli, bucket):
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"}, PartitionKeys=columns(k="string"))
    add_partition(glue, "a", storage(bucket / "k=a", PARQUET_SERDE, {"id": "bigint"}))
    assert [note["Rule"] for note in json_of(cli, "lint", "lake.t")["Notes"]] == ["no-files"]


def test_the_sample_reaches_the_newest_files_of_a_large_folder(glue, cli, bucket):
    spoiled = parquet_bytes({"id": [0.5]})
    for number in range(1100):
        write(bucket / f"f{number:04}", ONE_ID if number < 1000 else spoiled)
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"})
    assert_rules(cli, "type-mismatch")


def test_lint_counts_the_files_that_it_does_not_open(glue, cli, bucket):
    for number in range(1003):
        write(bucket / f"f{number}", ONE_ID)
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"})
    assert cli("lint", "lake").stdout.endswith(
        "Tables: 1. Files opened: 1000 of 1003 seen, 0 read only in part. Findings: 0.\n"
    )


@pytest.mark.parametrize(
    ("serde", "content", "own", "rules"),
    [
        (PARQUET_SERDE, parquet_bytes({"b": [1.5], "a": [1]}), {"b": "double", "a": "int"}, []),
        (PARQUET_SERDE, parquet_bytes({"a": [1]}), {"a": "bigint"}, ["partition-schema-mismatch"]),
        (PARQUET_SERDE, parquet_bytes({"a": ["1"]}), {"a": "string"}, ["partition-text-as-number"]),
        (PARQUET_SERDE, parquet_bytes({"a": [1], "b": ["x"]}), {"a": "int"}, ["type-mismatch"]),
        (JSON_SERDE, '{"a": 1, "b": 1.5}\n', {"b": "double", "a": "int"}, ["partition-schema-mismatch"]),
        (CSV_SERDE, "1\x011.5\n", {"x": "int", "y": "double"}, []),
        (CSV_SERDE, "1\x011.5\x012.5\n", {"a": "int", "x": "double", "b": "double"}, ["partition-column-order"]),
    ],
    ids=["by name", "wider", "text", "lacks one", "json by position", "renamed", "moved"],
)
def test_a_partition_is_read_with_its_own_serde_and_columns(glue, cli, bucket, serde, content, own, rules):
    create_table(glue, bucket, PARQUET_SERDE, {"a": "int", "b": "double"}, PartitionKeys=columns(k="string"))
    write(bucket / "k=a/f", content)
    add_partition(glue, "a", storage(bucket / "k=a", serde, own))
    assert_rules(cli, *rules)


def test_the_sample_has_each_kind_of_partition(glue, cli, bucket):
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"}, PartitionKeys=columns(k="int"))
    for number in range(400):
        write(bucket / f"k={number}/f", ONE_ID)
    assert cli("repair", "lake.t").returncode == 0
    write(bucket / "k=999/f", ONE_ID)
    add_partition(glue, "999", storage(bucket / "k=999", ORC_SERDE, {"id": "bigint"}))
    assert_rules(cli, "serde-mismatch")


def test_a_column_in_the_middle_of_a_csv_is_not_said_to_be_named_twice(glue, cli, bucket):
    write(bucket / "f", "id,tax,gross,net\n1,2,12,10\n")
    settings = {"field.delim": ",", "skip.header.line.count": "1"}
    create_table(glue, bucket, CSV_SERDE, dict.fromkeys(["id", "gross", "net"], "int"), settings)
    assert_rules(cli, "header-order")
    assert "two columns have this name" not in cli("drift", "lake.t", "--files").stdout


@pytest.mark.parametrize("text", ["PAR1,name\n1,x\n", "PAR1,name\n1,PAR1", "ORC,name\n1,ORC\n"])
def test_a_csv_may_start_and_end_with_a_formats_mark(glue, cli, bucket, text):
    write(bucket / "t/f", text)
    create_crawler(glue, f"file://{bucket}/t")
    assert types(crawl(glue)["t"]) == {text.split(",")[0].lower(): "bigint", "name": "string"}
    assert_rules(cli)


def test_drift_of_a_whole_database(glue, cli, bucket):
    assert "has no tables" in cli("drift", "lake").stderr
    glue.create_table(DatabaseName="lake", TableInput={"Name": "v", "TableType": "VIRTUAL_VIEW"})
    assert "There was no file to compare" in cli("drift", "lake", "--files").stderr
    write(bucket / "f", ONE_ID)
    create_table(glue, bucket, PARQUET_SERDE, {"id": "bigint"})
    done = cli("drift", "lake", "--files")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "lake.t: Partitions: 0. Files: 1. Schemas that differ: 0.",
            "lake.v: passed over: It is a view, or stands for another store.",
            "Tables: 2. Passed over: 1. Files: 1. Tables that fail: 0.",
        ],
    )
    create_table(glue, bucket, PARQUET_SERDE, {"id": "date"}, Name="bad")
    reports = json_of(cli, "drift", "lake", "--files", returncode=1)["Tables"]
    assert [(each["TableName"], len(each["Misreadings"])) for each in reports] == [("bad", 1), ("t", 0), ("v", 0)]
    assert cli("drift", "lake", "--require", "id").returncode == 2


def test_an_iceberg_table_whose_metadata_file_is_gone_or_damaged(glue, cli, bucket):
    described = {"Location": f"s3://{bucket.name}/t", "Columns": columns(id="int")}
    glue.create_table(
        DatabaseName="lake",
        TableInput={"Name": "t", "TableType": "EXTERNAL_TABLE", "StorageDescriptor": described},
        OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}},
    )
    report = json_of(cli, "lint", "lake.t")
    assert (report["FilesOpened"], [note["Rule"] for note in report["Notes"]]) == (0, ["files-not-checked"])
    [file] = bucket.rglob("*.metadata.json")
    file.write_text("{")
    assert "cannot be read" in json_of(cli, "lint", "lake.t", returncode=1)["Findings"][0]["Problem"]
    file.unlink()
    [finding] = json_of(cli, "lint", "lake.t", returncode=1)["Findings"]
    assert "is gone" in finding["Problem"] and finding["Examples"][0].endswith(file.name)
