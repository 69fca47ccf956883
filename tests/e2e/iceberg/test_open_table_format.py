"""Iceberg tables through Glue's own API and Athena's DDL."""

import json

import pytest

from checks import refused
from lakes import columns
from policy_documents import document, statement

pytestmark = pytest.mark.usefixtures("rest")

CREATE = {"MetadataOperation": "CREATE"}
TAGS = {"type": "list", "element-id": 9, "element": "string", "element-required": False}
FIELDS = [
    {"Id": 1, "Name": "seen", "Type": "timestamp", "Required": True},
    {"Id": 2, "Name": "tags", "Type": TAGS, "Required": False},
]
BY_DAY = {"Fields": [{"SourceId": 1, "Transform": "day", "Name": "day", "FieldId": 0}]}


def table_input(location, **more):
    descriptor = {"Location": location, "Columns": columns(id="bigint", at="struct<x:array<tinyint>>", s="varchar(9)")}
    return {"Name": "t", "TableType": "EXTERNAL_TABLE", "StorageDescriptor": descriptor} | more


def create_in_icebergs_form(glue, location):
    own = {"Location": location, "Schema": {"Fields": FIELDS}, "PartitionSpec": BY_DAY, "Properties": {"a": "1"}}
    glue.create_table(
        DatabaseName="db", Name="t", OpenTableFormatInput={"IcebergInput": CREATE | {"CreateIcebergTableInput": own}}
    )


def update(glue, *updates, **more):
    changes = {"UpdateIcebergInput": {"UpdateIcebergTableInput": {"Updates": list(updates)}}}
    glue.update_table(DatabaseName="db", Name="t", UpdateOpenTableFormatInput=changes, **more)


def latest(glue, *more):
    return glue.get_table(DatabaseName="db", Name="t", AttributesToGet=["LATEST_ICEBERG_METADATA", *more])["Table"]


def test_with_table_input(glue, location, stored):
    given = table_input(location + "/", Parameters={"mine": "1"})
    glue.create_table(
        DatabaseName="db", TableInput=given, OpenTableFormatInput={"IcebergInput": CREATE | {"Version": "1"}}
    )
    table = glue.get_table(DatabaseName="db", Name="t")["Table"]
    assert table["Parameters"].pop("metadata_location").startswith(f"{location}/metadata/00000-")
    assert table["Parameters"] == {"mine": "1", "table_type": "ICEBERG"}
    assert table["StorageDescriptor"]["Columns"] == given["StorageDescriptor"]["Columns"]
    [number, place, text] = stored()["schema"]["fields"]
    assert (number["type"], place["type"]["fields"][0]["type"]["element"], text["type"]) == ("long", "int", "string")
    assert (stored()["format-version"], stored()["location"], stored()["last-column-id"]) == (1, location, 5)


def test_nested_names_of_columns_go_to_lower_case(glue, location, stored):
    given = table_input(location)
    given["StorageDescriptor"]["Columns"] = columns(tags="struct<costCentre:string,`dc:Title`:decimal(5,2)>")
    glue.create_table(DatabaseName="db", TableInput=given, OpenTableFormatInput={"IcebergInput": CREATE})
    [tags] = stored()["schemas"][0]["fields"]
    assert [field["name"] for field in tags["type"]["fields"]] == ["costcentre", "dc:title"]
    # A commit makes Glue's columns anew from Iceberg's schema.
    schema = {"Fields": [{"Id": 1, "Name": "tags", "Type": tags["type"], "Required": False}]}
    update(glue, {"Schema": schema, "Location": location, "Properties": {"a": "1"}})
    [column] = glue.get_table(DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]["Columns"]
    assert column["Type"] == "struct<costcentre:string,`dc:title`:decimal(5,2)>"
    assert column["Parameters"]["iceberg.field.id"] == "1"


def test_nested_names_that_differ_only_in_case_are_refused(glue, location):
    given = table_input(location)
    given["StorageDescriptor"]["Columns"] = columns(tags="struct<id:int,ID:int>")
    with pytest.raises(glue.exceptions.InvalidInputException, match=r"multiple fields for name tags\.id"):
        glue.create_table(DatabaseName="db", TableInput=given, OpenTableFormatInput={"IcebergInput": CREATE})


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"PartitionKeys": columns(k="string")}, "Cannot create partitions in an iceberg table"),
        (
            {"Parameters": {"table_type": "ICEBERG"}},
            "Cannot use reserved parameters table_type or metadata_location while creating an iceberg table",
        ),
        ({"StorageDescriptor": {}}, "Location information cannot be null while creating an iceberg table"),
        ({"TableType": "x"}, "The TableType of an iceberg table must be EXTERNAL_TABLE"),
    ],
)
def test_refusals(glue, location, bucket, more, message):
    with refused("InvalidInputException", message):
        glue.create_table(
            DatabaseName="db", TableInput=table_input(location, **more), OpenTableFormatInput={"IcebergInput": CREATE}
        )
    assert list(bucket.iterdir()) == []


def test_both_forms_or_neither(glue, location):
    own = CREATE | {"CreateIcebergTableInput": {"Location": location, "Schema": {"Fields": FIELDS}}}
    with refused("InvalidInputException", "Table metadata information present at multiple parts of input request"):
        glue.create_table(
            DatabaseName="db", TableInput=table_input(location), OpenTableFormatInput={"IcebergInput": own}
        )
    with refused("InvalidInputException", "CreateIcebergTableInput cannot be equal to null"):
        glue.create_table(DatabaseName="db", Name="t", OpenTableFormatInput={"IcebergInput": CREATE})


def test_the_latest_metadata(glue, location):
    create_in_icebergs_form(glue, location)
    assert ("Parameters" in latest(glue), "Parameters" in latest(glue, "DEFAULT")) == (False, True)
    metadata = latest(glue)["IcebergTableMetadata"]
    assert (metadata["FormatVersion"], metadata["Location"], metadata["Properties"]["a"]) == ("2", location, "1")
    assert metadata["Schemas"][0]["Fields"] == [FIELDS[0], FIELDS[1] | {"Type": TAGS | {"element-id": 3}}]
    assert metadata["PartitionSpecs"] == [{"SpecId": 0, "Fields": [BY_DAY["Fields"][0] | {"FieldId": 1000}]}]


def test_updates(glue, location, stored):
    create_in_icebergs_form(glue, location)
    whole = {
        "Location": location,
        "Schema": {"Fields": [FIELDS[0], FIELDS[0] | {"Id": 4, "Name": "n", "Required": False}]},
    }
    update(glue, whole | {"PartitionSpec": BY_DAY, "Properties": {"b": "2"}}, VersionId="0")
    assert (stored()["current-schema-id"], stored()["default-spec-id"], stored()["properties"]["b"]) == (1, 0, "2")
    with refused("ConcurrentModificationException"):
        update(glue, whole, VersionId="0")
    update(
        glue,
        whole | {"Action": "remove-properties", "Properties": {"a": ""}},
        whole | {"Action": "set-current-schema", "Schema": {"SchemaId": 0, "Fields": []}},
    )
    assert (stored()["current-schema-id"], "a" in stored()["properties"]) == (0, False)


def test_a_policy_sees_the_name_of_either_form(glue, catalog, account, location):
    policy = document(statement("CreateTable", "catalog", "database/db", "table/db/other"))
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(policy))
    with refused("AccessDeniedException"):
        create_in_icebergs_form(glue, location)


def test_athenas_create_table(cli, location, stored):
    ddl = f"""CREATE TABLE db.t (id bigint, seen timestamp, kind string)
        PARTITIONED BY (kind, day(seen), bucket(16, id))
        LOCATION '{location}/' TBLPROPERTIES ('table_type' = 'ICEBERG', 'write_compression' = 'snappy')"""
    for wrong, cause in [
        (ddl.replace("day(seen)", "day(kind)"), "Invalid source type"),
        (ddl.replace("write_", ""), "property key"),
    ]:
        assert cause in cli("sql", "-e", wrong).stderr
    assert cli("sql", "-e", ddl).returncode == 0
    assert [
        (field["name"], field["transform"], field["source-id"]) for field in stored()["partition-specs"][0]["fields"]
    ] == [
        ("kind", "identity", 3),
        ("seen_day", "day", 2),
        ("id_bucket", "bucket[16]", 1),
    ]
    assert stored()["properties"] == {"write.parquet.compression-codec": "snappy"}
