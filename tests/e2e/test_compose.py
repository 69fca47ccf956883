"""What docker-compose.yml and the Dockerfile ask of the server, checked without a container."""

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


def test_the_health_check_passes_only_while_the_server_runs(start_server):
    [command] = re.findall(r"^HEALTHCHECK .*\\\n +CMD (.*)", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)
    server = start_server()
    env = {"PATH": str(BIN_DIR), "GLUEPOT_GRPC_PORT": str(server.grpc_port)}
    assert run("/bin/sh", "-c", command, env=env).returncode == 0
    server.stop()
    assert run("/bin/sh", "-c", command, env=env).returncode == 1
