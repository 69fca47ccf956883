"""The request log."""

import json
import time

import grpc
import pytest

from checks import refused
from gluepot import GluepotError
from raw_http import Connection, call, signed
from shapes import TABLE, add_partitions, create_table


def test_a_full_scan_is_told_from_an_indexed_read(glue, catalog):
    create_table(glue, "a:string", "b:int", indexes={"by_b": ["b"]})
    add_partitions(glue, [[a, b] for a in "xyz" for b in "12"])
    catalog.clear_calls()
    glue.get_partitions(**TABLE, Expression="b = 1")
    assert catalog.full_scans() == []
    glue.get_partitions(DatabaseName="DB", TableName="T", Expression="a = 'x'")
    indexed, scan = catalog.calls()
    assert (indexed.access, indexed.index_name, indexed.examined, indexed.returned) == ("INDEX", "by_b", 3, 3)
    assert (scan.database_name, scan.table_name, scan.expression, scan.outcome) == ("db", "t", "a = 'x'", "OK")
    assert catalog.full_scans() == [scan]
    assert abs(scan.time - time.time()) < 600


def test_each_call_names_its_subject(glue, catalog):
    create_table(glue)
    glue.update_table(DatabaseName="db", TableInput={"Name": "t"})
    glue.delete_table(DatabaseName="db", Name="t")
    glue.delete_database(Name="db")
    assert [(entry.operation, entry.database_name, entry.table_name) for entry in catalog.calls()] == [
        ("GetDatabases", "", ""),
        ("CreateDatabase", "db", ""),
        ("CreateTable", "db", "t"),
        ("UpdateTable", "db", "t"),
        ("DeleteTable", "db", "t"),
        ("DeleteDatabase", "db", ""),
    ]


def test_refusals_are_there_with_their_hints(server, glue, catalog, account):
    with refused("EntityNotFoundException") as refusal:
        glue.get_database(Name="nope")
    with Connection(server) as connection:
        connection.ask(call("AWSGlue.GetTable", b"{", signed(account)))
        connection.ask(call("AWSGlue.StartJobRun", {}, signed(account)))
    missing, *others = catalog.calls()
    assert (missing.outcome, missing.message, missing.hint) == (
        "EntityNotFoundException",
        refusal.message,
        refusal.hint,
    )
    assert [(entry.operation, entry.outcome) for entry in others] == [
        ("GetTable", "SerializationException"),
        ("StartJobRun", "NotImplemented"),
    ]


@pytest.mark.parametrize(("values", "failed"), [("ab", 2), ("xay", 1)], ids=["all", "some"])
def test_a_batch_is_ok_only_if_no_item_failed(glue, catalog, cli, values, failed):
    create_table(glue, "k:string")
    add_partitions(glue, [["a"], ["b"]])
    glue.batch_create_partition(**TABLE, PartitionInputList=[{"Values": [value]} for value in values])
    whole, spoiled = catalog.calls()[-2:]
    assert (whole.outcome, whole.message, spoiled.outcome) == ("OK", "", "AlreadyExistsException")
    assert spoiled.message == f"{failed} of {len(values)} items failed. The first: Partition already exists."
    line = cli("log", "--last=1").stdout.splitlines()[1]
    assert (line.split()[3], spoiled.message in line) == (spoiled.outcome, True)


def test_every_operation_with_item_errors_counts_them(glue, catalog):
    create_table(glue, "k:string")
    add_partitions(glue, [["a"]])
    catalog.clear_calls()
    lacking_data = {"ColumnName": "c", "ColumnType": "int", "AnalyzedTime": 1, "StatisticsData": {"Type": "LONG"}}
    entry = {"PartitionValueList": ["x"], "PartitionInput": {"Values": ["x"]}}
    glue.batch_create_partition(**TABLE, PartitionInputList=[{"Values": ["a"]}] * 2)
    glue.batch_update_partition(**TABLE, Entries=[entry] * 2)
    glue.batch_delete_partition(**TABLE, PartitionsToDelete=[{"Values": ["x"]}] * 2)
    glue.batch_delete_table(DatabaseName="db", TablesToDelete=["x", "y"])
    glue.batch_delete_table_version(**TABLE, VersionIds=["8", "9"])
    glue.get_column_statistics_for_table(**TABLE, ColumnNames=["x", "y"])
    glue.get_column_statistics_for_partition(**TABLE, PartitionValues=["a"], ColumnNames=["x", "y"])
    glue.update_column_statistics_for_table(**TABLE, ColumnStatisticsList=[lacking_data] * 2)
    glue.update_column_statistics_for_partition(**TABLE, PartitionValues=["a"], ColumnStatisticsList=[lacking_data] * 2)
    calls = catalog.calls()
    assert [entry.message.partition(".")[0] for entry in calls] == ["2 of 2 items failed"] * 9
    assert [entry.outcome for entry in calls] == [
        "AlreadyExistsException",
        *["EntityNotFoundException"] * 6,
        *["InvalidInputException"] * 2,
    ]


def test_observers_admin_calls_and_other_catalogs_stay_out(server, catalog, account):
    server.client(account, "eu-west-1").get_databases()
    catalog.snapshots()
    with Connection(server) as connection:
        assert (
            connection.ask(call("AWSGlue.GetDatabases", {}, signed(account), "x-gluepot-observer: true")).status == 200
        )
    with grpc.insecure_channel(server.endpoint) as channel:
        get_databases = channel.unary_unary("/gluepot.v1.Glue/GetDatabases")
        get_databases(b"", metadata=[("gluepot-account", account), ("gluepot-observer", "true")])
        assert catalog.calls() == []
        get_databases(b"", metadata=[("gluepot-account", account)])
    assert len(catalog.calls()) == 1


def test_a_full_log_fits_a_reply_and_owns_up_to_its_gaps(server, catalog, account):
    with Connection(server) as connection:
        for _ in range(100):
            connection.ask(call("AWSGlue.GetPartitions", TABLE | {"Expression": "\x01é" * 9000}, signed(account)))
        reply = connection.ask(call("Gluepot.GetRequestLog", {}, signed(account)))
    assert int(reply.headers["Content-Length"]) < 4 << 20
    assert reply.body["Dropped"] > 0
    assert [entry["Sequence"] for entry in reply.body["Calls"]] == list(range(reply.body["Dropped"] + 1, 101))
    with pytest.raises(GluepotError, match="has dropped"):
        catalog.calls()
    catalog.clear_calls()
    assert catalog.calls() == []


def test_the_command(cli, glue):
    create_table(glue, "k:string")
    glue.get_partitions(**TABLE, Expression="k =\n'a'")
    with refused("ValidationException"):
        glue.get_database(Name="\x1b[2J")
    _, scan, refusal = cli("log", "--last=2").stdout.splitlines()
    assert scan.split()[1:4] == ["GetPartitions", "db.t", "OK"]
    assert scan.endswith(r"where k =\n'a': TABLE_ORDER, examined 0, returned 0; Glue would scan")
    assert "\x1b" not in refusal
    assert cli("log", "--last=0").returncode == 2
    assert cli("log", "--clear").returncode == 0
    glue.get_databases()
    assert [entry["Sequence"] for entry in json.loads(cli("log", "--format=json").stdout)["Calls"]] == [6]
