"""Registries, schemas, versions and their metadata, in Glue's words."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import refused
from registries import LATEST, SCHEMA, create_schema, number, record, register, versions

NOT_FOUND, INVALID = "EntityNotFoundException", "InvalidInputException"
REGISTRY = {"RegistryId": {"RegistryName": "r"}}
IDS = "RegistryName: r, SchemaName: s, SchemaArn: null"


@pytest.fixture
def arn(account):
    return lambda resource: f"arn:aws:glue:us-east-1:{account}:{resource}"


def test_a_registry_from_creation_to_deletion(glue, arn):
    made = glue.create_registry(RegistryName="r", Description="one", Tags={"a": "b"})
    assert (made["RegistryArn"], made["Description"], made["Tags"]) == (arn("registry/r"), "one", {"a": "b"})
    with refused("AlreadyExistsException"):
        glue.create_registry(RegistryName="r")
    glue.update_registry(RegistryId={"RegistryArn": arn("registry/r")}, Description="two")
    found = glue.get_registry(**REGISTRY)
    del found["ResponseMetadata"]
    assert (found["Status"], found["Description"]) == ("AVAILABLE", "two")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", found["CreatedTime"])
    assert glue.list_registries()["Registries"] == [found]

    glue.create_registry(RegistryName="r2")
    for registry in ("r2", "r"):
        version = glue.create_schema(
            RegistryId={"RegistryName": registry}, SchemaName="s", DataFormat="JSON", SchemaDefinition="{}"
        )
    assert [schema["SchemaArn"] for schema in glue.list_schemas(**REGISTRY)["Schemas"]] == [arn("schema/r/s")]
    gone = glue.delete_registry(**REGISTRY)
    assert (gone["Status"], gone["RegistryName"], gone["RegistryArn"]) == ("DELETING", "r", arn("registry/r"))
    assert [schema["RegistryName"] for schema in glue.list_schemas()["Schemas"]] == ["r2"]
    with refused(NOT_FOUND, "Schema is not found"):
        glue.get_schema_version(SchemaVersionId=version["SchemaVersionId"])


def test_what_is_missing_is_echoed_as_it_was_given(glue, arn):
    with refused(NOT_FOUND, "Registry is not found. RegistryName: r, RegistryArn: null"):
        glue.get_registry(**REGISTRY)
    with refused(NOT_FOUND, f"Registry is not found. RegistryName: null, RegistryArn: {arn('registry/r')}"):
        glue.get_tags(ResourceArn=arn("registry/r"))
    with refused(NOT_FOUND, "Registry is not found. RegistryName: r"):
        glue.get_schema(SchemaId={"SchemaArn": arn("schema/r/s")})
    with refused(NOT_FOUND, f"Schema is not found. {IDS}"):
        glue.get_schema_by_definition(**SCHEMA, SchemaDefinition=record())
    create_schema(glue, record("a"))
    with refused(
        NOT_FOUND, f"Schema is not found. RegistryName: null, SchemaName: null, SchemaArn: {arn('schema/r/t')}"
    ):
        glue.get_schema(SchemaId={"SchemaArn": arn("schema/r/t")})
    with refused(NOT_FOUND, f"Schema version is not found. {IDS}, VersionNumber: 2, isLatestVersion: false"):
        glue.get_schema_version(**SCHEMA, **number(2))
    with refused(NOT_FOUND, "Schema version is not found."):
        glue.get_schema_by_definition(**SCHEMA, SchemaDefinition=record())
    for schema_id in ({}, {"SchemaArn": arn("registry/r")}, {"SchemaArn": arn("schema/r/s"), "SchemaName": "s"}):
        with refused(INVALID):
            glue.get_schema(SchemaId=schema_id)


def test_a_schema_needs_neither_a_registry_nor_a_definition(glue, arn):
    made = glue.create_schema(SchemaName="s", DataFormat="AVRO", Compatibility="DISABLED")
    assert (made["SchemaArn"], made["SchemaStatus"]) == (arn("schema/default-registry/s"), "AVAILABLE")
    assert glue.get_registry(RegistryId={"RegistryName": "default-registry"})["Status"] == "AVAILABLE"
    assert glue.register_schema_version(SchemaId={"SchemaName": "s"}, SchemaDefinition='"int"')["VersionNumber"] == 1
    with refused("AlreadyExistsException"):
        glue.create_schema(SchemaName="s", DataFormat="JSON")


def test_an_incompatible_version_is_numbered_and_the_log_names_the_field(glue, catalog):
    create_schema(glue, record("id"))
    failed = register(glue, record("id", "amount"))
    assert (failed["VersionNumber"], failed["Status"]) == (2, "FAILURE")
    logged = catalog.calls()[-1]
    assert "version 2 of r/s has the status FAILURE" in logged.message
    assert "what version 1 writes. Order.amount: " in logged.hint
    schema = glue.get_schema(**SCHEMA)
    assert (schema["LatestSchemaVersion"], schema["NextSchemaVersion"], schema["SchemaCheckpoint"]) == (2, 3, 1)
    assert glue.get_schema_by_definition(**SCHEMA, SchemaDefinition=record("id", "amount"))["Status"] == "FAILURE"
    register(glue, record("amount"))  # It could read version 2.
    assert versions(glue) == {1: "AVAILABLE", 2: "FAILURE", 3: "FAILURE"}


@pytest.mark.parametrize(
    ("data_format", "text", "spaced"),
    [
        ("AVRO", record("a"), json.dumps(json.loads(record("a")), indent=4)),
        ("JSON", '{"type":"object"}', '{ "type" :\n"object" } '),
        ("PROTOBUF", "message M{optional int32 a=1;}", "message M {\n\toptional int32 a = 1;\n}\n"),
    ],
)
def test_white_space_makes_no_new_version(glue, data_format, text, spaced):
    first = create_schema(glue, spaced, data_format=data_format)["SchemaVersionId"]
    assert register(glue, text)["SchemaVersionId"] == first
    assert glue.get_schema_version(SchemaVersionId=first)["SchemaDefinition"] == spaced


def test_racing_registrations_get_one_version_for_each_definition(glue):
    create_schema(glue, record())
    definitions = [record(**{f"f{index // 8}": "int"}) for index in range(64)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda definition: register(glue, definition), definitions))
    assert (
        len({(definition, reply["SchemaVersionId"]) for definition, reply in zip(definitions, replies, strict=True)})
        == 8
    )
    assert sorted(versions(glue)) == list(range(1, 10))


def test_racing_definitions_are_judged_against_the_winner(glue):
    create_schema(glue, record(), mode="FULL")
    definitions = [
        json.dumps(
            {
                "type": "record",
                "name": "Order",
                "fields": [{"name": "f", "type": {"type": "fixed", "name": "F", "size": size}, "default": "x" * size}],
            }
        )
        for size in range(8)
    ]
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda definition: register(glue, definition)["Status"], definitions))
    assert sorted(statuses) == ["AVAILABLE"] + ["FAILURE"] * 7


def test_modes_and_checkpoints(glue):
    create_schema(glue, record("a"), mode="NONE")
    with refused(INVALID, "Schema version checkpoint is missing."):
        glue.update_schema(**SCHEMA, Compatibility="FULL")
    with refused(INVALID, "Cannot update to the same compatibility setting."):
        glue.update_schema(**SCHEMA, **LATEST, Compatibility="NONE")
    glue.update_schema(**SCHEMA, **LATEST, Compatibility="DISABLED")
    ids = "SchemaId(schemaArn=null, schemaName=s, registryName=r)"
    with refused(INVALID, f"Compatibility DISABLED does not allow versioning. SchemaId: {ids}"):
        register(glue, record("b"))
    glue.update_schema(**SCHEMA, **LATEST, Compatibility="NONE")
    assert register(glue, record("b"))["VersionNumber"] == 2
    glue.update_schema(**SCHEMA, **number(2))
    assert glue.get_schema(**SCHEMA)["SchemaCheckpoint"] == 2


def test_deleting_versions(glue):
    create_schema(glue, record(), mode="NONE")
    for name in "bcde":
        register(glue, record(name))
    glue.update_schema(**SCHEMA, **number(2))
    with refused(INVALID, "Cannot delete checkpoint version."):
        glue.delete_schema_versions(**SCHEMA, Versions="2-3")
    for text in ("1", "0", "4-3", "3,4", "3-", "9" * 30):
        with refused(INVALID):
            glue.delete_schema_versions(**SCHEMA, Versions=text)
    assert glue.delete_schema_versions(**SCHEMA, Versions="4-5")["SchemaVersionErrors"] == []
    [error] = glue.delete_schema_versions(**SCHEMA, Versions="3-4")["SchemaVersionErrors"]
    assert (error["VersionNumber"], error["ErrorDetails"]["ErrorCode"]) == (4, NOT_FOUND)
    assert glue.get_schema_version(**SCHEMA, **LATEST)["VersionNumber"] == 2
    assert register(glue, record("e"))["VersionNumber"] == 6


def test_pages(glue, catalog):
    create_schema(glue, record(), mode="NONE")
    for index in range(29):
        register(glue, record(f"f{index}"))
    assert len(glue.list_schema_versions(**SCHEMA)["Schemas"]) == 25
    assert "NextToken" not in glue.list_schema_versions(**SCHEMA, MaxResults=30)
    assert sorted(versions(glue)) == list(range(1, 31))
    for size in (0, 101):
        with refused(
            INVALID, f"MaxResults cannot be greater than 100 (or) less than or equal to 0. MaxResults: {size}"
        ):
            glue.list_registries(MaxResults=size)
    catalog.set_awkward(seed=1)
    assert sorted(versions(glue)) == list(range(1, 31))


def test_metadata(glue):
    version = {"SchemaVersionId": create_schema(glue, record())["SchemaVersionId"]}

    def pair(key, value):
        return {"MetadataKeyValue": {"MetadataKey": key, "MetadataValue": value}}

    def query(**members):
        found = glue.query_schema_version_metadata(**version, **members)["MetadataInfoMap"]
        return {
            key: [each["MetadataValue"] for each in (info, *info["OtherMetadataValueList"])]
            for key, info in found.items()
        }

    assert glue.put_schema_version_metadata(**SCHEMA, **LATEST, **pair("k", "old"))["VersionNumber"] == 1
    glue.put_schema_version_metadata(**version, **pair("k", "new"))
    assert query() == {"k": ["new", "old"]}
    assert query(MetadataList=[pair("k", "old")["MetadataKeyValue"]]) == {"k": ["old"]}
    with refused("AlreadyExistsException"):
        glue.put_schema_version_metadata(**version, **pair("k", "old"))
    with refused(INVALID):
        glue.put_schema_version_metadata(**version, **pair("k", "a b"))
    for value in ("new", "old"):
        glue.remove_schema_version_metadata(**version, **pair("k", value))
    assert query() == {}
    with refused(
        NOT_FOUND, f"Metadata is not found for the schema version. SchemaVersionId: {version['SchemaVersionId']} "
    ):
        glue.remove_schema_version_metadata(**version, **pair("k", "old"))
    for key in "0123456789":
        glue.put_schema_version_metadata(**version, **pair(key, "v"))
    with refused(
        "ResourceNumberLimitExceededException", "Your resource limits for Schema Version Metadata have been exceeded."
    ):
        glue.put_schema_version_metadata(**version, **pair("k", "v"))
    token = glue.query_schema_version_metadata(**version, MaxResults=8)["NextToken"]
    assert query(NextToken=token) == {"8": ["v"], "9": ["v"]}


@pytest.mark.parametrize(
    ("data_format", "old", "new", "patch"),
    [
        (
            "AVRO",
            record("a", "c"),
            record("a", "b", "c"),
            [{"op": "add", "path": "/fields/1", "value": {"name": "b", "type": "string"}}],
        ),
        (
            "JSON",
            '{"a/b":1,"c":2}',
            '{"c":3}',
            [{"op": "remove", "path": "/a~1b"}, {"op": "replace", "path": "/c", "value": 3}],
        ),
        ("PROTOBUF", "message A {}", "message B {}", [{"op": "replace", "path": "/messageType/0/name", "value": "B"}]),
    ],
)
def test_a_diff_is_a_json_patch(glue, data_format, old, new, patch):
    create_schema(glue, old, "NONE", data_format)
    register(glue, new)
    sides = {"FirstSchemaVersionNumber": {"VersionNumber": 1}, "SecondSchemaVersionNumber": {"LatestVersion": True}}
    assert json.loads(glue.get_schema_versions_diff(**SCHEMA, **sides, SchemaDiffType="SYNTAX_DIFF")["Diff"]) == patch


def test_grpc_gives_the_same(glue, cli):
    create_schema(glue, record("a"))
    found = json.loads(cli("call", "GetSchemaVersion", json.dumps(SCHEMA | LATEST)).stdout)
    assert found | {"ResponseMetadata": None} == glue.get_schema_version(**SCHEMA, **LATEST) | {
        "ResponseMetadata": None
    }


def test_a_definition_that_is_too_long(glue):
    with refused(
        INVALID, "The resource name contains too many or too few characters. Parameter Name: schemaDefinition"
    ):
        glue.create_schema(SchemaName="s", DataFormat="JSON", SchemaDefinition="{}".ljust(170_001))
