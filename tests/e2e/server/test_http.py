"""HTTP and Glue's JSON framing, byte by byte over raw sockets."""

import contextlib
import email.utils
import resource
import socket
import time
import uuid

import pytest

from checks import needs_linux
from plain_client import PlainClient
from programs import DEFAULT_ACCOUNT
from raw_http import Connection, call, head, signed
from shapes import TABLE, create_table

MAX_BODY_BYTES = 64 << 20
MAX_CONNECTIONS = 2000
HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def connection(server):
    with Connection(server) as connection:
        yield connection


def create_database(name, *lines):
    return call("AWSGlue.CreateDatabase", {"DatabaseInput": {"Name": name}}, *lines)


def database_names(connection, *lines):
    reply = connection.ask(call("AWSGlue.GetDatabases", {}, *lines))
    return [database["Name"] for database in reply.body["DatabaseList"]]


def test_a_success_has_glues_headers(connection, account):
    reply = connection.ask(create_database("db", signed(account)))
    assert (reply.status, reply.body) == (200, {})
    assert reply.headers["Content-Type"] == "application/x-amz-json-1.1"
    assert abs(email.utils.parsedate_to_datetime(reply.headers["Date"]).timestamp() - time.time()) < 600
    assert "x-amzn-ErrorType" not in reply.headers
    request_id = reply.headers["x-amzn-RequestId"]
    assert str(uuid.UUID(request_id, version=4)) == request_id
    assert connection.ask(HEALTH).headers["x-amzn-RequestId"] != request_id


@pytest.mark.parametrize(
    ("request_bytes", "status", "error", "member", "cause"),
    [
        (call("AWSGlue.GetDatabase", {"Name": "absent"}), 400, "EntityNotFoundException", "Message", "absent"),
        (call("AWSGlue.GetTable", {"Name": "t"}), 400, "ValidationException", "message", "databaseName"),
        (call("AWSGlue.GetDatabase", {"Name": 7}), 400, "SerializationException", "Message", "Name"),
        (call("AWSGlue.GetDatabase", b'{"Name":'), 400, "SerializationException", "Message", "JSON"),
        (call("AWSGlue.GetDatabase", b'{"Name":"\xff"}'), 400, "SerializationException", "Message", "UTF-8"),
        (call("AWSGlue.StartJobRun"), 501, "NotImplemented", "Message", "StartJobRun"),
        (call("AWSGlue.Get\xff"), 501, "NotImplemented", "Message", "Get"),
        (call("AWSGlue.ExplainPartitions"), 501, "NotImplemented", "Message", "ExplainPartitions"),
        (call("Gluepot.ExplainPartitions"), 400, "ValidationException", "message", "tableName"),
        (call("DynamoDB_20120810.ListTables"), 400, "UnknownOperationException", "Hint", "Glue endpoint"),
        (head("Content-Length: 0"), 400, "UnknownOperationException", "Hint", "X-Amz-Target"),
        (head(start="GET /bucket\xff HTTP/1.1"), 404, "UnknownOperationException", "Message", "GET /bucket"),
    ],
    ids=lambda value: "request" if isinstance(value, bytes) else None,
)
def test_an_error_names_its_cause_and_keeps_the_connection(connection, request_bytes, status, error, member, cause):
    reply = connection.ask(request_bytes)
    assert (reply.status, reply.body["__type"], reply.headers["x-amzn-ErrorType"]) == (status, error, error)
    assert cause in reply.body[member]
    assert set(reply.body) - {"Hint"} == {"__type", "message" if error == "ValidationException" else "Message"}
    assert connection.ask(HEALTH).status == 200


@pytest.mark.parametrize(
    ("request_bytes", "status", "cause"),
    [
        (b"GET / HTTP/2.0\r\n\r\n", 400, "not valid HTTP/1.1"),
        (b"\x16\x03\x01\x02\x00\x01\x00", 400, "not valid HTTP/1.1"),
        (head("Content-Length: many"), 400, "Content-Length"),
        (head("Content-Length: 2", "Transfer-Encoding: chunked") + b"{}", 400, "Transfer-Encoding"),
        (head("Transfer-Encoding: chunked") + b"xyz\r\n", 400, "chunk"),
        (head("Transfer-Encoding: chunked") + b"1;=\r\n", 400, "chunk extension"),
        (head("Transfer-Encoding: chunked") + b"1;" + b"x" * 200_000, 431, "64 KiB"),
        (head("Transfer-Encoding: chunked") + b"%x\r\n" % (MAX_BODY_BYTES + 1), 413, "64 MiB"),
        (head(f"Content-Length: {MAX_BODY_BYTES + 1}", "Expect: 100-continue"), 413, "64 MiB"),
        (head(f"Content-Length: {MAX_BODY_BYTES + 1}") + b" " * 8_000_000, 413, "64 MiB"),
        (head("Padding: " + "x" * 70_000), 431, "64 KiB"),
        (head(*["Padding: x"] * 20_000), 431, "64 KiB"),
    ],
    ids=lambda value: "request" if isinstance(value, bytes) else None,
)
def test_an_unreadable_request_is_refused_and_ends_the_connection(connection, request_bytes, status, cause):
    reply = connection.ask(request_bytes)
    assert (reply.status, reply.headers["Connection"]) == (status, "close")
    assert cause in reply.body["Message"]
    assert connection.closed_by_server()


def test_a_request_that_is_cut_short_changes_nothing(server, connection, account):
    body = b'{"DatabaseInput":{"Name":"db"}}'
    with Connection(server) as cut:
        cut.socket.sendall(call("AWSGlue.CreateDatabase", body + b" ", signed(account))[:-1])
        cut.socket.shutdown(socket.SHUT_WR)
        assert cut.read().status == 400
    assert database_names(connection, signed(account)) == []


def test_pipelined_requests_are_answered_in_order(connection, account):
    connection.socket.sendall(create_database("db", signed(account)) * 2 + HEALTH)
    assert [connection.read().status for _ in range(3)] == [200, 400, 200]


def test_a_chunked_body_may_arrive_a_byte_at_a_time(connection, account):
    chunks = b'11\r\n{"DatabaseInput":\r\ne;note=1\r\n{"Name":"db"}}\r\n0\r\nX-Amz-Target: AWSGlue.GetDatabases\r\n\r\n'
    connection.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in head("x-amz-target: AWSGlue.CreateDatabase", "Transfer-Encoding: chunked", signed(account)) + chunks:
        connection.socket.sendall(bytes([byte]))
    assert connection.read().status == 200
    assert database_names(connection, signed(account)) == ["db"]


def test_a_chunks_header_may_be_longer_than_one_read(connection, account):
    chunks = b"1\r\n{\r\n1;note=" + b"x" * 60_000 + b"\r\n}\r\n0\r\n\r\n"
    start = head("X-Amz-Target: AWSGlue.GetDatabases", "Transfer-Encoding: chunked", signed(account))
    assert connection.ask(start + chunks).body == {"DatabaseList": []}


def test_expect_continue_is_answered_before_the_body(connection, account):
    request = call("AWSGlue.GetDatabases", b"{}", "Expect: 100-continue", signed(account))
    assert connection.ask(request[:-2], has_body=False).status == 100
    assert connection.ask(request[-2:]).body == {"DatabaseList": []}


def test_large_bodies_pass_whole_both_ways(connection, account):
    parameters = {f"key{number}": f"{number:04}" * 100_000 for number in range(25)}
    database = {"DatabaseInput": {"Name": "db", "Parameters": parameters}}
    assert connection.ask(call("AWSGlue.CreateDatabase", database, signed(account))).status == 200
    reply = connection.ask(call("AWSGlue.GetDatabase", {"Name": "db"}, signed(account)))
    assert reply.body["Database"]["Parameters"] == parameters


def test_head_has_no_body(connection):
    assert connection.ask(head(start="HEAD /health HTTP/1.1"), has_body=False).status == 200
    assert connection.ask(HEALTH).body["Status"] == "SERVING"


@pytest.mark.parametrize(("version", "lines"), [("1.0", []), ("1.1", ["Connection: close"])])
def test_the_connection_closes_when_the_client_expects_it(connection, version, lines):
    assert connection.ask(head(*lines, start=f"GET /health?from=test HTTP/{version}")).status == 200
    assert connection.closed_by_server()


def test_http_1_0_may_ask_for_keep_alive(connection):
    request = head("Connection: keep-alive", start="GET /health HTTP/1.0")
    assert [connection.ask(request).headers["Connection"] for _ in range(2)] == ["keep-alive"] * 2


def test_each_account_and_region_has_its_own_catalog(start_server):
    with Connection(start_server()) as connection:
        connection.ask(create_database("unsigned"))
        connection.ask(create_database("seoul", signed("test", "ap-northeast-2")))
        connection.ask(create_database("other", signed("111122223333")))
        for key in (DEFAULT_ACCOUNT, "AKIAEXAMPLE", "a/b", "", "1111222233334"):
            assert database_names(connection, signed(key)) == ["unsigned"]
            assert database_names(connection, signed(key, "ap-northeast-2")) == ["seoul"]
        assert database_names(connection, signed("111122223333")) == ["other"]
        assert database_names(connection, signed("111122223333", "ap-northeast-2")) == []


@pytest.mark.parametrize(
    ("lines", "allowed"),
    [
        (["Host: gluepot:4570", "User-Agent: Boto3/1.45"], True),
        (["Host: localhost:4570", "Origin: http://localhost:4570"], True),
        (["Host: 127.0.0.1:4570", "User-Agent: Mozilla/5.0"], True),
        (["Host: [::1]:4570", "Origin: http://[::1]:4570"], True),
        (["Host: localhost:4570", "Origin: http://localhost:3000"], False),
        (["Host: localhost:4570", "Origin: https://page.example"], False),
        (["Host: localhost:4570", "Origin: null"], False),
        (["Host: page.example:4570", "Origin: http://page.example:4570"], False),
        (["Host: 127.0.0.1.page.example:4570", "User-Agent: Mozilla/5.0"], False),
    ],
)
def test_web_pages_are_kept_out(connection, account, lines, allowed):
    for request in (create_database("db", signed(account), *lines), head(*lines, start="GET /health HTTP/1.1")):
        reply = connection.ask(request)
        assert reply.status == (200 if allowed else 403)
        assert not [name for name in reply.headers if name.lower().startswith("access-control")]
    assert database_names(connection, signed(account)) == (["db"] if allowed else [])


@pytest.mark.parametrize(("origin", "status"), [("https://page.example", 403), ("http://localhost:4570", 404)])
def test_no_preflight_is_granted(connection, origin, status):
    asks = ["Access-Control-Request-Method: POST", "Access-Control-Request-Private-Network: true"]
    reply = connection.ask(head("Host: localhost:4570", f"Origin: {origin}", *asks, start="OPTIONS / HTTP/1.1"))
    assert reply.status == status
    assert not [name for name in reply.headers if name.lower().startswith("access-control")]


def test_a_get_cannot_call_an_operation(connection):
    assert connection.ask(head("X-Amz-Target: AWSGlue.GetDatabases", start="GET / HTTP/1.1")).status == 404


def test_headers_and_paths_reach_the_log_as_plain_text(start_server):
    server = start_server()
    before = server.log()
    odd = "\xc2\x9b2J\xc2\x85\xff"
    requests = [
        call(f"AWSGlue.{odd}"),
        call(odd),
        call("AWSGlue.GetDatabases", {}, f"Origin: {odd}"),
        call("AWSGlue.GetDatabases", {}, f"Host: {odd}", "User-Agent: Mozilla/5.0"),
        head(start=f"GET /{odd} HTTP/1.1"),
    ]
    with Connection(server) as connection:
        assert [connection.ask(request).status for request in requests] == [501, 400, 403, 403, 404]
    lines = server.log().removeprefix(before).splitlines()
    assert [line.isprintable() and "\\u009b2J" in line for line in lines] == [True] * len(requests)


def test_deep_json_is_refused_and_the_limit_named(connection):
    reply = connection.ask(call("AWSGlue.GetDatabases", b'{"New":' + b"[" * 100_000 + b"]" * 100_000 + b"}"))
    assert reply.status == 400
    assert "limit of 64 levels" in reply.body["Message"]


@needs_linux("MSG_MORE")
def test_a_scan_stops_when_its_caller_has_gone(start_server):
    server = start_server()
    create_table(server.client(), "k:string")
    PlainClient(server).fill(TABLE, [[str(number)] for number in range(20_000)])
    request = call("AWSGlue.GetPartitions", TABLE | {"Expression": "k LIKE '%x'"})
    with Connection(server) as connection:
        assert connection.ask(request).body == {"Partitions": []}
        connection.socket.sendall(request, socket.MSG_MORE)  # Held back, to arrive in one packet with the goodbye.
        connection.socket.shutdown(socket.SHUT_WR)
        assert "the scan was stopped" in connection.read().body["Message"]


def test_stalled_connections_block_nobody_until_the_limit_which_is_named(start_server):
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard_limit))  # The usual one, which the server must raise.
    server = start_server()
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard_limit, 10_240), hard_limit))  # The most that macOS gives.
    with contextlib.ExitStack() as connections:
        for _ in range(MAX_CONNECTIONS - 1):
            connections.enter_context(Connection(server)).socket.sendall(HEALTH[:10])
        last = connections.enter_context(Connection(server))
        assert last.ask(HEALTH).status == 200

        more_than_the_kernel_buffers = call("AWSGlue.GetDatabases", b"{}".ljust(MAX_BODY_BYTES // 2))
        for request in (HEALTH, more_than_the_kernel_buffers):
            refusal = connections.enter_context(Connection(server)).ask(request)
            assert refusal.status == 503
            assert f"{MAX_CONNECTIONS} connections" in refusal.body["Message"]
        assert last.ask(HEALTH).status == 200


def test_a_double_may_be_written_as_javascript_and_go_write_it(connection, glue, account):
    create_table(glue)
    bounds = {"MinimumValue": -3 * 10**20, "MaximumValue": 3 * 10**20, "NumberOfNulls": 0, "NumberOfDistinctValues": 2}
    data = {"Type": "DOUBLE", "DoubleColumnStatisticsData": bounds}
    column = {"ColumnName": "c", "ColumnType": "double", "AnalyzedTime": 1, "StatisticsData": data}
    request = call(
        "AWSGlue.UpdateColumnStatisticsForTable", TABLE | {"ColumnStatisticsList": [column]}, signed(account)
    )
    assert b" 300000000000000000000," in request
    assert connection.ask(request).body == {"Errors": []}
    [stored] = glue.get_column_statistics_for_table(**TABLE, ColumnNames=["c"])["ColumnStatisticsList"]
    assert stored["StatisticsData"] == data


def test_unknown_members_are_ignored_and_times_are_numbers(connection, account):
    connection.ask(create_database("db", signed(account)))
    table = {"Name": "t", "LastAccessTime": 1_700_000_000.25, "Novelty": [{"a": 1}]}
    request = {"DatabaseName": "db", "TableInput": table, "Novelty": True}
    assert connection.ask(call("AWSGlue.CreateTable", request, signed(account))).status == 200
    table = connection.ask(call("AWSGlue.GetTable", {"DatabaseName": "db", "Name": "t"}, signed(account))).body["Table"]
    assert (table["LastAccessTime"], table["CreateTime"] % 1, "Novelty" in table) == (1_700_000_000.25, 0, False)
