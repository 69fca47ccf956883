"""Each recursive reader takes its deepest input where threads get little stack by default, as on macOS."""

import bisect
import itertools
import json

import pyarrow as pa
import pytest

from iceberg_rest import ID, TABLES, Rest
from lakes import (
    AVRO_SERDE,
    ORC_SERDE,
    PARQUET_SERDE,
    columns,
    create_crawler,
    formats_of,
    last_crawl,
    orc_bytes,
    parquet_bytes,
    write,
)
from programs import DEFAULT_ACCOUNT, Server
from raw_calls import Grpc, Http
from shapes import TABLE, add_partitions, create_table

THREAD_STACK_KIB_ON_MACOS = 512
TOO_DEEP = 512
JSON_SERDE = "org.openx.data.jsonserde.JsonSerDe"

_numbers = itertools.count()


def new_name():
    return f"n{next(_numbers)}"


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return tmp_path_factory.mktemp("deep")


@pytest.fixture
def server(tmp_path, lake):
    """The C library takes a thread's default stack from this limit."""
    server = Server(
        tmp_path, ["--s3-dir", lake], prefix=["sh", "-c", f'ulimit -s {THREAD_STACK_KIB_ON_MACOS} && exec "$@"', "sh"]
    )
    create_table(server.client(), "k:int", StorageDescriptor={"Columns": columns(a="int")})
    add_partitions(server.client(), [["1"]])
    yield server
    assert server.stop() == 0, server.log()


@pytest.fixture(params=[Http, Grpc])
def api(request, server):
    protocol = request.param(server, DEFAULT_ACCOUNT)
    with protocol.connection:
        yield protocol


def deepest(accepts):
    """The search also tries the first depth that is refused."""
    return bisect.bisect(range(1, TOO_DEEP + 1), False, key=lambda depth: not accepts(depth))


def nest(before, core, after, depth):
    return before * depth + core + after * depth


def array_type(depth):
    return nest("array<", "int", ">", depth)


def avro_schema(depth, core='"int"'):
    field = nest('{"type": "array", "items": ', core, "}", depth)
    return f'{{"type": "record", "name": "Row", "fields": [{{"name": "a", "type": {field}}}]}}'


def iceberg_type(depth):
    kind = "long"
    for level in range(depth):
        kind = {"type": "list", "element-id": level + 2, "element": kind, "element-required": False}
    return kind


def filtering(before, after):
    def accepts(api, depth):
        return not api.ask("GetPartitions", TABLE | {"Expression": nest(before, "k=1", after, depth)}).error

    return accepts


def querying(start, before, core, after):
    def accepts(api, depth):
        return not api.ask(
            "ExplainSql", {"DatabaseName": "db", "Query": start + nest(before, core, after, depth)}
        ).error

    return accepts


def declares_a_type(api, depth):
    text = f"CREATE EXTERNAL TABLE db.{new_name()} (a {array_type(depth)}) LOCATION 's3://b/t'"
    return not api.ask("RunSql", {"Scripts": [{"Text": text}]}).error


def evolving(data_format, definition):
    """definition(depth, is_second) gives two versions that differ only at the bottom."""

    def accepts(api, depth):
        name = {"SchemaName": new_name()}
        first = {"DataFormat": data_format, "Compatibility": "BACKWARD", "SchemaDefinition": definition(depth, False)}
        if api.ask("CreateSchema", name | first).error:
            return False
        second = api.ask("RegisterSchemaVersion", {"SchemaId": name, "SchemaDefinition": definition(depth, True)})
        return not second.error and second.body["Status"] == "AVAILABLE"

    return accepts


def avro_version(depth, is_second):
    return avro_schema(depth, '"long"' if is_second else '"int"')


def json_schema_version(depth, is_second):
    return nest('{"type": "array", "items": ', json.dumps({"type": "number" if is_second else "integer"}), "}", depth)


def protobuf_version(depth, is_second):
    return 'syntax = "proto3";' + nest("message M {", "int32 a = 1;" + "int32 b = 2;" * is_second, "}", depth)


def creates_an_iceberg_table(api, depth):
    name = new_name()
    table = {
        "Name": name,
        "TableType": "EXTERNAL_TABLE",
        "StorageDescriptor": {"Location": f"s3://b/{name}", "Columns": columns(a=array_type(depth))},
    }
    iceberg = {"IcebergInput": {"MetadataOperation": "CREATE"}}
    return not api.ask(
        "CreateTable", {"DatabaseName": "db", "TableInput": table, "OpenTableFormatInput": iceberg}
    ).error


@pytest.mark.parametrize(
    ("accepts", "at_least"),
    [
        pytest.param(filtering("(", ")"), 256, id="filter brackets"),
        pytest.param(filtering("NOT ", ""), 256, id="filter NOT"),
        pytest.param(querying("SELECT a FROM t WHERE ", "(", "k = 1", ")"), 60, id="SQL brackets"),
        pytest.param(querying("SELECT a FROM t WHERE ", "NOT ", "k = 1", ""), 60, id="SQL NOT"),
        pytest.param(querying("SELECT a FROM t WHERE 1 = ", "abs(", "k", ")"), 60, id="SQL calls"),
        pytest.param(querying("", "SELECT a FROM (", "TABLE t", ")"), 60, id="SQL subqueries"),
        pytest.param(declares_a_type, 199, id="DDL type"),
        pytest.param(evolving("AVRO", avro_version), 190, id="Avro"),
        pytest.param(evolving("JSON", json_schema_version), 60, id="JSON Schema"),
        pytest.param(evolving("PROTOBUF", protobuf_version), 30, id="Protobuf"),
        pytest.param(creates_an_iceberg_table, 45, id="Iceberg"),
    ],
)
def test_a_request(api, lake, accepts, at_least):
    (lake / "b").mkdir(exist_ok=True)
    assert at_least <= deepest(lambda depth: accepts(api, depth)) < TOO_DEEP


def test_a_policy(api):
    """No policy nests, so the deepest JSON that is read at all is refused for its shape."""

    def is_read(depth):
        policy = '{"Statement": ' + nest("[", "", "]", 4 * depth) + "}"
        answer = api.ask("SetAccessPolicy", {"AccessKey": "key", "PolicyInJson": policy})
        assert answer.error
        return "is not JSON" not in answer.error

    assert 250 <= deepest(is_read) < TOO_DEEP


def test_the_json_of_a_call(server):
    api = Http(server, DEFAULT_ACCOUNT)
    with api.connection:
        depth = deepest(lambda depth: not api.send("GetDatabases", nest('{"a":', "1", "}", depth).encode()).error)
    assert 60 <= depth < TOO_DEEP


def test_icebergs_rest_api(server, lake):
    (lake / "b").mkdir(exist_ok=True)

    def accepts(depth):
        name = new_name()
        schema = {"type": "struct", "fields": [ID | {"type": iceberg_type(depth)}]}
        body = {"name": name, "schema": schema, "location": f"s3://b/{name}"}
        return Rest(server, DEFAULT_ACCOUNT).send("POST", TABLES, body)[0] == 200

    assert 45 <= deepest(accepts) < TOO_DEEP


def arrow_column(depth):
    kind = pa.int32()
    for _ in range(depth):
        kind = pa.list_(kind)
    return {"a": pa.array([None], kind)}


def avro_file(depth):
    """A header alone, since fastavro recurses too."""
    schema = avro_schema(depth).encode()
    size = 2 * len(schema)  # In zigzag form, as two bytes of seven bits.
    return b"Obj\x01\x02\x16avro.schema" + bytes([size & 0x7F | 0x80, size >> 7]) + schema + b"\0" + bytes(16)


FILES = [
    pytest.param(JSON_SERDE, lambda depth: '{"a": ' + nest("[", "1", "]", depth) + "}", 99, id="JSON"),
    pytest.param(AVRO_SERDE, avro_file, 197, id="Avro"),
    pytest.param(ORC_SERDE, lambda depth: orc_bytes(arrow_column(depth)), 199, id="ORC"),
    pytest.param(PARQUET_SERDE, lambda depth: parquet_bytes(arrow_column(depth)), 49, id="Parquet"),
]


@pytest.mark.parametrize(("serde", "content", "depth"), FILES)
def test_a_file_that_is_judged(server, api, lake, serde, content, depth):
    name = new_name()
    write(lake / f"b/{name}/f", content(depth))
    descriptor = {"Location": f"s3://b/{name}/", "Columns": columns(a=array_type(depth)), **formats_of(serde)}
    create_table(server.client(), name=name, StorageDescriptor=descriptor)
    drift = api.ask("FindDrift", {"DatabaseName": "db", "TableName": name, "Files": True}).body
    assert int(drift["Files"]) == 1
    assert not any(drift.get(member) for member in ("Schemas", "Unreadable", "Misreadings")), drift


@pytest.mark.parametrize(("serde", "content", "depth"), FILES)
def test_a_file_that_is_crawled(server, lake, serde, content, depth):
    glue = server.client()
    for name, levels in {"deepest": depth, "deeper": depth + 1}.items():
        folder = new_name()
        write(lake / f"b/{folder}/{name}/f", content(levels))
        create_crawler(glue, f"s3://b/{folder}/{name}", name=name)
        glue.start_crawler(Name=name)
        assert last_crawl(glue, name)["Status"] == "SUCCEEDED"
    found = {
        table["Name"]: table["StorageDescriptor"]["Columns"]
        for table in glue.get_tables(DatabaseName="lake")["TableList"]
    }
    assert found["deepest"] == columns(a=array_type(depth))
    assert not found.get("deeper")
