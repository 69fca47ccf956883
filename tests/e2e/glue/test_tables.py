import datetime
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import refused
from shapes import TABLE, add_partitions, columns, create_table, listed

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
}


@pytest.fixture(autouse=True)
def _database(glue):
    glue.create_database(DatabaseInput={"Name": "db"})


def get(glue, name="t"):
    return glue.get_table(DatabaseName="db", Name=name)["Table"]


def table_names(glue, **options):
    pages = glue.get_paginator("get_tables").paginate(DatabaseName="db", **options)
    return [table["Name"] for page in pages for table in page["TableList"]]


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
    ],
)
def test_a_member_that_cannot_be_honoured_is_refused(glue, operation, members):
    create_table(glue)
    with refused("InvalidInputException") as refusal:
        getattr(glue, operation)(DatabaseName="db", **members)
    assert list(members)[-1] in refusal.message
    assert get(glue)["VersionId"] == "0"


def test_a_partition_key_may_repeat_a_column(glue):
    create_table(glue, "id:string", StorageDescriptor={"Columns": columns("id:int")})
    table = get(glue)
    assert table["StorageDescriptor"]["Columns"] + table["PartitionKeys"] == columns("id:int", "id:string")


def test_a_name_beside_the_input_must_agree_with_it(glue):
    glue.create_table(DatabaseName="db", Name="T", TableInput={"Name": "t"})
    with refused("InvalidInputException", "Name does not match the name in TableInput"):
        glue.update_table(DatabaseName="db", Name="t", TableInput={"Name": "renamed"})
    with refused("InvalidInputException", "TableInput cannot be null"):
        glue.update_table(DatabaseName="db", Name="t")


def test_overlapping_updates_without_a_version_each_add_one(glue):
    create_table(glue)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: glue.update_table(DatabaseName="db", TableInput={"Name": "t"}), range(16)))
    assert get(glue)["VersionId"] == "16"


@pytest.mark.parametrize(
    ("most", "members"),
    [
        (2048, lambda text: {"Description": text}),
        (255, lambda text: {"StorageDescriptor": {"Columns": [{"Name": "c", "Comment": text}]}}),
        (131_072, lambda text: {"StorageDescriptor": {"Columns": [{"Name": "c", "Type": text}]}}),
        (2056, lambda text: {"StorageDescriptor": {"Location": text}}),
        (255, lambda text: {"Parameters": {text: ""}}),
        (512_000, lambda text: {"Parameters": {"k": text}}),
        (409_600, lambda text: {"TableType": "VIRTUAL_VIEW", "ViewOriginalText": text}),
    ],
)
def test_longest_texts(glue, most, members):
    create_table(glue, **members("x" * most))
    with refused("ValidationException") as refusal:
        create_table(glue, name="over", **members("x" * (most + 1)))
    assert refusal.message.endswith(f"Member must have length less than or equal to {most}")


def test_metadata_is_capped_at_a_megabyte_when_compressed(glue):
    def noise(count):
        """Parameters of 500,000 characters each, which compress to a little over half."""
        return {str(seed): random.Random(seed).randbytes(250_000).hex() for seed in range(count)}

    create_table(glue, name="repetitive", Parameters={str(key): "x" * 500_000 for key in range(5)})
    create_table(glue, Parameters=noise(3))
    for call, name in ((glue.create_table, "other"), (glue.update_table, "t")):
        with refused("InvalidInputException", "Payload size of request exceeded limit") as refusal:
            call(DatabaseName="db", TableInput={"Name": name, "Parameters": noise(4)})
        assert "1 MiB" in refusal.hint
    assert table_names(glue) == ["repetitive", "t"]
    assert get(glue)["Parameters"] == noise(3)


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        (".*", ["presales", "sales", "sales-eu"]),
        ("*", ["presales", "sales", "sales-eu"]),
        ("sal*", ["sales", "sales-eu"]),
        ("*les", ["presales", "sales"]),
        ("s*s", ["sales"]),
        (r"\w+", ["presales", "sales"]),
        ("SALES|pre*", ["presales", "sales"]),
        ("sale", []),
    ],
)
def test_a_pattern_is_a_glob_or_a_regex_over_the_whole_name(glue, pattern, names):
    for name in ("sales", "sales-eu", "presales"):
        create_table(glue, name=name)
    assert table_names(glue, Expression=pattern) == names


def test_page_sizes_of_the_listing(glue):
    assert table_names(glue, MaxResults=1000) == []
    with refused("ValidationException") as refusal:
        table_names(glue, MaxResults=1001)
    assert refusal.message.endswith("Member must have value less than or equal to 1000")
    with refused("InvalidInputException", "MaxItems has to be a positive number"):
        table_names(glue, MaxResults=0)


def test_the_listing_keeps_only_the_attributes_asked_for(glue, account):
    create_table(glue, "k:string", TableType="EXTERNAL_TABLE")
    brief = {"Name": "t", "DatabaseName": "db", "CatalogId": account}
    for attributes, row in (["NAME"], brief), (["NAME", "TABLE_TYPE"], brief | {"TableType": "EXTERNAL_TABLE"}):
        assert glue.get_tables(DatabaseName="db", AttributesToGet=attributes)["TableList"] == [row]
    with refused("InvalidInputException", "Attribute name is not a valid attribute to get."):
        table_names(glue, AttributesToGet=["NAME", "OWNER"])
    for attributes in (["TABLE_TYPE"], ["NAME", "LATEST_ICEBERG_METADATA"]):
        with refused("InvalidInputException"):
            table_names(glue, AttributesToGet=attributes)
