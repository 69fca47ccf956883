"""Runs each row of the tables in docs/reference/moto.md on moto alone, and then with the fixture."""

import re

import boto3
import pytest
from moto import mock_aws

from checks import refused
from lakes import columns
from programs import ROOT

PAGE = "docs/reference/moto.md"
TABLE = {"DatabaseName": "db", "TableName": "t"}
KEYS = columns(dt="string", n="int")


def create_table(glue, indexes=(), **members):
    glue.create_table(DatabaseName="db", TableInput={"Name": "new"} | members, PartitionIndexes=indexes)


def update_table(glue, **members):
    glue.update_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": KEYS}, **members)


def partitions(count):
    return [{"Values": [f"day{number}", "1"]} for number in range(count)]


def count(glue, expression):
    return len(glue.get_partitions(**TABLE, Expression=expression)["Partitions"])


def index(name, *keys):
    return {"IndexName": name, "Keys": keys}


def tag(glue, tags):
    glue.tag_resource(ResourceArn="arn:aws:glue:us-east-1:123456789012:database/db", TagsToAdd=tags)


REFUSALS = {
    "A name of over 255 characters": lambda glue: create_table(glue, Name="x" * 256),
    "A partition with more or fewer values than the table has keys": lambda glue: glue.create_partition(
        **TABLE, PartitionInput={"Values": ["x"]}
    ),
    "A partition in a table without `PartitionKeys`": lambda glue: (
        create_table(glue),
        glue.create_partition(DatabaseName="db", TableName="new", PartitionInput={"Values": ["x"]}),
    ),
    "Over 100 partitions in BatchCreatePartition": lambda glue: glue.batch_create_partition(
        **TABLE, PartitionInputList=partitions(101)
    ),
    "Over 25 in BatchDeletePartition": lambda glue: glue.batch_delete_partition(
        **TABLE, PartitionsToDelete=partitions(26)
    ),
    "Over 1,000 in BatchGetPartition": lambda glue: glue.batch_get_partition(**TABLE, PartitionsToGet=partitions(1001)),
    "`MaxResults` over 1,000 in GetPartitions": lambda glue: glue.get_partitions(**TABLE, MaxResults=1001),
    "A filter of over 2,048 characters": lambda glue: count(glue, f"dt = '{'x' * 2048}'"),
    "UpdateTable with a stale `VersionId`": lambda glue: (
        update_table(glue),
        update_table(glue),
        update_table(glue, VersionId="1"),
    ),
    "An index on a key that the table lacks": lambda glue: create_table(glue, [index("i", "x")], PartitionKeys=KEYS),
    "A fourth index": lambda glue: create_table(
        glue, [index("a", "dt"), index("b", "n"), index("c", "dt", "n"), index("d", "n", "dt")], PartitionKeys=KEYS
    ),
    "A table whose name differs from another's only in case": lambda glue: create_table(glue, Name="T"),
    "Another account's `CatalogId`": lambda glue: glue.get_database(CatalogId="999999999999", Name="db"),
    "A tag key that starts with `aws:`": lambda glue: tag(glue, {"aws:x": "y"}),
    "Tags on a database that does not exist": lambda glue: glue.get_tags(
        ResourceArn="arn:aws:glue:us-east-1:123456789012:database/none"
    ),
    "`OpenTableFormatInput` without a location": lambda glue: glue.create_table(
        DatabaseName="db",
        TableInput={"Name": "new"},
        OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}},
    ),
}

ANSWERS = {
    "A new table's `VersionId`": lambda glue: glue.get_table(DatabaseName="db", Name="t")["Table"]["VersionId"],
    "The name of a table created as `Orders`": lambda glue: (
        create_table(glue, Name="Orders"),
        min({table["Name"] for table in glue.get_tables(DatabaseName="db")["TableList"]} - {"t"}),
    )[-1],
    "Tables in one GetTables reply, of 101": lambda glue: (
        [create_table(glue, Name=f"t{number}") for number in range(100)],
        len(glue.get_tables(DatabaseName="db")["TableList"]),
    )[-1],
    "Partitions in one GetPartitions reply, of 1,001": lambda glue: (
        [glue.batch_create_partition(**TABLE, PartitionInputList=partitions(1000)[n::10]) for n in range(10)],
        len(glue.get_partitions(**TABLE)["Partitions"]),
    )[-1],
}


def rows(heading):
    """The cells after the first, by the first."""
    section = (ROOT / PAGE).read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = re.findall(r"^\| (.*) \|$", section, flags=re.MULTILINE)[1:]
    return {case: [cell.strip("`") for cell in rest] for case, *rest in (line.split(" | ") for line in lines)}


REFUSED = rows("What gluepot refuses and moto let through")
ANSWERED = rows("Answers that differ")


def client_with_table():
    glue = boto3.client("glue")
    glue.create_database(DatabaseInput={"Name": "db"})
    create_table(glue, Name="t", PartitionKeys=KEYS)
    glue.create_partition(**TABLE, PartitionInput={"Values": ["2026", "1"]})
    return glue


@pytest.fixture(autouse=True)
def _moto():
    with mock_aws(config={"core": {"reset_boto3_session": False}}):  # A new session takes long to load Glue's model.
        yield


def test_the_page_has_these_rows():
    assert REFUSED.keys() == REFUSALS.keys()
    assert ANSWERED.keys() == ANSWERS.keys()


@pytest.mark.parametrize("case", REFUSALS)
def test_moto_lets_through_what_gluepot_refuses(case, request):
    REFUSALS[case](client_with_table())
    request.getfixturevalue("glue")
    glue = client_with_table()
    with refused(REFUSED[case][0] + "Exception"):
        REFUSALS[case](glue)


@pytest.mark.parametrize("case", ANSWERS)
def test_the_answers_differ(case, request):
    of_moto = ANSWERS[case](client_with_table())
    request.getfixturevalue("glue")
    of_gluepot = ANSWERS[case](client_with_table())
    assert [str(of_moto), str(of_gluepot)] == [cell.replace(",", "") for cell in ANSWERED[case]]
