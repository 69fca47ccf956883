"""The sweep's entries for the Schema Registry. Each makes what it needs, and removes it."""

from servers import admin, glue
from sweep_entry import Entry

REGISTRY = {"RegistryId": {"RegistryName": "new_$n"}}
SCHEMA = {"SchemaId": {"RegistryName": "new_$n", "SchemaName": "s"}}
FIRST = {"VersionNumber": 1}
VERSION = SCHEMA | {"SchemaVersionNumber": FIRST}
PAIR = {"MetadataKeyValue": {"MetadataKey": "k", "MetadataValue": "v"}}
AVRO = {"DataFormat": "AVRO", "SchemaDefinition": '{"type": "array", "items": "int"}'}

CREATE_REGISTRY = glue("CreateRegistry", RegistryName="new_$n")
DELETE_REGISTRY = glue("DeleteRegistry", **REGISTRY)
CREATE_SCHEMA = glue("CreateSchema", **REGISTRY, SchemaName="s", Compatibility="BACKWARD", **AVRO)
REGISTER = glue("RegisterSchemaVersion", **SCHEMA, SchemaDefinition='{"type": "array", "items": "long"}')
PUT_METADATA = glue("PutSchemaVersionMetadata", **VERSION, **PAIR)
DIFF = {"FirstSchemaVersionNumber": FIRST, "SecondSchemaVersionNumber": {"VersionNumber": 2}}


def on_schema(action, *before, items=0):
    return Entry(action, items, before=[CREATE_REGISTRY, CREATE_SCHEMA, *before], after=[DELETE_REGISTRY])


_ENTRIES = [
    Entry(CREATE_REGISTRY, after=[DELETE_REGISTRY]),
    on_schema(glue("GetRegistry", **REGISTRY)),
    on_schema(glue("ListRegistries", MaxResults=1), items=1),
    on_schema(glue("UpdateRegistry", **REGISTRY, Description="changed")),
    Entry(DELETE_REGISTRY, before=[CREATE_REGISTRY, CREATE_SCHEMA]),
    Entry(CREATE_SCHEMA, before=[CREATE_REGISTRY], after=[DELETE_REGISTRY]),
    on_schema(glue("GetSchema", **SCHEMA)),
    on_schema(glue("ListSchemas", **REGISTRY), items=1),
    on_schema(glue("UpdateSchema", **SCHEMA, Description="changed")),
    on_schema(glue("DeleteSchema", **SCHEMA)),
    on_schema(REGISTER),
    on_schema(glue("GetSchemaVersion", **VERSION)),
    on_schema(admin("ExplainSchemaVersion", **VERSION)),
    on_schema(glue("GetSchemaByDefinition", **SCHEMA, SchemaDefinition=AVRO["SchemaDefinition"])),
    on_schema(glue("ListSchemaVersions", **SCHEMA), items=1),
    on_schema(glue("DeleteSchemaVersions", **SCHEMA, Versions="2"), REGISTER),
    Entry(glue("CheckSchemaVersionValidity", **AVRO)),
    on_schema(glue("GetSchemaVersionsDiff", **SCHEMA, **DIFF, SchemaDiffType="SYNTAX_DIFF"), REGISTER),
    on_schema(PUT_METADATA),
    on_schema(glue("QuerySchemaVersionMetadata", **VERSION), PUT_METADATA),
    on_schema(glue("RemoveSchemaVersionMetadata", **VERSION, **PAIR), PUT_METADATA),
]
# One at a time, since moto allows only 10 registries.
REGISTRY_ENTRIES = [entry._replace(alone=True) for entry in _ENTRIES]
