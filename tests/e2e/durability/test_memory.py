"""The server's memory grows neither with its callers, nor with the items in a request, nor with unlike files."""

import json
import os
import re
import resource
from pathlib import Path

import pytest

from checks import needs_linux
from lakes import create_crawler, json_of, write
from raw_calls import Grpc, Http
from shapes import TABLE, create_table

pytestmark = [
    needs_linux("a process's peak memory and prlimit"),
    pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan holds on to freed memory"),
]

MIB = 1 << 20
MILLION = 1_000_000


def status_bytes(server, name):
    return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024


def test_each_writer_does_not_keep_write_buffers_of_its_own(start_server, tmp_path):
    server = start_server("--data-dir", tmp_path / "data")
    create_table(server.client(), "k:string")
    writers = [server.client() for _ in range(8)]  # Each keeps its connection, and so its thread.
    for number, writer in enumerate(writers):
        for batch in range(40):
            rows = [{"Values": [f"{number}-{batch}-{row}"], "Parameters": {"p": "x" * 20_000}} for row in range(100)]
            assert not writer.batch_create_partition(**TABLE, PartitionInputList=rows).get("Errors")
    assert status_bytes(server, "VmHWM") < 320 * MIB


def ask_under_a_cap(server, api, operation, data):
    """The answer, and how far the server's peak memory rose. A server that swells fails long before the machine."""
    cap = status_bytes(server, "VmData") + 512 * MIB
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
    before = status_bytes(server, "VmHWM")
    with api.connection:
        answer = api.send(operation, data)
    return answer, status_bytes(server, "VmHWM") - before


def table_with(**members):
    return {"DatabaseName": "db", "TableInput": {"Name": "u", **members}}


def field(number, content):
    """A length-delimited Protobuf field. Python's own encoder is slow on a million messages."""
    length, rest = b"", len(content)
    while rest >= 0x80:
        length, rest = length + bytes([rest & 0x7F | 0x80]), rest >> 7
    return bytes([number << 3 | 2]) + length + bytes([rest]) + content


def encoded_table_with(storage_descriptor):
    return field(2, b"db") + field(4, field(1, b"u") + field(7, storage_descriptor))


ITEMS = "limit of 500000 items in all"


@pytest.mark.parametrize(
    ("protocol", "operation", "make", "cause"),
    [
        (Http, "BatchCreatePartition", lambda: TABLE | {"PartitionInputList": [{}] * MILLION}, "equal to 100 "),
        (Http, "CreateTable", lambda: table_with(StorageDescriptor={"Columns": [{}] * MILLION}), "limit of 100000"),
        (Http, "GetDatabases", lambda: {"Unknown": [0] * 5 * MILLION}, "limit of 4000000 JSON values"),
        (Grpc, "BatchCreatePartition", lambda: field(4, b"") * MILLION, "equal to 100"),
        (Grpc, "CreateTable", lambda: encoded_table_with(field(1, b"") * MILLION), "limit of 100000"),
        (Grpc, "BatchCreatePartition", lambda: field(4, field(3, field(1, b"") * 10_000)) * 100, ITEMS),
        pytest.param(Grpc, "CreateTable", lambda: encoded_table_with(field(1, b"")) * 200_000, ITEMS, id="merged"),
        pytest.param(Grpc, "GetDatabases", lambda: field(15, b"") * MILLION, ITEMS, id="unknown fields"),
        pytest.param(Grpc, "GetDatabases", lambda: b"\x7d1234" + b"\x7b\x7c" * MILLION, ITEMS, id="unknown groups"),
    ],
)
def test_a_million_items_are_refused_briefly_and_cheaply(start_server, account, protocol, operation, make, cause):
    server = start_server()
    api = protocol(server, account)
    data = api.encode(operation, make()) if protocol is Http else make()
    answer, growth = ask_under_a_cap(server, api, operation, data)
    assert "ValidationException" in answer.error
    assert cause in answer.error
    assert len(answer.error) < 1000
    assert growth < 12 * len(data) + 8 * MIB


@pytest.mark.parametrize("protocol", [Http, Grpc])
def test_the_most_items_that_a_request_may_hold_have_a_bounded_cost(start_server, account, protocol):
    server = start_server()
    create_table(server.client(account), "k:string")
    wide = {"Columns": [{"Name": "c"}] * 4998}
    rows = [{"Values": [str(number)], "StorageDescriptor": wide} for number in range(100)]
    api = protocol(server, account)
    data = api.encode("BatchCreatePartition", TABLE | {"PartitionInputList": rows})
    answer, growth = ask_under_a_cap(server, api, "BatchCreatePartition", data)
    assert answer.body in ({}, {"Errors": []})
    assert growth < 192 * MIB


def csv_with_an_empty_cell(number):
    cells = ("" if column == number % 400 else "1" for column in range(400))
    return ",".join(f"c{column}" for column in range(400)) + "\n" + ",".join(cells)


def json_with_optional_fields(number):
    """The number's bits say which nested fields it has, so no two are alike."""
    return json.dumps({"s": {f"c{field}": 1 for field in range(400) if not number >> field & 1}})


@pytest.mark.parametrize("content_of", [csv_with_an_empty_cell, json_with_optional_fields])
def test_a_crawl_keeps_no_schema_for_each_unlike_partition(start_server, tmp_path, content_of):
    for number in range(1500):
        write(tmp_path / f"b/t/k={number}/f", content_of(number))
    server = start_server("--s3-dir", tmp_path)
    create_crawler(server.client(), "s3://b/t")
    before = status_bytes(server, "VmHWM")
    [table] = json_of(server.cli, "crawl", "c")["Tables"]
    assert table["PartitionsAdded"] == 1500
    assert status_bytes(server, "VmHWM") - before < 40 * MIB
