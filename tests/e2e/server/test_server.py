"""The server's manners: flags, start, stop, logs, and what gRPC tools expect of it."""

import json
import re
import signal
import socket
import urllib.request

import pytest

from checks import refused
from programs import BIN_DIR, ServerDidNotStart, run

SERVER = BIN_DIR / "gluepot-server"


def health(server):
    with urllib.request.urlopen(f"{server.url}/health") as reply:
        return reply.status


def grpcurl(server, *args, flags=(), request=None):
    data = [] if request is None else ["-d", "@"]
    return run("grpcurl", "-plaintext", *flags, *data, server.endpoint, *args, stdin=json.dumps(request))


def failure_line(start_server, *flags, env=None, exit_status=1):
    with pytest.raises(ServerDidNotStart) as caught:
        start_server(*flags, env=env)
    assert (caught.value.returncode, caught.value.stdout) == (exit_status, "")
    [line] = caught.value.log.splitlines()
    return line


def test_by_default_it_is_on_loopback_and_prints_only_the_ready_line(start_server):
    server = start_server()
    assert server.ready_line == (
        f"gluepot ready: http://127.0.0.1:{server.http_port} grpc 127.0.0.1:{server.grpc_port} (in memory)\n"
    )
    assert health(server) == 200
    assert (server.stop(), server.process.stdout.read(), server.log()) == (0, "", "")


@pytest.mark.parametrize(("host", "shown"), [("localhost", "127.0.0.1"), ("::1", "[::1]"), ("[::1]", "[::1]")])
def test_other_names_for_loopback(start_server, host, shown):
    if ":" in host:
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            pytest.skip("no IPv6 here")
    server = start_server("--host", host)
    assert (server.url, server.endpoint) == (f"http://{shown}:{server.http_port}", f"{shown}:{server.grpc_port}")
    assert health(server) == 200
    assert grpcurl(server, "list").returncode == 0
    assert server.log() == ""


def test_listening_beyond_loopback_is_warned_of(start_server):
    assert "signatures are not checked" in start_server(env={"GLUEPOT_HOST": "0.0.0.0"}).log()


@pytest.mark.parametrize(
    ("flags", "env", "folder"),
    [
        ([], {"HOME": "{}"}, ".local/share/gluepot"),
        ([], {"HOME": "{}", "XDG_DATA_HOME": "relative"}, ".local/share/gluepot"),
        ([], {"XDG_DATA_HOME": "{}/xdg"}, "xdg/gluepot"),
        ([], {"GLUEPOT_DATA_DIR": "{}/env"}, "env"),
        ([], {"GLUEPOT_DATA_DIR": "{}/env", "GLUEPOT_IN_MEMORY": "0"}, "env"),
        ([], {"GLUEPOT_DATA_DIR": "{}/env", "GLUEPOT_IN_MEMORY": "false"}, "env"),
        ([], {"GLUEPOT_DATA_DIR": "{}/env", "GLUEPOT_IN_MEMORY": "1"}, None),
        (["--in-memory"], {"GLUEPOT_DATA_DIR": "{}/env", "HOME": "{}"}, None),
        (["--data-dir", "{}/flag"], {"GLUEPOT_DATA_DIR": "{}/env", "GLUEPOT_IN_MEMORY": "1"}, "flag"),
    ],
)
def test_where_the_data_goes(start_server, tmp_path, flags, env, folder):
    server = start_server(
        *[flag.format(tmp_path) for flag in flags], env={name: value.format(tmp_path) for name, value in env.items()}
    )
    assert server.ready_line.endswith(f" (data in {tmp_path / folder})\n" if folder else " (in memory)\n")
    assert any((tmp_path / (folder or ".")).iterdir()) == bool(folder)


@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        (["--in-memory", "--data-dir", "data"], {}, "--data-dir"),
        (["--data-dir", ""], {}, "--data-dir"),
        (["--http-port", "65536"], {}, "--http-port"),
        (["--grpc-port=-1"], {}, "--grpc-port"),
        (["--frobnicate"], {}, "--frobnicate"),
        ([], {"GLUEPOT_HTTP_PORT": "http"}, "--http-port"),
        ([], {"GLUEPOT_IN_MEMORY": "perhaps"}, "--in-memory"),
        ([], {"HOME": ""}, "--data-dir"),
    ],
)
def test_a_usage_error_is_one_line_and_exit_2(start_server, flags, env, cause):
    assert cause in failure_line(start_server, *flags, env=env, exit_status=2)


def test_help_and_version():
    assert "Examples:" in run(SERVER, "--help").stdout
    version = run(SERVER, "--version")
    assert version.returncode == 0
    assert re.fullmatch(r"gluepot-server \d+\.\d+\.\d+\n", version.stdout)


@pytest.mark.parametrize("protocol", ["http", "grpc"])
def test_a_taken_port_is_one_line_and_exit_1(start_server, server, protocol):
    port = getattr(server, f"{protocol}_port")
    line = failure_line(start_server, f"--{protocol}-port", port)
    assert f"127.0.0.1:{port}: Address already in use" in line
    assert f"--{protocol}-port" in line


def test_a_locked_data_folder_is_one_line_and_exit_1(start_server, tmp_path):
    first = start_server("--data-dir", tmp_path)
    assert str(tmp_path) in failure_line(start_server, "--data-dir", tmp_path)
    first.client().create_database(DatabaseInput={"Name": "db"})


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_stops_despite_open_connections_and_restarts_on_the_same_ports(start_server, tmp_path, signal_number):
    old = start_server("--data-dir", tmp_path)
    with (
        socket.create_connection(("127.0.0.1", old.http_port)) as half_sent,
        socket.create_connection(("127.0.0.1", old.grpc_port)),
    ):
        half_sent.sendall(b"POST / HT")
        client = old.client()
        client.create_database(DatabaseInput={"Name": "db"})
        assert old.stop(signal_number) == (-signal.SIGKILL if signal_number == signal.SIGKILL else 0)
        new = start_server("--data-dir", tmp_path, "--http-port", old.http_port, "--grpc-port", old.grpc_port)
    assert new.client().get_database(Name="db")["Database"]["Name"] == "db"


@pytest.mark.parametrize("verbose", [False, True])
def test_refusals_are_logged_and_other_calls_only_if_verbose(start_server, verbose):
    server = start_server(*["--verbose"] * verbose)
    glue = server.client()
    glue.create_database(DatabaseInput={"Name": "db"})
    with refused("EntityNotFoundException") as refusal:
        glue.get_table(DatabaseName="db", Name="absent")
    assert ("CreateDatabase" in server.log()) == verbose
    assert re.search(f"GetTable.*EntityNotFoundException.*{re.escape(refusal.hint)}", server.log())


def test_the_verbose_log_says_how_partitions_were_read(start_server):
    server = start_server("--verbose", "--sample")
    expression = "region = 'us-east-1' AND dt = '2026-07-10' AND hour < '02'"
    server.client().get_partitions(DatabaseName="analytics", TableName="orders", Expression=expression)
    assert re.search(f"where {expression}: ok in .* ms, TABLE_ORDER, examined 2, returned 2\n", server.log())


def test_grpc_has_reflection_and_health(server):
    assert {"gluepot.v1.Admin", "gluepot.v1.Glue"} <= set(grpcurl(server, "list").stdout.split())
    assert "rpc ExplainPartitions" in grpcurl(server, "describe", "gluepot.v1.Admin").stdout
    for service in ("", "gluepot.v1.Glue"):
        reply = grpcurl(server, "grpc.health.v1.Health/Check", request={"service": service})
        assert json.loads(reply.stdout) == {"status": "SERVING"}


def test_grpc_metadata_chooses_the_catalog_and_requests_may_pass_4_mib(server, account):
    flags = ["-H", f"gluepot-account: {account}", "-H", "gluepot-region: eu-west-1"]
    parameters = {f"key{number}": "x" * 500_000 for number in range(10)}
    request = {"DatabaseInput": {"Name": "db", "Parameters": parameters}}
    assert grpcurl(server, "gluepot.v1.Glue/CreateDatabase", flags=flags, request=request).returncode == 0
    assert server.client(account, "eu-west-1").get_database(Name="db")["Database"]["Parameters"] == parameters
    assert server.client(account).get_databases()["DatabaseList"] == []


def test_a_grpc_error_has_its_code_and_standard_details(server):
    error = grpcurl(server, "gluepot.v1.Glue/GetDatabase", request={"Name": "absent"}).stderr
    assert "Code: NotFound" in error
    assert "google.rpc.ErrorInfo" in error


def test_health_names_the_grpc_endpoint(server):
    with urllib.request.urlopen(server.url + "/health") as reply:
        assert json.load(reply) == {"Status": "SERVING", "GrpcEndpoint": server.endpoint}
