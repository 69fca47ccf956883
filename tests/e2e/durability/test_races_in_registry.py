"""Calls of the Schema Registry that overlap."""

import json

import pytest

from plain_client import PlainClient
from racing import RACERS, meanwhile, race
from registries import LATEST, SCHEMA, number

NEW_SCHEMA = {"RegistryId": {"RegistryName": "r"}, "SchemaName": "s"}


def avro(field, kind):
    fields = [{"name": field, "type": ["null", kind], "default": None}]
    return json.dumps({"type": "record", "name": "Order", "fields": fields})


def json_schema(field, kind):
    return json.dumps({"type": "object", "properties": {field: {"type": kind}}})


def protobuf(field, kind):
    return f'syntax = "proto3"; message Order {{ {kind} {field} = 1; }}'


@pytest.fixture
def server(checked_server):
    PlainClient(checked_server)("CreateRegistry", RegistryName="r")
    return checked_server


def register(client, definition):
    return client("RegisterSchemaVersion", **SCHEMA, SchemaDefinition=definition)


@pytest.mark.parametrize(("data_format", "define"), [("AVRO", avro), ("JSON", json_schema), ("PROTOBUF", protobuf)])
def test_racing_definitions_each_get_one_number(server, data_format, define):
    client = PlainClient(server)
    first = {"DataFormat": data_format, "Compatibility": "BACKWARD", "SchemaDefinition": define("first", "string")}
    created = race(
        server, lambda client, _: client.unless("AlreadyExistsException", "CreateSchema", **NEW_SCHEMA, **first)
    )
    assert created.count(None) == RACERS - 1
    latest = [1]

    def read_latest(client, _):
        latest.append(client("GetSchemaVersion", **SCHEMA, **LATEST)["VersionNumber"])

    def register_all(client, racer):
        """Each racer begins with another of the same definitions."""
        texts = [define(f"f{(int(racer) + step) % RACERS}", "string") for step in range(RACERS)]
        return {text: register(client, text)["VersionNumber"] for text in texts}

    with meanwhile(server, read_latest) as let_them_run:
        let_them_run()
        numbers, *others = race(server, register_all)
    assert others == [numbers] * (RACERS - 1)
    assert sorted(numbers.values()) == list(range(2, RACERS + 2))
    assert latest == sorted(latest)
    for text, version in numbers.items():
        assert client("GetSchemaVersion", **SCHEMA, **number(version))["SchemaDefinition"] == text


def test_of_racing_definitions_that_exclude_each_other_exactly_one_passes(server):
    client = PlainClient(server)
    client("CreateSchema", **NEW_SCHEMA, DataFormat="AVRO", Compatibility="FULL_ALL", SchemaDefinition=avro("a", "int"))
    for field in ("b", "c", "d"):

        def run(client, racer, field=field):
            return register(client, avro(field, {"type": "fixed", "name": "F", "size": int(racer) + 1}))["Status"]

        assert sorted(race(server, run)) == ["AVAILABLE"] + ["FAILURE"] * (RACERS - 1)


def test_racing_metadata_is_all_kept(server):
    client = PlainClient(server)
    client("CreateSchema", **NEW_SCHEMA, DataFormat="AVRO", Compatibility="NONE", SchemaDefinition=avro("a", "int"))

    def put(client, racer):
        pair = {"MetadataKey": f"k{racer}", "MetadataValue": racer}
        client("PutSchemaVersionMetadata", **SCHEMA, **number(1), MetadataKeyValue=pair)

    race(server, put)
    found = client("QuerySchemaVersionMetadata", **SCHEMA, **number(1))["MetadataInfoMap"]
    assert {key: info["MetadataValue"] for key, info in found.items()} == {f"k{n}": str(n) for n in range(RACERS)}
