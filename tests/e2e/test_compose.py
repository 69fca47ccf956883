"""What docker-compose.yml and the Dockerfile ask of the server, checked without a container."""

import json
import re
import urllib.request

import yaml

from programs import BIN_DIR, ROOT, run

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert {port.partition(":")[0] for port in ports} == {"127.0.0.1"}


def test_another_container_may_call_the_server_by_its_service_name(server):
    headers = {"Host": "gluepot:4570", "X-Amz-Target": "AWSGlue.GetDatabases"}
    with urllib.request.urlopen(urllib.request.Request(server.url, b"{}", headers)) as response:
        assert b"DatabaseList" in response.read()


def check_health(server):
    [command] = re.findall(r"^HEALTHCHECK .*\\\n +CMD (.*)", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)
    return run("/bin/sh", "-c", command, env={"PATH": str(BIN_DIR), "GLUEPOT_GRPC_PORT": str(server.grpc_port)})


def test_the_health_check_passes_only_while_the_server_runs(start_server):
    server = start_server()
    assert check_health(server).returncode == 0
    server.stop()
    assert check_health(server).returncode == 1


def test_the_health_check_takes_no_fault_and_is_not_logged(start_server):
    server = start_server()
    assert server.cli("fault", "add", "throttle").returncode == 0
    assert check_health(server).returncode == 0
    assert server.cli("databases").returncode == 1
    calls = json.loads(server.cli("log", "--format=json").stdout)["Calls"]
    assert [call["Operation"] for call in calls] == ["GetDatabases"]
