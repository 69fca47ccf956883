"""Glue's Iceberg endpoint: its replies and its refusals."""

import gzip
import json
import re

import pytest

from iceberg_rest import ID, NEW_TABLE, TABLE, TABLES, Rest, append_updates, set_properties
from policy_documents import document, statement


def test_config_and_prefixes(rest, account):
    config = rest("GET", f"/iceberg/v1/config?warehouse={account}")
    assert config == rest("GET", "/iceberg/v1/config")
    assert (set(config), config["overrides"]) == ({"defaults", "overrides"}, {"prefix": f"catalogs/{account}"})
    assert {"prefix": account, "rest.signing-name": "glue"}.items() <= config["defaults"].items()
    for prefix in [f"catalogs/{account}", f"catalogs%2F{account}", "catalogs/:"]:
        assert rest("GET", f"/iceberg/v1/{prefix}/namespaces?pageToken=") == {"namespaces": [["db"]]}
    assert rest.refusal("GET", "/iceberg/v1/namespaces")[2] == "Prefix must follow the 'catalogs/{catalogId}' format."
    assert rest.refusal("GET", "/iceberg/v1/config?warehouse=nothing")[::2] == (404, "Catalog not found.")


def test_a_namespace_is_a_database(rest, glue):
    body = {"namespace": ["Sales"], "properties": {"location": "s3://b/sales", "a": "1"}}
    assert rest("POST", "namespaces", body) == body | {"namespace": ["sales"]}
    assert glue.get_database(Name="sales")["Database"]["LocationUri"] == "s3://b/sales"
    assert rest.refusal("POST", "namespaces", body)[:2] == (409, "AlreadyExists")
    changed = rest("POST", "namespaces/sales/properties", {"updates": {"b": "2"}, "removals": ["location", "c"]})
    assert changed == {"updated": ["b"], "removed": ["location"], "missing": ["c"]}
    assert rest("GET", "namespaces/sales")["properties"] == {"a": "1", "b": "2"}
    assert [rest.send(method, "namespaces/sales")[0] for method in ("HEAD", "DELETE", "HEAD")] == [204, 204, 404]
    assert rest.refusal("GET", "namespaces/sales/tables") == (404, "NoSuchNamespace", "Namespace does not exist: sales")


def test_a_new_table(rest, glue, create, location, stored):
    point = {"type": "struct", "fields": [{"id": 7, "name": "X", "type": "timestamptz", "required": True}]}
    fields = [
        {
            "id": 0,
            "name": "Points",
            "type": {"type": "list", "element-id": 5, "element": point, "element-required": True},
        },
        {"id": 9, "name": "price", "type": "decimal(5,2)", "doc": None},
    ]
    spec = {"fields": [{"source-id": 9, "field-id": 77, "name": "cheap", "transform": "truncate[10]"}]}
    schema = {"type": "struct", "fields": [field | {"required": False} for field in fields]}
    reply = create(schema=schema, properties={"format-version": "2", "a": "1"}, **{"partition-spec": spec})
    assert re.fullmatch(rf"{location}/metadata/00000-[-0-9a-f]{{36}}\.metadata\.json", reply["metadata-location"])
    metadata = stored()
    [points, price] = metadata["schemas"][0]["fields"]
    assert (points["id"], price["id"], points["type"]["element-id"], metadata["last-column-id"]) == (1, 2, 3, 4)
    assert metadata["partition-specs"][0]["fields"] == [spec["fields"][0] | {"source-id": 2, "field-id": 1000}]
    assert metadata["properties"] == {"a": "1", "write.parquet.compression-codec": "zstd"}
    assert metadata["current-snapshot-id"] == -1
    assert {"a": "1", "table_type": "iceberg"}.items() <= reply["config"].items()
    assert rest("GET", TABLE) == reply | {"config": reply["config"] | {"client.region": "us-east-1"}}
    table = glue.get_table(DatabaseName="db", Name="t")["Table"]
    assert [(column["Name"], column["Type"]) for column in table["StorageDescriptor"]["Columns"]] == [
        ("points", "array<struct<X:timestamp>>"),
        ("price", "decimal(5,2)"),
    ]


def test_a_commit_writes_the_next_file_only_if_it_changes_something(rest, glue, create, metadata_file, stored):
    first = create(properties={"old": "1"})["metadata-location"]
    metadata = rest.commit(set_properties(a="1"), {"action": "remove-properties", "removals": ["old"]})
    assert (metadata["metadata-log"], metadata["statistics-files"], "statistics" in metadata) == ([], [], False)
    assert ([entry["metadata-file"] for entry in stored()["metadata-log"]], stored()["statistics"]) == ([first], [])
    assert rest.commit(set_properties(a="1")) == metadata
    assert sorted(file.name[:5] for file in metadata_file().parent.iterdir()) == ["00000", "00001"]
    [version] = glue.get_table_versions(DatabaseName="db", TableName="t")["TableVersions"]
    parameters = version["Table"]["Parameters"]
    assert (version["VersionId"], parameters["previous_metadata_location"], "old" in parameters) == ("1", first, False)


def test_a_dropped_column_stays_in_glue(rest, glue, cli, create):
    create()
    schema = {"type": "struct", "fields": [ID | {"id": 2, "name": "n"}]}
    rest.commit({"action": "add-schema", "schema": schema}, {"action": "set-current-schema", "schema-id": -1})
    columns = glue.get_table(DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]["Columns"]
    assert [(each["Name"], each["Parameters"]["iceberg.field.current"]) for each in columns] == [
        ("n", "true"),
        ("id", "false"),
    ]

    assert cli("sql", "-e", "SHOW COLUMNS FROM db.t").stdout.split() == ["n"]


def test_a_drop_leaves_the_files(rest, create, metadata_file):
    create()
    file = metadata_file()
    assert rest.refusal("DELETE", "namespaces/db") == (409, "NamespaceNotEmpty", "Namespace db is not empty.")
    assert [rest.send(method, f"{TABLE}?purgeRequested=False")[0] for method in ("HEAD", "DELETE", "HEAD")] == [
        204,
        204,
        404,
    ]
    assert file.exists()
    assert rest.refusal("GET", TABLE) == (404, "NoSuchTable", "Table does not exist: db.t")


def test_the_listing_has_other_tables_and_no_views(rest, glue):
    for number in range(101):
        glue.create_table(
            DatabaseName="db", TableInput={"Name": f"t{number:03}", "TableType": "VIRTUAL_VIEW" * (number < 100)}
        )
    first = rest("GET", TABLES)
    assert first["identifiers"] == []
    last = rest("GET", f"{TABLES}?pageToken={first['next-page-token']}")
    assert last == {"identifiers": [{"namespace": ["db"], "name": "t100"}]}
    for method in ("GET", "DELETE"):
        message = "Input table is not an iceberg table: t100 (type=null)"
        assert rest.refusal(method, f"{TABLES}/t100") == (404, "NoSuchIcebergTable", message)


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        (
            "POST",
            TABLES,
            {"location": None},
            (400, "Location information cannot be null while creating an iceberg table"),
        ),
        ("POST", TABLES, {"stage-create": True}, (400, "Stage create is not supported")),
        ("POST", TABLES, {"name": "T"}, (409, "Table already exists: db.T")),
        ("POST", "namespaces/none/tables", {}, (404, "Namespace does not exist: none")),
        (
            "DELETE",
            f"{TABLE}?purgeRequested=True",
            None,
            (400, "PurgeRequested cannot be true for Glue iceberg tables."),
        ),
        ("GET", "namespaces?parent=db", None, (400, "Glue dataCatalog does not support multipart namespace.")),
        ("GET", "namespaces/db%1Ft/tables/snapshots", None, (404, "Table does not exist: db\x1ft.snapshots")),
        ("GET", "namespaces/%FF", None, (400, "The URL is not UTF-8.")),
        ("POST", "tables/rename", {}, (406, "RenameTable endpoint is not supported for Glue Catalog.")),
        ("GET", "namespaces/db/views", None, (406, "ListViews endpoint is not supported for Glue Catalog.")),
        ("POST", "transactions/commit", {}, (406, "CommitTransaction endpoint is not supported for Glue Catalog.")),
    ],
)
def test_glues_refusals_write_nothing(rest, create, location, metadata_file, method, path, body, expected):
    create()
    body = None if body is None else NEW_TABLE | {"name": "u", "location": location} | body
    assert rest.refusal(method, path, body)[::2] == expected
    assert len(list(metadata_file().parent.iterdir())) == 1


def test_what_glue_does_not_know(rest):
    assert rest.send("GET", f"{TABLE}/credentials") == (404, b"<UnknownOperationException/>\n")
    assert rest("POST", f"{TABLE}/metrics", {})["Output"]["__type"].endswith("#UnknownOperationException")


def test_a_host_that_could_be_rebound_is_refused(rest):
    assert rest.refusal("GET", "namespaces", Host="pages.example")[:2] == (403, "AccessDenied")
    assert rest.send("GET", "namespaces", Host="gluepot:4570")[0] == 200


@pytest.mark.parametrize("place", ["file://{outside}/t", "s3://{bucket}/../t", "s3://no-bucket/t", "hdfs://host/t"])
def test_a_location_outside_the_lake_is_refused(rest, glue, bucket, tmp_path, place):
    location = place.format(outside=tmp_path, bucket=bucket.name)
    assert rest.refusal("POST", TABLES, NEW_TABLE | {"location": location})[:2] == (400, "InvalidInput")
    assert (glue.get_tables(DatabaseName="db")["TableList"], list(tmp_path.iterdir())) == ([], [])


def test_metadata_over_20_mb_is_refused(rest, create, stored):
    create()
    rest.commit(set_properties(a="x" * 500_000))
    big = [
        {"action": "add-encryption-key", "encryption-key": {"key-id": "k", "encrypted-key-metadata": "x" * (20 << 20)}}
    ]
    assert "20 MB" in rest.refusal("POST", TABLE, {"updates": big})[2]
    big[0]["encryption-key"]["encrypted-key-metadata"] = "x" * ((20 << 20) - 1000)
    assert "would be over Glue's limit of 20 MB" in rest.refusal("POST", TABLE, {"updates": big})[2]
    assert "encryption-keys" not in stored()


def test_a_server_without_a_lake_names_the_flags(start_server, account):
    rest = Rest(start_server(), account)
    rest("POST", "namespaces", {"namespace": ["db"]})
    assert "--s3-dir DIR or --s3-endpoint URL" in rest.refusal("POST", TABLES, NEW_TABLE | {"location": "s3://b/t"})[2]


def test_another_writers_file_keeps_what_gluepot_does_not_know(rest, create, metadata_file, stored):
    create()
    metadata = stored() | {"x-own": {"id": 2**63 - 1}}
    metadata["schemas"][0]["fields"][0]["x-note"] = "kept"
    metadata_file().write_bytes(gzip.compress(json.dumps(metadata).encode()))
    rest.commit(*append_updates(1))
    assert (stored()["x-own"], stored()["schemas"]) == (metadata["x-own"], metadata["schemas"])


def test_policies_faults_and_the_log_apply(rest, catalog, account, create, metadata_file):
    create()
    commit = {"updates": [set_properties(a="1")]}
    catalog.call("AddFault", Kind="THROTTLE", Operation="UpdateTable", Count=1)
    assert rest.refusal("POST", TABLE, commit)[:2] == (429, "Throttling")
    allowed = statement("GetTable UpdateTable", "catalog", "database/db", "table/db/other")
    files = metadata_file().parent
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(document(allowed)))
    status, _, message = rest.refusal("POST", TABLE, commit)
    assert (status, "glue:UpdateTable on resource" in message, "table/db/t" in message) == (403, True, True)
    assert len(list(files.iterdir())) == 1
    assert [call.operation for call in catalog.calls()].count("UpdateTable") == 2


def test_describe(rest, cli, create):
    create(**{"partition-spec": {"fields": [{"source-id": 1, "name": "b", "transform": "bucket[4]"}]}})
    rest.commit(*append_updates(1))
    shown = cli("describe", "db.t").stdout
    assert "Iceberg format 2, partitioned by bucket[4](id) as b." in shown
    assert re.search(r"^1 +id +long +no$", shown, re.MULTILINE)
    assert re.search(r"^1 .* append +1 +main$", shown, re.MULTILINE)


def test_only_a_new_column_goes_to_lower_case(rest, create, metadata_file, stored):
    create()
    metadata_file().write_text(metadata_file().read_text().replace('"name":"id"', '"name":"userId"'))
    fields = [ID | {"name": "userId"}, ID | {"id": 2, "name": "New"}]
    rest.commit({"action": "add-schema", "schema": {"type": "struct", "fields": fields}})
    assert [field["name"] for field in stored()["schemas"][1]["fields"]] == ["userId", "new"]


def test_properties_that_steer_a_commit(rest, create, location, metadata_file):
    bad = NEW_TABLE | {"location": location, "properties": {"write.metadata.previous-versions-max": "x"}}
    assert "whole number" in rest.refusal("POST", TABLES, bad)[2]
    create()
    metadata = rest.commit(set_properties(**{"format-version": "3", "write.metadata.path": f"{location}/elsewhere"}))
    assert (metadata["format-version"], metadata_file().parent.name) == (3, "elsewhere")
