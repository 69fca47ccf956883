import datetime

import pytest

from shapes import TABLE, add_partitions, columns, create_table, listed
from support import refused

WHEN = datetime.datetime(2026, 7, 10, 9, 30, tzinfo=datetime.UTC)
DESCRIPTOR = {
    "Columns": [{"Name": "id", "Type": "Struct<A:int>", "Comment": "", "Parameters": {"Iceberg.Field.Id": "1"}}],
    "Location": "s3://Bucket/t/",
    "AdditionalLocations": ["s3://more/"],
    "InputFormat": "In",
    "OutputFormat": "",
    "Compressed": True,
    "NumberOfBuckets": -1,
    "SerdeInfo": {"Name": "s", "SerializationLibrary": "Lib", "Parameters": {"field.delim": "\x01"}},
    "BucketColumns": [],
    "SortColumns": [{"Column": "id", "SortOrder": 0}],
    "Parameters": {},
    "SkewedInfo": {"SkewedColumnNames": ["id"], "SkewedColumnValues": [""], "SkewedColumnValueLocationMaps": {}},
    "StoredAsSubDirectories": True,
    "SchemaReference": {"SchemaId": {"RegistryName": "r", "SchemaName": "s"}, "SchemaVersionNumber": 3},
}


@pytest.fixture(autouse=True)
def _database(glue):
    glue.create_database(DatabaseInput={"Name": "db"})


def get(glue, name="t"):
    return glue.get_table(DatabaseName="db", Name=name)["Table"]


def test_every_member_comes_back_as_sent(glue):
    sent = {
        "Name": "t",
        "Description": "Orders",
        "Owner": "etl",
        "LastAccessTime": WHEN,
        "LastAnalyzedTime": WHEN,
        "Retention": 7,
        "StorageDescriptor": DESCRIPTOR,
        "PartitionKeys": [],
        "ViewOriginalText": "select '\"\\'\n",
        "ViewExpandedText": "",
        "TableType": "EXTERNAL_TABLE",
        "Parameters": {"Empty": "", "emoji": "🎉"},
        "TargetTable": {"CatalogId": "111122223333", "DatabaseName": "d", "Name": "n", "Region": "eu-west-1"},
    }
    glue.create_table(DatabaseName="db", TableInput=sent)
    table = get(glue)
    assert {member: table[member] for member in sent} == sent


def test_glues_defaults_and_nothing_more(glue, account):
    glue.create_table(DatabaseName="db", TableInput={"Name": "t", "StorageDescriptor": {}})
    table = get(glue)
    assert table.pop("CreateTime") == table.pop("UpdateTime")
    assert table == {
        "Name": "t",
        "DatabaseName": "db",
        "CatalogId": account,
        "CreatedBy": f"arn:aws:iam::{account}:root",
        "VersionId": "0",
        "Retention": 0,
        "IsRegisteredWithLakeFormation": False,
        "IsMultiDialectView": False,
        "IsMaterializedView": False,
        "StorageDescriptor": {
            "Compressed": False,
            "NumberOfBuckets": 0,
            "SortColumns": [],
            "StoredAsSubDirectories": False,
        },
    }


def test_table_column_and_key_names_are_lower_cased(glue):
    create_table(glue, "Dt:String", "id:int", name="My-Table", StorageDescriptor={"Columns": columns("ID:BigInt")})
    table = glue.get_table(DatabaseName="DB", Name="MY-TABLE")["Table"]
    assert table["Name"] == "my-table"
    assert table["StorageDescriptor"]["Columns"] == columns("id:BigInt")
    assert table["PartitionKeys"] == columns("dt:String", "id:int")
    with refused("AlreadyExistsException", "Table already exists."):
        create_table(glue, name="my-table")


def test_a_partition_key_takes_no_parameters(glue):
    key = {"Name": "k", "Type": "int", "Parameters": {"a": "b"}}
    with refused("InvalidInputException", "Parameters not supported for partition columns"):
        glue.create_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": [key]})


def test_update_replaces_the_whole_definition(glue):
    create_table(glue, "k:string", Description="old")
    created = get(glue)["CreateTime"]
    glue.update_table(DatabaseName="db", TableInput={"Name": "T", "Owner": "etl"})
    table = get(glue)
    assert (table["Owner"], table["VersionId"], table["CreateTime"]) == ("etl", "1", created)
    assert not {"Description", "PartitionKeys"} & table.keys()


@pytest.mark.parametrize("stale", ["0", "7", "latest"])
def test_a_stale_version_changes_nothing(glue, stale):
    create_table(glue)
    glue.update_table(DatabaseName="db", TableInput={"Name": "t", "Owner": "first"}, VersionId="0")
    with refused("ConcurrentModificationException", "Update table failed due to concurrent modifications."):
        glue.update_table(DatabaseName="db", TableInput={"Name": "t", "Owner": "second"}, VersionId=stale)
    assert (get(glue)["Owner"], get(glue)["VersionId"]) == ("first", "1")


def test_the_wording_of_not_found_depends_on_the_operation(glue):
    for database in ("db", "gone"):
        with refused("EntityNotFoundException", "Entity Not Found"):
            glue.get_table(DatabaseName=database, Name="t")
    for call in (
        lambda: glue.update_table(DatabaseName="db", TableInput={"Name": "t"}),
        lambda: glue.delete_table(DatabaseName="db", Name="t"),
        lambda: glue.get_partition_indexes(**TABLE),
        lambda: glue.delete_partition_index(**TABLE, IndexName="i"),
        lambda: glue.update_partition(**TABLE, PartitionValueList=["a"], PartitionInput={"Values": ["a"]}),
    ):
        with refused("EntityNotFoundException", "Table t not found."):
            call()


def test_a_re_created_table_inherits_nothing(glue):
    create_table(glue, "k:string", indexes={"i": ["k"]})
    create_table(glue, "k:string", name="kept")
    add_partitions(glue, [["a"]])
    add_partitions(glue, [["a"]], table="kept")
    glue.delete_table(DatabaseName="db", Name="t")
    create_table(glue, "k:string")
    assert listed(glue) == []
    assert glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"] == []
    assert listed(glue, table="kept") == [["a"]]


def test_listing_pages_and_refuses_foreign_tokens(glue):
    for name in "cab":
        create_table(glue, name=name)
    first = glue.get_tables(DatabaseName="db", MaxResults=2)
    last = glue.get_tables(DatabaseName="db", NextToken=first["NextToken"])
    assert [table["Name"] for table in first["TableList"] + last["TableList"]] == list("abc")
    assert "NextToken" not in last
    glue.create_database(DatabaseInput={"Name": "other"})
    for database, token in (("other", first["NextToken"]), ("db", "forged"), ("db", first["NextToken"][:-2])):
        with refused("InvalidInputException", "Invalid token value"):
            glue.get_tables(DatabaseName=database, NextToken=token)


@pytest.mark.parametrize(
    ("operation", "members"),
    [
        ("get_table", {"Name": "t", "TransactionId": "1"}),
        ("get_tables", {"QueryAsOfTime": WHEN}),
        ("get_partitions", {"TableName": "t", "QueryAsOfTime": WHEN}),
        ("delete_table", {"Name": "t", "TransactionId": "1"}),
        ("update_table", {"TableInput": {"Name": "t"}, "ViewUpdateAction": "DROP"}),
        ("create_table", {"Name": "u", "OpenTableFormatInput": {"IcebergInput": {"MetadataOperation": "CREATE"}}}),
    ],
)
def test_a_member_that_cannot_be_honoured_is_refused(glue, operation, members):
    create_table(glue)
    with refused("InvalidInputException") as refusal:
        getattr(glue, operation)(DatabaseName="db", **members)
    assert list(members)[-1] in refusal.message
    assert get(glue)["VersionId"] == "0"
