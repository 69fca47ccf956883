"""Whatever a parent does with the server's standard error, calls are answered and the server stops."""

import os
import pty
import re
import socket

import grpc
import pytest

from plain_client import PlainClient
from programs import BIN_DIR, TIMEOUT_SECONDS, Server, run

CALLS = 4000  # Their lines are more than the server keeps and the kernel buffers.


def pipe_that_never_blocks():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    return reader, writer


def socket_pair():
    """What Node gives a child."""
    return [end.detach() for end in socket.socketpair()]


@pytest.fixture(params=[os.pipe, pipe_that_never_blocks, socket_pair, pty.openpty])
def unread(request, tmp_path):
    """A server that has refused many calls, and its standard error, which nobody has read."""
    reader, writer = request.param()
    server = Server(tmp_path, stderr=writer)
    os.close(writer)
    try:
        with open(reader, encoding="utf-8") as log:
            call = PlainClient(server)
            for number in range(CALLS):
                assert call.unless("EntityNotFoundException", "GetDatabase", Name=f"{number:0255}") is None
            yield server, log
    finally:
        server.stop()


def test_it_answers_and_stops_while_nobody_reads(unread):
    server, _ = unread
    with grpc.insecure_channel(server.endpoint) as channel:
        for _ in range(20):  # Protobuf has a line of its own for each.
            with pytest.raises(grpc.RpcError, match="not a valid"):
                channel.unary_unary("/gluepot.v1.Glue/GetDatabase")(b"\x12\x01\xff", timeout=TIMEOUT_SECONDS)
    assert server.stop() == 0


def test_each_line_is_written_in_order_or_counted_as_dropped(unread):
    _, log = unread
    accounted = dropped = 0
    while accounted < CALLS:
        line = log.readline()
        if note := re.search(r"warning dropped (\d+) log line", line):
            accounted += int(note[1])
            dropped += int(note[1])
        else:
            assert f"GetDatabase {accounted:0255}: EntityNotFoundException" in line
            accounted += 1
    assert accounted == CALLS
    assert dropped > 0


def test_a_failed_start_reaches_a_pipe_whole(server):
    done = run(BIN_DIR / "gluepot-server", "--in-memory", "--grpc-port=0", f"--http-port={server.http_port}")
    assert done.returncode == 1
    assert re.fullmatch(r"gluepot-server: cannot listen on .*\n", done.stderr)
