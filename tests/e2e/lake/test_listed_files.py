"""manifest, partitions, drift and lint on tables that PyIceberg and delta-rs write."""

import json
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake
from pyiceberg.types import LongType, StringType

from gluepot import GluepotError
from pyiceberg_glue import table_by_region

ROWS = pa.table({"id": pa.array([1, 2, 3], pa.int32()), "region": ["eu", "eu", "u/s"], "at": [{"x": 0.5}] * 3})


@pytest.fixture
def iceberg(server, account, bucket):
    table = table_by_region(server, account, "lake", ROWS.schema, bucket)
    table.append(ROWS)
    table.overwrite(ROWS)
    table.append(ROWS)
    return table


@pytest.fixture
def delta(cli, bucket):
    for mode in ["append", "overwrite", "append"]:
        write_deltalake(bucket / "t", ROWS, partition_by=["region"], mode=mode)
    create = f"CREATE EXTERNAL TABLE lake.t LOCATION 's3://{bucket.name}/t' TBLPROPERTIES ('table_type' = 'DELTA')"
    assert cli("sql", "-e", f"CREATE DATABASE lake; {create}").returncode == 0
    return DeltaTable(bucket / "t")


@pytest.fixture(params=["iceberg", "delta"])
def files(request):
    """The live data files of lake.t, as its writer has them."""
    table = request.getfixturevalue(request.param)
    if request.param == "delta":
        return sorted(table.file_uris())
    return sorted(task.file.file_path.removeprefix("file://") for task in table.scan().plan_files())


def report(cli, *arguments):
    return json.loads(cli(*arguments, "lake.t", "--format", "json").stdout)


def examples(cli):
    return {each["Rule"]: each["Examples"] for each in report(cli, "lint")["Findings"]}


def commit(bucket, *actions):
    log = bucket / "t/_delta_log"
    (log / f"{len(list(log.glob('*.json'))):020}.json").write_text("\n".join(map(json.dumps, actions)))


def last_action(bucket, kind):
    lines = "\n".join(file.read_text() for file in sorted(bucket.glob("t/_delta_log/*.json"))).split("\n")
    return [action[kind] for action in map(json.loads, filter(None, lines)) if kind in action][-1]


def test_a_manifest_has_only_live_files(cli, files):
    assert [file["Path"] for file in report(cli, "manifest")["Files"]] == files
    narrowed = report(cli, "manifest", "--where", "id > 2")["Files"]
    assert [file["Values"] for file in narrowed] == [["u/s"], ["u/s"]]


def test_partitions_have_files_and_rows(cli, files):
    rows = [line.split()[:3] for line in cli("partitions", "lake.t").stdout.splitlines()]
    assert rows[1:] == [["eu", "2", "4"], ["u/s", "2", "2"]]
    first = report(cli, "partitions", "--limit", "1")
    assert (first["Keys"], [partition["Values"] for partition in first["Partitions"]]) == (["region"], [["eu"]])
    assert report(cli, "partitions", "--count", "--where", "region = 'eu'") == {"Count": 1}
    assert "In the condition: Column 'absent'" in cli("partitions", "lake.t", "--where", "absent = 1").stderr


@pytest.mark.parametrize(
    ("where", "hint"),
    [("where id = 1", "At character 1: leave out WHERE"), ("region = 'é'\nAND absent = 1", "At character 18")],
)
def test_a_mistake_in_the_condition_has_its_place(cli, iceberg, where, hint):
    assert hint in cli("partitions", "lake.t", "--where", where).stderr


def test_whole_numbers_are_listed_in_their_own_order(cli, iceberg):
    with iceberg.update_spec() as spec:
        spec.remove_field("region").add_identity("id")
    iceberg.overwrite(ROWS.set_column(0, "id", pa.array([10, 2, -1], pa.int32())))
    listing = report(cli, "partitions")
    assert (listing["Keys"], [each["Values"] for each in listing["Partitions"]]) == (["id"], [["-1"], ["2"], ["10"]])


def test_lint_counts_only_data_files(catalog, files):
    linted = catalog.call("LintTable", DatabaseName="lake", TableName="t")
    assert (linted["FilesSeen"], linted["FilesOpened"]) == (len(files), 0)


def test_pages_hold_everything_once(catalog, files):
    def pages(operation, **request):
        request |= {"DatabaseName": "lake", "TableName": "t", "MaxResults": 1}
        replies = [catalog.call(operation, **request)]
        while "NextToken" in replies[-1]:
            replies.append(catalog.call(operation, **request, NextToken=replies[-1]["NextToken"]))
        return replies

    assert sorted(page["Files"][0]["Path"] for page in pages("ListDataFiles")) == files
    assert [page["Partitions"][0]["Values"] for page in pages("ListFilePartitions")] == [["eu"], ["u/s"]]
    assert [page["Files"] for page in pages("FindDrift", Files=True)] == [1] * 4


def test_a_commit_between_pages_fails_the_listing(catalog, iceberg):
    request = {"DatabaseName": "lake", "TableName": "t", "MaxResults": 1}
    token = catalog.call("ListDataFiles", **request)["NextToken"]
    iceberg.append(ROWS)
    with pytest.raises(GluepotError, match="the table has changed"):
        catalog.call("ListDataFiles", **request, NextToken=token)


def test_files_that_are_gone_or_resized(cli, files):
    assert [cli(*command, "lake.t").returncode for command in (["lint"], ["drift", "--files"])] == [0, 0]
    Path(files[0]).unlink()
    Path(files[1]).write_text("short")
    found = examples(cli)
    assert sorted(found) == ["listed-file-gone", "listed-file-size"]
    assert found["listed-file-gone"][0].endswith(Path(files[0]).name)
    assert "it is gone" in cli("manifest", "lake.t").stderr
    assert len(report(cli, "drift", "--files")["Unreadable"]) == 2


def test_glue_columns_that_differ(cli, glue, files):
    table = glue.get_table(DatabaseName="lake", Name="t")["Table"]
    columns = {column["Name"]: column for column in table["StorageDescriptor"]["Columns"]}
    columns["id"]["Type"] = "string"
    columns["at"]["Name"] = "on"
    kept = ["Name", "TableType", "Parameters", "StorageDescriptor", "PartitionKeys"]
    glue.update_table(DatabaseName="lake", TableInput={name: table[name] for name in kept if name in table})
    found = sorted(examples(cli)["listed-columns-differ"])
    assert found == ["at is not in Glue", "id is int, but string in Glue", "on is only in Glue"]


def test_drift_follows_field_ids(cli, iceberg):
    with iceberg.update_schema() as schema:
        schema.update_column("id", LongType())
        schema.rename_column("at.x", "y")
    with iceberg.update_schema() as schema:
        schema.rename_column("id", "number")
    with iceberg.update_schema() as schema:
        schema.add_column("id", StringType())
    drift = report(cli, "drift", "--files", "--where", "region = 'eu'", "--require", "id,number")
    changes = [(change["Verdict"], change["Column"]) for change in drift["Schemas"][0]["Changes"]]
    assert (drift["Files"], drift["Misreadings"], changes) == (2, [], [("FAIL", "id"), ("ALLOWED", "number")])
    assert examples(cli) == {}


def test_drift_follows_physical_names_and_finds_a_wrong_type(cli, bucket, delta):
    metadata = last_action(bucket, "metaData")
    schema = json.loads(metadata["schemaString"])
    for field in [*schema["fields"], *schema["fields"][2]["type"]["fields"]]:
        field["metadata"] = {"delta.columnMapping.physicalName": field["name"]}
    schema["fields"][0]["name"] = "number"
    mapped = {"schemaString": json.dumps(schema), "configuration": {"delta.columnMapping.mode": "name"}}
    commit(bucket, {"metaData": metadata | mapped})
    assert report(cli, "drift", "--files", "--require", "number,region")["Schemas"] == []

    for name, rows in {"text": {"id": ["1"]}, "other": {"number": [1]}}.items():
        pq.write_table(pa.table(rows), bucket / "t" / name)
        commit(bucket, {"add": {"path": name, "size": (bucket / "t" / name).stat().st_size}})
    found = {each["Rule"]: each["Problem"] for each in report(cli, "drift", "--files")["Misreadings"]}
    assert sorted(found) == ["no-name-matches", "type-mismatch"]
    assert found["type-mismatch"] == "number is string in the file, but int in the table."


@pytest.mark.parametrize("storage", ["i", "p"])
def test_a_deletion_vector_stops_a_manifest_and_not_lint(cli, bucket, delta, storage):
    (bucket / "t/vectors.bin").write_bytes(bytes(100))
    place = f"s3://{bucket.name}/t/vectors.bin" if storage == "p" else "00000"
    vector = {"storageType": storage, "pathOrInlineDv": place, "sizeInBytes": 4, "cardinality": 1}
    add = last_action(bucket, "add")
    commit(bucket, {"remove": {"path": add["path"]}}, {"add": add | {"deletionVector": vector}})
    assert "has a deletion vector" in cli("manifest", "lake.t").stderr
    assert examples(cli) == {}
    (bucket / "t/vectors.bin").unlink()
    assert list(examples(cli)) == (["listed-file-gone"] if storage == "p" else [])


def test_many_small_files_are_a_note(cli, bucket, delta):
    for number in range(99):
        (bucket / f"t/{number}").write_text("x")
    commit(bucket, *({"add": {"path": str(number), "size": 1}} for number in range(99)))
    notes = {note["Rule"]: note["Problem"] for note in report(cli, "lint")["Notes"]}
    assert re.search(r"\b100 files", notes["listed-small-files"])


def test_a_gap_in_the_log_fails_each_command(cli, bucket, delta):
    (bucket / f"t/_delta_log/{1:020}.json").unlink()
    for command in ["lint"], ["manifest"], ["partitions"], ["drift", "--files"]:
        done = cli(*command, "lake.t")
        assert done.returncode == 1 and "_delta_log" in done.stdout + done.stderr, command
