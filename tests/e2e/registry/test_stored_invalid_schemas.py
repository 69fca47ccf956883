"""Versions that a catalog holds, though they would be refused as new ones."""

import json

import pytest

from checks import refused, unpack


def avro(*fields):
    return json.dumps({"type": "record", "name": "R", "fields": fields})


def json_schema(draft, a, **more):
    root = {"$schema": f"http://json-schema.org/draft-0{draft}/schema#", "properties": {"a": a}}
    return json.dumps(root | more)


TEXT = {"type": "string"}
# By the name of its schema: the format, the stored version, one that may follow it, and one that may not.
STORED = {
    "union": (
        "AVRO",
        avro({"name": "a", "type": ["string", "null"], "default": None}),
        avro({"name": "a", "type": ["null", "string"], "default": None}),
        avro({"name": "a", "type": "string"}),
    ),
    "group": (
        "PROTOBUF",
        "message M { optional string a = 1; optional group G = 2 { optional int32 b = 3; } }",
        "message M { optional string a = 1; }",
        "message M { optional int32 a = 1; }",
    ),
    "extensions": (
        "PROTOBUF",
        "message M { optional string a = 1; extensions 5 to 9; } extend M { optional int32 b = 5; }",
        "message M { optional string a = 1; }",
        "message M { optional int32 a = 1; }",
    ),
    "draft4": (
        "JSON",
        json_schema(4, TEXT | {"not": False, "minLength": 1.0}, required=[], exclusiveMinimum=0),
        json_schema(4, TEXT, minimum=0, exclusiveMinimum=True),
        json_schema(4, TEXT, minimum=1),
    ),
    "draft7": (
        "JSON",
        json_schema(
            7, TEXT | {"$comment": 1, "pattern": "("}, required=["a", "a"], maximum=10**30 + 1, exclusiveMaximum=True
        ),
        json_schema(7, TEXT, required=["a"], exclusiveMaximum=10**30 + 1),
        json_schema(7, TEXT, required=["b"]),
    ),
}


@pytest.fixture(params=["opened", "imported"])
def holder(request, start_server, tmp_path):
    """A server with STORED. The archive has a data folder and its export, and is never made again."""
    unpack("invalid-schemas.tar.gz", tmp_path)
    if request.param == "opened":
        return start_server("--data-dir", tmp_path / "data")
    server = start_server()
    assert server.cli("import", tmp_path / "export.jsonl").returncode == 0
    assert server.log().count("is imported, but Glue would refuse it") == len(STORED)
    return server


def test_they_work_as_any_other(holder):
    glue = holder.client()
    assert holder.cli("check").returncode == 0
    glue.create_database(DatabaseInput={"Name": "db"})
    for name, (data_format, stored, compatible, incompatible) in STORED.items():
        schema = {"SchemaId": {"SchemaName": name}}
        version = glue.get_schema_version(**schema, SchemaVersionNumber={"VersionNumber": 1})
        assert (version["SchemaDefinition"], version["Status"]) == (stored, "AVAILABLE")
        for find in (glue.get_schema_by_definition, glue.register_schema_version):
            assert find(**schema, SchemaDefinition=stored)["SchemaVersionId"] == version["SchemaVersionId"]

        glue.create_table(
            DatabaseName="db", TableInput={"Name": name, "StorageDescriptor": {"SchemaReference": schema}}
        )
        columns = glue.get_table(DatabaseName="db", Name=name)["Table"]["StorageDescriptor"]["Columns"]
        assert columns[0] == {"Name": "a", "Type": "string"}

        assert glue.register_schema_version(**schema, SchemaDefinition=incompatible)["Status"] == "FAILURE"
        assert glue.register_schema_version(**schema, SchemaDefinition=compatible)["Status"] == "AVAILABLE"
        numbers = {"FirstSchemaVersionNumber": {"VersionNumber": 1}, "SecondSchemaVersionNumber": {"VersionNumber": 3}}
        assert json.loads(glue.get_schema_versions_diff(**schema, **numbers, SchemaDiffType="SYNTAX_DIFF")["Diff"])

        with refused("InvalidInputException"):
            glue.create_schema(SchemaName="new", DataFormat=data_format, SchemaDefinition=stored)
        glue.create_schema(SchemaName=f"new-{name}", DataFormat=data_format, SchemaDefinition=compatible)
        for call in (glue.get_schema_by_definition, glue.register_schema_version):
            with refused("InvalidInputException"):
                call(SchemaId={"SchemaName": f"new-{name}"}, SchemaDefinition=stored)


def test_a_neighbouring_number_is_another_definition(holder):
    neighbour = STORED["draft7"][1].replace(str(10**30 + 1), str(10**30 + 2))
    with refused("InvalidInputException"):
        holder.client().get_schema_by_definition(SchemaId={"SchemaName": "draft7"}, SchemaDefinition=neighbour)
