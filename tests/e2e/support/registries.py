"""Definitions and calls that the Schema Registry's tests share."""

import json

SCHEMA = {"SchemaId": {"RegistryName": "r", "SchemaName": "s"}}
LATEST = {"SchemaVersionNumber": {"LatestVersion": True}}


def number(version):
    return {"SchemaVersionNumber": {"VersionNumber": version}}


def record(*required, **with_default):
    """An Avro record. The required fields are strings."""
    fields = [{"name": name, "type": "string"} for name in required]
    fields += [{"name": name, "type": kind, "default": 0} for name, kind in with_default.items()]
    return json.dumps({"type": "record", "name": "Order", "fields": fields})


def create_schema(glue, definition, mode="BACKWARD", data_format="AVRO", **members):
    """Creates r/s, with its registry."""
    glue.create_registry(RegistryName="r")
    return glue.create_schema(
        RegistryId={"RegistryName": "r"},
        SchemaName="s",
        DataFormat=data_format,
        Compatibility=mode,
        SchemaDefinition=definition,
        **members,
    )


def register(glue, definition):
    return glue.register_schema_version(**SCHEMA, SchemaDefinition=definition)


def versions(glue):
    pages = glue.get_paginator("list_schema_versions").paginate(**SCHEMA)
    return {version["VersionNumber"]: version["Status"] for page in pages for version in page["Schemas"]}


def passes(glue, data_format, mode, old, new):
    """Whether `new` may follow `old`, in a schema that is then deleted."""
    glue.create_schema(SchemaName="trial", DataFormat=data_format, Compatibility=mode, SchemaDefinition=old)
    status = glue.register_schema_version(SchemaId={"SchemaName": "trial"}, SchemaDefinition=new)["Status"]
    glue.delete_schema(SchemaId={"SchemaName": "trial"})
    return {"AVAILABLE": True, "FAILURE": False}[status]
