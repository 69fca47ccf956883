"""Callers that overlap. The server syncs to disk, which keeps each write open for longer."""

import itertools

import pytest

from plain_client import PlainClient, Refused, assert_consistent
from racing import RACERS, meanwhile, race
from shapes import TABLE, columns

KEYS = columns("owner:string", "n:int")
INDEX = {"IndexName": "by_n", "Keys": ["n"]}
LARGE = [["lasting", str(n)] for n in range(25_000)]  # Its index is backfilled in the background.


@pytest.fixture
def server(checked_server):
    return checked_server


@pytest.fixture
def glue(server):
    glue = PlainClient(server)
    create_table(glue)
    return glue


def create_table(glue, **members):
    glue.unless("AlreadyExistsException", "CreateDatabase", DatabaseInput={"Name": "db"})
    glue("CreateTable", DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": KEYS}, **members)


def database(name, racer):
    return {"DatabaseInput": {"Name": name, "Description": racer}}


def table(name, racer):
    return {"DatabaseName": "db", "TableInput": {"Name": name, "Description": racer}}


def function(name, racer):
    return {"DatabaseName": "db", "FunctionInput": {"FunctionName": name, "ClassName": racer}}


def partition(name, racer):
    return TABLE | {"PartitionInput": {"Values": [name, "1"], "Parameters": {"by": racer}}}


@pytest.mark.parametrize(
    ("kind", "create", "find", "author"),
    [
        ("Database", database, lambda name: {"Name": name}, lambda found: found["Description"]),
        ("Table", table, lambda name: {"DatabaseName": "db", "Name": name}, lambda found: found["Description"]),
        (
            "UserDefinedFunction",
            function,
            lambda name: {"DatabaseName": "db", "FunctionName": name},
            lambda found: found["ClassName"],
        ),
        (
            "Partition",
            partition,
            lambda name: TABLE | {"PartitionValues": [name, "1"]},
            lambda found: found["Parameters"]["by"],
        ),
    ],
    ids=["database", "table", "function", "partition"],
)
def test_of_racing_creates_exactly_one_wins(server, glue, kind, create, find, author):
    for name in map(str, range(20)):

        def run(client, racer, name=name):
            return client.unless("AlreadyExistsException", f"Create{kind}", **create(name, racer))

        winners = [str(racer) for racer, reply in enumerate(race(server, run)) if reply is not None]
        assert winners == [author(glue(f"Get{kind}", **find(name))[kind])]


def test_racing_first_calls_make_one_catalog(server):
    race(server, lambda client, racer: client("CreateDatabase", DatabaseInput={"Name": racer}))
    assert len(PlainClient(server)("GetDatabases")["DatabaseList"]) == RACERS


def test_racing_updates_with_a_version_lose_nothing(server, glue):
    def add_parameters(client, racer):
        conflicts = 0
        for number in range(15):
            while True:
                read = client("GetTable", DatabaseName="db", Name="t")["Table"]
                changed = {"Name": "t", "Parameters": read.get("Parameters", {}) | {f"{racer}/{number}": ""}}
                request = {"DatabaseName": "db", "TableInput": changed, "VersionId": read["VersionId"]}
                if client.unless("ConcurrentModificationException", "UpdateTable", **request) is not None:
                    break
                conflicts += 1
        return conflicts

    assert sum(race(server, add_parameters)) > 0
    versions = glue("GetTableVersions", **TABLE)["TableVersions"]
    found = [(int(version["VersionId"]), len(version["Table"].get("Parameters", {}))) for version in versions]
    assert found == [(count, count) for count in range(RACERS * 15, -1, -1)]


def add_batch(client, count):
    inputs = [{"Values": [f"batch{count}", str(n)]} for n in range(100)]
    client.unless("EntityNotFoundException", "BatchCreatePartition", **TABLE, PartitionInputList=inputs)


def add_version(client, _):
    request = {"DatabaseName": "db", "TableInput": {"Name": "t", "PartitionKeys": KEYS}}
    client.unless("EntityNotFoundException", "UpdateTable", **request)


def add_statistics(client, _):
    data = {"Type": "LONG", "LongColumnStatisticsData": {"NumberOfNulls": 0, "NumberOfDistinctValues": 1}}
    column = {"ColumnName": "c", "ColumnType": "int", "AnalyzedTime": 1, "StatisticsData": data}
    client.unless("EntityNotFoundException", "UpdateColumnStatisticsForTable", **TABLE, ColumnStatisticsList=[column])


def add_sibling(client, count):
    client.unless("EntityNotFoundException", "CreateTable", **table(f"sibling{count}", ""))


@pytest.mark.parametrize(
    ("operation", "members"),
    [
        ("DeleteTable", {"DatabaseName": "db", "Name": "t"}),
        ("BatchDeleteTable", {"DatabaseName": "db", "TablesToDelete": ["t"]}),
        ("DeleteDatabase", {"Name": "db"}),
    ],
)
def test_a_drop_during_writes_leaves_no_orphan(server, glue, operation, members):
    with meanwhile(server, add_batch, add_version, add_statistics, add_sibling) as let_them_run:
        for _ in range(20):
            let_them_run()
            glue(operation, **members)
            assert glue.unless("EntityNotFoundException", "GetPartitions", **TABLE) is None
            create_table(glue, PartitionIndexes=[INDEX])
    assert_consistent(server)


def test_a_drop_during_a_backfill_leaves_no_orphan(server, glue):
    for _ in range(10):
        glue.fill(TABLE, LARGE)
        with meanwhile(server, add_batch):
            glue("CreatePartitionIndex", **TABLE, PartitionIndex=INDEX)
            # Glue does not drop a table while its index is being made, but does drop its database.
            if (
                during := glue.unless("ConcurrentModificationException", "DeleteTable", DatabaseName="db", Name="t")
                is None
            ):
                during = glue.index_status(TABLE) == "CREATING"
            glue("DeleteDatabase", Name="db")
        create_table(glue)
        assert glue.index_status(TABLE) is None
        assert_consistent(server)
        if during:
            return
    pytest.fail("no drop came during a backfill")


def churn(client, count):
    """Adds partitions all over both orders, and deletes those of the step before."""

    def keys(step):
        return [{"Values": [owner, str(n * 997 + step % 997)]} for owner in ("a", "z") for n in range(12)]

    client("BatchCreatePartition", **TABLE, PartitionInputList=keys(count))
    if count > 0:
        client("BatchDeletePartition", **TABLE, PartitionsToDelete=keys(count - 1))


def assert_each_lasting_partition_once(rows):
    assert sorted(row for row in rows if row[0] == "lasting") == sorted(LARGE)


def rewrite(client, count):
    values = LARGE[count * 7919 % len(LARGE)]
    client("UpdatePartition", **TABLE, PartitionValueList=values, PartitionInput={"Values": values})


@pytest.mark.parametrize("indexed", [False, True])
def test_paging_while_others_write_returns_each_lasting_partition_once(server, glue, indexed):
    glue.fill(TABLE, LARGE)
    if indexed:
        glue("CreatePartitionIndex", **TABLE, PartitionIndex=INDEX)
        assert glue.settled_index_status(TABLE) == "ACTIVE"
    rows = []
    with meanwhile(server, churn, rewrite) as let_them_run:
        for page in glue.pages(**TABLE, Expression="n >= 0", MaxResults=500):
            rows += [row["Values"] for row in page]
            let_them_run()
    assert_each_lasting_partition_once(rows)


def test_paging_goes_on_when_an_index_appears_and_is_refused_when_its_own_goes(server, glue):
    glue.fill(TABLE, LARGE)

    def listing(change):
        pages = glue.pages(**TABLE, Expression="n >= 0", MaxResults=500)
        rows = next(pages)
        change()
        rows += itertools.chain(*itertools.islice(pages, 20))
        glue.settled_index_status(TABLE)
        return [row["Values"] for row in itertools.chain(rows, *pages)]

    def create():
        glue("CreatePartitionIndex", **TABLE, PartitionIndex=INDEX)

    def replace():
        glue("DeletePartitionIndex", **TABLE, IndexName="by_n")
        assert glue.settled_index_status(TABLE) is None
        create()
        assert glue.settled_index_status(TABLE) == "ACTIVE"

    with meanwhile(server, churn):
        assert_each_lasting_partition_once(listing(create))
        with pytest.raises(Refused) as refusal:
            listing(replace)
    assert refusal.value.code == "InvalidInputException"
    assert "has been deleted" in refusal.value.hint
