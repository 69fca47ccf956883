"""Resets, snapshots, imports and exports that overlap other calls. The command would send these over gRPC."""

import json

import pytest

from plain_client import PlainClient, Refused
from racing import RACERS, meanwhile, race
from shapes import TABLE, columns

BATCH = 20


@pytest.fixture
def server(checked_server):
    return checked_server


@pytest.fixture
def glue(server):
    glue = PlainClient(server)
    create_table(glue)
    return glue


def create_table(glue):
    glue("CreateDatabase", DatabaseInput={"Name": "db"})
    table = {"Name": "t", "PartitionKeys": columns("batch:string", "n:int")}
    glue("CreateTable", DatabaseName="db", TableInput=table, PartitionIndexes=[{"IndexName": "by_n", "Keys": ["n"]}])


def batch(name):
    return [[str(name), str(n)] for n in range(BATCH)]


def whole_batches(rows):
    """Their names. No batch may be there in part."""
    names = {name for name, _ in rows}
    assert sorted(rows) == sorted(row for name in names for row in batch(name))
    return names


def stored_batches(glue):
    return whole_batches([row["Values"] for page in glue.pages(**TABLE) for row in page])


class Writer:
    """A step for `meanwhile` that adds the batches 0, 1, 2 and so on."""

    def __init__(self):
        self.acknowledged = []

    def __call__(self, client, count):
        inputs = [{"Values": row} for row in batch(count)]
        reply = client.unless("EntityNotFoundException", "BatchCreatePartition", **TABLE, PartitionInputList=inputs)
        if reply is not None:
            self.acknowledged.append(str(count))


def assert_one_moment(names, writer, at_least):
    assert len(names) >= at_least
    assert names == set(writer.acknowledged[: len(names)])


def export(client):
    text, token = "", {}
    while True:
        page = client.admin("ExportCatalog", **token)
        text += page["Text"]
        if not page.get("NextToken"):
            return [json.loads(line) for line in text.splitlines()]
        token = {"NextToken": page["NextToken"]}


def stage(client, records):
    placed = [{"Place": str(place), "Json": json.dumps(record)} for place, record in enumerate(records)]
    return client.admin("StageImport", Records=placed)["ImportId"]


def test_a_reset_during_writes_leaves_nothing_of_before(server, glue):
    writer = Writer()
    with meanwhile(server, writer, lambda client, _: export(client)) as let_them_run:
        for turn in range(10):
            let_them_run()
            before = set(writer.acknowledged)
            glue.admin("ResetCatalog", AllCatalogs=turn % 2 == 1)
            assert glue("GetDatabases")["DatabaseList"] == []
            create_table(glue)
            assert not stored_batches(glue) & before
    assert writer.acknowledged


def test_snapshots_and_exports_during_writes_are_each_of_one_moment(server, glue):
    writer = Writer()

    def save_and_export(client, racer):
        before = len(writer.acknowledged)
        client.admin("SaveSnapshot", Name=racer)
        return before, [record["Partition"]["Values"] for record in export(client) if "Partition" in record]

    with meanwhile(server, writer) as let_them_run:
        let_them_run()
        results = race(server, save_and_export)
    for racer, (before, exported) in enumerate(results):
        assert_one_moment(whole_batches(exported), writer, at_least=before)
        glue.admin("RestoreSnapshot", Name=str(racer))
        assert_one_moment(stored_batches(glue), writer, at_least=before)


def test_a_restore_during_writes_undoes_those_before_it_and_hides_nothing_saved(server, glue):
    glue.fill(TABLE, batch("saved"))
    glue.admin("SaveSnapshot", Name="base")
    writer = Writer()

    def read_saved(client, _):
        assert len(client("GetPartitions", **TABLE, Expression="batch = 'saved'")["Partitions"]) == BATCH

    with meanwhile(server, writer, read_saved) as let_them_run:
        for _ in range(10):
            let_them_run()
            before = set(writer.acknowledged)
            glue.admin("RestoreSnapshot", Name="base")
            assert not stored_batches(glue) & before
    glue.admin("RestoreSnapshot", Name="base")
    assert stored_batches(glue) == {"saved"}


def test_racing_imports_and_writes_lose_nothing(server, glue):
    writer = Writer()

    def import_batch(client, racer):
        client.admin("AbandonImport", ImportId=stage(client, [{"Partition": TABLE | {"Values": ["abandoned", "0"]}}]))
        staged = stage(client, [{"Partition": TABLE | {"Values": row}} for row in batch(f"import{racer}")])
        return client.admin("FinishImport", ImportId=staged)["Added"]

    with meanwhile(server, writer) as let_them_run:
        let_them_run()
        assert race(server, import_batch) == [BATCH] * RACERS
    assert stored_batches(glue) == {*writer.acknowledged, *(f"import{racer}" for racer in range(RACERS))}


def test_of_racing_finishes_of_one_import_exactly_one_wins(server, glue):
    staged = stage(glue, [{"Partition": TABLE | {"Values": row}} for row in batch("once")])

    def finish(client, _):
        try:
            return client.admin("FinishImport", ImportId=staged)["Added"]
        except Refused:
            return 0

    assert sorted(race(server, finish)) == [0] * (RACERS - 1) + [BATCH]
    assert stored_batches(glue) == {"once"}
