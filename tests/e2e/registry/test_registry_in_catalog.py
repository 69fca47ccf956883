"""The Schema Registry with the rest of a catalog: tables, tags, policies, fixtures and the Python client."""

import json

import pytest
from aws_schema_registry import DataAndSchema, KafkaDeserializer, KafkaSerializer, SchemaRegistryClient
from aws_schema_registry.avro import AvroSchema
from aws_schema_registry.exception import SchemaRegistryException
from aws_schema_registry.jsonschema import JsonSchema

from checks import refused, run_pytest
from gluepot import GluepotError
from lakes import json_of
from registries import LATEST, SCHEMA, create_schema, number, record, register, versions

AVRO = {
    "id": "long",
    "note": ["null", "string"],
    "day": {"type": "int", "logicalType": "date"},
    "lines": {"type": "array", "items": json.loads(record("sku")) | {"name": "Line"}},
}
AVRO = {"type": "record", "name": "Order", "fields": [{"name": name, "type": kind} for name, kind in AVRO.items()]}
LINES = {"type": "array", "items": {"type": "object", "properties": {"sku": {"type": "string"}}}}
JSON = {"properties": {"id": {"type": ["integer", "null"]}, "lines": LINES}}
JOINED = {
    "allOf": [{"$ref": "#/$defs/base"}, {"properties": {"id": {"minimum": 1}, "lines": {"allOf": [LINES]}}}],
    "properties": {"to": {"allOf": [{"$ref": "#/$defs/base"}, LINES["items"]]}},
    "$defs": {"base": {"properties": {"id": {"type": "integer"}}}},
}
PROTOBUF = """
syntax = "proto3";
message Order { int64 id = 1; repeated Line lines = 2; map<string, bytes> m = 3; }
message Line { string sku = 1; }
"""


def table_of(reference):
    return {
        "DatabaseName": "db",
        "TableInput": {"Name": "t", "StorageDescriptor": {"Columns": [], "SchemaReference": reference}},
    }


def columns_of(glue):
    descriptor = glue.get_table(DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]
    return {column["Name"]: column["Type"] for column in descriptor["Columns"]}


@pytest.mark.parametrize(
    ("data_format", "definition", "others"),
    [
        ("AVRO", json.dumps(AVRO), {"note": "string", "day": "date"}),
        ("JSON", json.dumps(JSON), {}),
        ("JSON", json.dumps(JOINED), {"to": "struct<id:bigint,sku:string>"}),
        ("PROTOBUF", PROTOBUF, {"m": "map<string,binary>"}),
    ],
)
def test_a_table_takes_its_columns_from_its_schema(glue, data_format, definition, others):
    glue.create_database(DatabaseInput={"Name": "db"})
    version = create_schema(glue, definition, data_format=data_format)["SchemaVersionId"]
    glue.create_table(**table_of({"SchemaVersionId": version}))
    assert columns_of(glue) == {"id": "bigint", "lines": "array<struct<sku:string>>"} | others
    descriptor = glue.get_table(DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]
    assert descriptor["SchemaReference"] == {"SchemaVersionId": version}


def avro_with(field_type):
    return json.dumps({"type": "record", "name": "Order", "fields": [{"name": "c", "type": field_type}]})


def json_with(**properties):
    return json.dumps({"properties": {"c": {"type": "object", "properties": properties}}})


def chain_of_lists(length):
    """Each of its messages is two levels of a type: an array and a struct."""
    messages = [f"message M{level} {{ repeated M{level + 1} c = 1; }}" for level in range(length)]
    return "\n".join(['syntax = "proto3";', *messages, f"message M{length} {{ int32 c = 1; }}"])


@pytest.mark.parametrize(
    ("data_format", "definition", "expected"),
    [
        ("JSON", json_with(**{"dc:title": {}, "a,B": {}}), "struct<`dc:title`:string,`a,B`:string>"),
        ("JSON", json_with(costCentre={"type": "integer"}), "struct<costCentre:bigint>"),
        ("AVRO", avro_with(json.loads(record("costCentre")) | {"name": "Tags"}), "struct<costCentre:string>"),
        ("AVRO", avro_with({"type": "record", "name": "Empty", "fields": []}), "string"),
        ("PROTOBUF", chain_of_lists(100), "array<struct<c:" * 100 + "int" + ">>" * 100),
    ],
    ids=["punctuation", "case in JSON", "case in Avro", "no fields", "deepest"],
)
def test_a_schema_gives_types_that_lint_can_parse(glue, cli, data_format, definition, expected):
    glue.create_database(DatabaseInput={"Name": "db"})
    create_schema(glue, definition, data_format=data_format)
    glue.create_table(**table_of(SCHEMA))
    assert columns_of(glue) == {"c": expected}
    rules = {
        finding["Rule"]
        for finding in json_of(cli, "lint", "db.t", returncode=cli("lint", "db.t").returncode)["Findings"]
    }
    assert rules & {"no-serde", "invalid-type"} == {"no-serde"}


@pytest.mark.parametrize(
    ("data_format", "definition", "reason"),
    [
        ("AVRO", avro_with({"type": "bytes", "logicalType": "decimal", "precision": 39}), "a type that Glue lacks"),
        ("PROTOBUF", chain_of_lists(101), "does not fit a column"),
        ("JSON", json_with(**{"a\nb": {}}), "field 1 does not fit a column"),
        ("JSON", json.dumps({"properties": {"a": {}, "a\nb": {}}}), "field 2 does not fit a column"),
        ("JSON", json.dumps({"properties": {"": {}}}), "field 1 does not fit a column"),
        ("JSON", json.dumps({"properties": {"a" * 256: {}}}), "field 1 does not fit a column"),
    ],
    ids=["decimal", "too deep", "line break in a type", "line break in a name", "no name", "long name"],
)
def test_a_type_that_no_table_can_hold_is_refused(glue, data_format, definition, reason):
    glue.create_database(DatabaseInput={"Name": "db"})
    create_schema(glue, definition, data_format=data_format)
    with pytest.raises(glue.exceptions.InvalidInputException, match=reason):
        glue.create_table(**table_of(SCHEMA))


def test_a_reference_is_followed_when_the_table_is_written(glue):
    glue.create_database(DatabaseInput={"Name": "db"})
    with refused("EntityNotFoundException"):
        glue.create_table(**table_of(SCHEMA))
    create_schema(glue, record("a"), "NONE")
    glue.create_table(**table_of(SCHEMA))
    register(glue, record("a", "B"))
    assert columns_of(glue) == {"a": "string"}
    glue.update_table(**table_of(SCHEMA))
    assert columns_of(glue) == {"a": "string", "b": "string"}
    register(glue, record("next").replace('"string"', '["null", "Order"]'))
    with refused("InvalidInputException"):
        glue.update_table(**table_of(SCHEMA))
    glue.update_table(**table_of(SCHEMA | {"SchemaVersionNumber": 1}))
    assert columns_of(glue) == {"a": "string"}


def test_a_reference_to_a_schema_passes_over_failed_versions(glue):
    glue.create_database(DatabaseInput={"Name": "db"})
    create_schema(glue, record("a"))
    register(glue, record("a", b="int"))
    assert register(glue, record("c"))["Status"] == "FAILURE"
    for write in (glue.create_table, glue.update_table):
        write(**table_of(SCHEMA))
        assert columns_of(glue) == {"a": "string", "b": "int"}
    with refused("InvalidInputException"):
        glue.update_table(**table_of(SCHEMA | {"SchemaVersionNumber": 3}))


@pytest.mark.parametrize("verb", ["ADD", "REPLACE"])
def test_ddl_cannot_change_columns_that_a_schema_gives(glue, cli, verb):
    glue.create_database(DatabaseInput={"Name": "db"})
    create_schema(glue, record("a"))
    glue.create_table(**table_of(SCHEMA))
    result = cli("sql", "-e", f"ALTER TABLE db.t {verb} COLUMNS (b int)")
    assert result.returncode != 0
    assert f"{verb} COLUMNS cannot change t, which takes its columns from a SchemaReference" in result.stderr


def test_an_import_names_a_reference_without_columns(server, glue, cli):
    def load(**more):
        table = {"DatabaseName": "db", "Name": "t", "StorageDescriptor": {"SchemaReference": SCHEMA} | more}
        return cli("import", "-", stdin=json.dumps({"Table": table}))

    glue.create_database(DatabaseInput={"Name": "db"})
    done = load()
    assert (done.returncode, "db.t has no columns until" in server.log()) == (0, True)
    glue.delete_table(DatabaseName="db", Name="t")
    assert load(Columns=[{"Name": "a", "Type": "int"}]).returncode == 0
    assert columns_of(glue) == {"a": "int"}


def test_tags(glue):
    made = create_schema(glue, record(), Tags={"a": "1"})
    for arn, expected in [(made["SchemaArn"], {"a": "1", "b": "2"}), (made["RegistryArn"], {"b": "2"})]:
        glue.tag_resource(ResourceArn=arn, TagsToAdd={"b": "2"})
        assert glue.get_tags(ResourceArn=arn)["Tags"] == expected


def test_a_policy_must_allow_the_registry_and_the_schema(glue, catalog, account):
    version = create_schema(glue, record())["SchemaVersionId"]

    def allow(*resources):
        statement = {
            "Effect": "Allow",
            "Action": "glue:*",
            "Resource": [f"arn:aws:glue:*:*:{each}" for each in resources],
        }
        catalog.call(
            "SetAccessPolicy",
            AccessKey=account,
            PolicyInJson=json.dumps({"Version": "2012-10-17", "Statement": [statement]}),
        )

    for allowed, missing in [("registry/r", "schema/r/s"), ("schema/r/s", "registry/r")]:
        allow(allowed)
        with refused("AccessDeniedException") as refusal:
            glue.get_schema_version(SchemaVersionId=version)
        assert f":{missing} because" in refusal.message
        with pytest.raises(GluepotError, match=f":{missing} because"):
            catalog.call("ExplainSchemaVersion", SchemaVersionId=version)
    allow("registry/r", "schema/r/s")
    assert catalog.call("ExplainSchemaVersion", SchemaVersionId=version) == {}
    assert register(glue, record(a="int"))["VersionNumber"] == 2
    with refused("AccessDeniedException"):
        glue.create_schema(SchemaName="s", DataFormat="AVRO")


@pytest.fixture
def filled(glue):
    create_schema(glue, record("a"), Tags={"team": "x"})
    register(glue, record("b"))
    register(glue, record("c"))
    glue.delete_schema_versions(**SCHEMA, Versions="3")
    glue.put_schema_version_metadata(**SCHEMA, **number(1), MetadataKeyValue={"MetadataKey": "k", "MetadataValue": "v"})


@pytest.mark.usefixtures("filled")
def test_export_and_import(glue, catalog, cli, account):
    exported = cli("export").stdout
    version = glue.get_schema_version(**SCHEMA, **LATEST)["SchemaVersionId"]
    assert account not in exported
    catalog.reset()
    assert cli("import", "-", stdin=exported).returncode == 0
    assert cli("export").stdout == exported
    assert glue.get_schema_version(SchemaVersionId=version)["Status"] == "FAILURE"
    assert register(glue, record("b"))["SchemaVersionId"] == version
    assert register(glue, record())["VersionNumber"] == 4

    assert "already has the registry r" in cli("import", "-", stdin=exported).stderr
    assert cli("import", "-", "--replace", stdin=exported).returncode == 0
    assert cli("export").stdout == exported


def test_records_written_by_hand(glue, cli):
    def lines(*definitions):
        names = SCHEMA["SchemaId"]
        records = [
            {"SchemaVersion": names | {"VersionNumber": index, "SchemaDefinition": text}}
            for index, text in enumerate(definitions, 1)
        ]
        return "\n".join(map(json.dumps, [*records, {"Schema": names | {"DataFormat": "AVRO"}}]))

    assert "same SchemaDefinition" in cli("import", "-", stdin=lines('"int"', ' "int"')).stderr
    assert "is invalid" in cli("import", "-", stdin=lines("{")).stderr
    assert cli("import", "-", stdin=lines('"int"', '"long"')).returncode == 0
    assert glue.get_registry(RegistryId={"RegistryName": "r"})["Status"] == "AVAILABLE"
    assert register(glue, '"double"')["VersionNumber"] == 3


@pytest.mark.usefixtures("filled")
def test_snapshots(glue, catalog):
    catalog.save_snapshot("before")
    glue.delete_registry(RegistryId={"RegistryName": "r"})
    catalog.restore_snapshot("before")
    assert versions(glue) == {1: "AVAILABLE", 2: "FAILURE"}


def test_the_python_client_registers_by_itself(glue):
    client = SchemaRegistryClient(glue)
    serializer, deserializer = KafkaSerializer(client), KafkaDeserializer(SchemaRegistryClient(glue))
    for topic, data, schema in [
        ("orders", {"a": "x"}, AvroSchema(record("a"))),
        ("orders", {"a": "x", "b": 1}, AvroSchema(record("a", b="int"))),
        ("events", {"id": 1}, JsonSchema(json.dumps(JSON))),
    ]:
        assert deserializer.deserialize(topic, serializer.serialize(topic, DataAndSchema(data, schema))).data == data
    assert sorted(
        glue.get_schema(SchemaId={"SchemaArn": each["SchemaArn"]})["LatestSchemaVersion"]
        for each in glue.list_schemas()["Schemas"]
    ) == [1, 2]
    client.wait_interval_seconds = 0
    with pytest.raises(SchemaRegistryException):
        serializer.serialize("orders", DataAndSchema({"c": "x"}, AvroSchema(record("c"))))


@pytest.mark.usefixtures("python_package")
def test_the_fixture_sends_the_registry_and_its_tags_past_moto(tmp_path):
    tests = """
import boto3
from moto import mock_aws

def test_it(glue_catalog):
    with mock_aws():
        glue = boto3.client("glue")
        made = glue.create_schema(SchemaName="s", DataFormat="JSON", SchemaDefinition="{}")
        for arn in (made["SchemaArn"], made["RegistryArn"]):
            glue.get_tags(ResourceArn=arn)
    assert [call.operation for call in glue_catalog.calls()] == ["CreateSchema", "GetTags", "GetTags"]
"""
    assert "1 passed" in run_pytest(tmp_path, tests)
