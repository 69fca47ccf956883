"""gluepot drift."""

import pyarrow as pa
import pytest

from lakes import (
    PARQUET_SERDE,
    columns,
    crawl,
    create_crawler,
    file_in_each_format,
    formats_of,
    json_of,
    projection,
    write,
    write_parquet,
)
from repairs import TABLE, repair

COLUMNS = {"id": "bigint", "qty": "int", "note": "varchar(10)"}
SOUND = {"id": pa.array([1], pa.int64()), "qty": pa.array([1], pa.int32()), "note": ["x"]}


def table_input(bucket, types, **more):
    descriptor = {"Location": f"s3://{bucket.name}/", "Columns": columns(**types)} | formats_of(PARQUET_SERDE)
    return {"Name": "t", "PartitionKeys": columns(k="string"), "StorageDescriptor": descriptor} | more


@pytest.fixture(autouse=True)
def _table(glue, bucket):
    glue.create_database(DatabaseInput={"Name": "lake"})
    glue.create_table(DatabaseName="lake", TableInput=table_input(bucket, COLUMNS))


def add_partition(glue, value, types):
    descriptor = {"Columns": columns(**types)} | formats_of(PARQUET_SERDE)
    glue.create_partition(**TABLE, PartitionInput={"Values": [value], "StorageDescriptor": descriptor})


def verdicts(report):
    changes = (change for schema in report["Schemas"] for change in schema["Changes"])
    return [(change["Verdict"], change.get("Column")) for change in changes]


@pytest.mark.parametrize(
    ("types", "expected", "returncode"),
    [
        (COLUMNS, [], 0),
        ({}, [], 0),
        ({"ID": "BIGINT", "qty": "integer", "note": "varchar( 10 )"}, [], 0),
        (dict(reversed(COLUMNS.items())), [("ALLOWED", None)], 0),
        (COLUMNS | {"new": "int"}, [("UPDATE_TABLE", "new")], 0),
        ({"id": "bigint", "qty": "int"}, [("ALLOWED", "note")], 0),
        ({"qty": "int", "note": "varchar(10)"}, [("FAIL", "id")], 1),
        (COLUMNS | {"qty": "bigint", "note": "string"}, [("NEEDS_CAST", "qty"), ("NEEDS_CAST", "note")], 1),
        (COLUMNS | {"note": "string"}, [("NEEDS_CAST", "note")], 0),
        (COLUMNS | {"id": "int"}, [("QUARANTINE", "id")], 1),
        (COLUMNS | {"qty": "bigint", "note": "date"}, [("QUARANTINE", "note"), ("NEEDS_CAST", "qty")], 1),
    ],
)
def test_verdicts_on_a_partition(glue, cli, types, expected, returncode):
    add_partition(glue, "a", types)
    assert verdicts(json_of(cli, "drift", "lake.t", "--require", "ID, k", returncode=returncode)) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("decimal(10,2)", "decimal(12,3)", [("NEEDS_CAST", "c")]),
        ("decimal(10,2)", "decimal(10,3)", [("QUARANTINE", "c")]),
        ("float", "double", [("NEEDS_CAST", "c")]),
        ("bigint", "double", [("QUARANTINE", "c")]),
        ("array<struct<a:int>>", "array<struct<a:bigint>>", [("NEEDS_CAST", "c.element.a")]),
        ("struct<a:int,b:int>", "struct<a:int,n:int>", [("UPDATE_TABLE", "c.n"), ("ALLOWED", "c.b")]),
        ("map<string,int>", "array<int>", [("QUARANTINE", "c")]),
    ],
)
def test_verdicts_between_versions(glue, cli, bucket, before, after, expected):
    for type_ in (before, after):
        glue.update_table(DatabaseName="lake", TableInput=table_input(bucket, {"c": type_}))
    returncode = int(expected[0][0] == "QUARANTINE")
    assert verdicts(json_of(cli, "drift", "lake.t", "--versions", "1", "2", returncode=returncode)) == expected


def test_versions_show_changed_keys_and_must_exist(glue, cli, bucket):
    glue.update_table(DatabaseName="lake", TableInput=table_input(bucket, COLUMNS, PartitionKeys=columns(k="int")))
    assert "partition keys changed from (k string) to (k int)" in cli("drift", "--versions", "0", "1", "lake.t").stdout
    assert "same columns and keys" in cli("drift", "lake.t", "--versions", "1", "1").stdout
    assert "Version not found" in cli("drift", "lake.t", "--versions", "0", "7").stderr
    assert cli("drift", "lake.t", "--versions", "0").returncode == 2


def test_files_are_grouped_by_schema_and_named(glue, cli, catalog, bucket):
    glue.update_table(DatabaseName="lake", TableInput=table_input(bucket, COLUMNS | {"note": "string"}))
    write_parquet(bucket / "k=a/sound", SOUND | {"k": ["a"]})
    for path in ["k=a/wide", "k=b/wide"]:
        write_parquet(bucket / path, SOUND | {"qty": [1]})
    write_parquet(bucket / "k=b/without-id", {name: SOUND[name] for name in ("qty", "note")})
    repair(cli)
    assert json_of(cli, "drift", "lake.t")["Schemas"] == []
    done = cli("drift", "lake.t", "--files", "--require", "id")
    assert done.returncode == 1
    assert done.stdout.replace(f"s3://{bucket.name}/", "").splitlines() == [
        "2 files:",
        "  k=a/wide",
        "  k=b/wide",
        "  -> allowed  qty: bigint is read as int",
        "1 file:",
        "  k=b/without-id",
        "  -> FAIL  id: required column missing",
        "Partitions: 2. Files: 4. Schemas that differ: 2.",
    ]
    pages = [catalog.call("FindDrift", **TABLE, Files=True, MaxResults=1)]
    while "NextToken" in pages[-1]:
        pages.append(catalog.call("FindDrift", **TABLE, Files=True, MaxResults=1, NextToken=pages[-1]["NextToken"]))
    assert [sum(page[count] for page in pages) for count in ("Partitions", "Files")] == [2, 4]


def test_the_files_of_a_projected_table_are_those_of_its_projection(glue, cli, bucket):
    properties = projection(k={"type": "enum", "values": "a"})
    glue.update_table(DatabaseName="lake", TableInput=table_input(bucket, COLUMNS, Parameters=properties))
    write_parquet(bucket / "k=a/f", SOUND | {"new": [1.5]})
    assert "new: nullable column added, of type double" in cli("drift", "lake.t", "--files").stdout
    add_partition(glue, "registered", COLUMNS | {"id": "date"})
    assert ("QUARANTINE", "id") in verdicts(json_of(cli, "drift", "lake.t", "--files", returncode=1))


def test_comparing_nothing_is_no_pass(cli, bucket):
    write_parquet(bucket / "k=unregistered/f", SOUND)
    for flags, nothing in [([], "partition"), (["--files"], "file")]:
        done = cli("drift", "lake.t", *flags)
        assert done.returncode == 1
        assert f"There was no {nothing} to compare" in done.stderr


def test_an_unreadable_file_is_named_and_the_rest_are_compared(cli, bucket):
    write_parquet(bucket / "k=a/whole", SOUND)
    whole = (bucket / "k=a/whole").read_bytes()
    (bucket / "k=a/cut").write_bytes(whole[:-9])
    (bucket / "k=a/damaged").write_bytes(whole[:4] + b"\xff" * (len(whole) - 12) + whole[-8:])
    (bucket / "k=a/text").write_text("id,qty,note\n1,1,x\n")
    repair(cli)
    report = json_of(cli, "drift", "lake.t", "--files", returncode=1)
    causes = {"cut": "cut off", "damaged": "its Parquet footer is damaged", "text": "It is plain text"}
    for misreading, (name, cause) in zip(report["Misreadings"], causes.items(), strict=True):
        assert misreading["Member"] == f"s3://{bucket.name}/k=a/{name}"
        assert cause in misreading["Problem"]
    assert report["Files"] == 4


def test_a_misspelt_required_column_is_refused(cli):
    done = cli("drift", "lake.t", "--require", "idd")
    assert done.returncode == 1
    assert "'idd' is not a column of the table" in done.stderr


@pytest.mark.parametrize("name", ["csv", "json", "avro", "orc"])
def test_a_crawled_table_of_each_format_has_no_drift_until_a_stray_file_comes(glue, cli, bucket, name):
    files = file_in_each_format()
    write(bucket / "u/k=1/f", files[name])
    create_crawler(glue, f"s3://{bucket.name}/u")
    crawl(glue)
    assert json_of(cli, "drift", "lake.u", "--files")["Schemas"] == []
    assert cli("lint", "lake.u").returncode == 0
    write(bucket / "u/k=1/stray", files["parquet"])
    [stray] = json_of(cli, "drift", "lake.u", "--files", returncode=1)["Misreadings"]
    assert stray["Member"].endswith("k=1/stray") and stray["Problem"].startswith("It is Parquet")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("id,name\n1,x", "id,name\n,2", []),
        ("id,name\n1,x", "id,name,new\n1,x,1", [("UPDATE_TABLE", "new")]),
        ('{"id": 1.5, "s": {"a": "x"}}', '{"s": {"a": 1}, "id": 1}', [("ALLOWED", None)]),
        ('{"id": 1}', '{"id": 2, "new": "x"}', [("UPDATE_TABLE", "new")]),
    ],
)
def test_text_drifts_where_its_values_do_not_fit(glue, cli, bucket, first, second, expected):
    write(bucket / "u/first", first)
    create_crawler(glue, f"s3://{bucket.name}/u")
    crawl(glue)
    write(bucket / "u/second", second)
    fails = any(verdict == "QUARANTINE" for verdict, _ in expected)
    assert verdicts(json_of(cli, "drift", "lake.u", "--files", returncode=int(fails))) == expected
