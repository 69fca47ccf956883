"""The helpers that users copy from client/helpers. Each runs its example test, in a copy of its folder."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import wait_until
from gluepot import Catalog, Gluepot
from installed import GO_MODULES, JUNIT, NODE_MODULES, QUICK_JVM_FLAGS
from programs import BIN_DIR, READY_LINE, ROOT, run


def build_java(folder):
    subprocess.run(["javac", "-cp", f"{JUNIT}/*", *folder.glob("*.java")], check=True)
    launcher = ["org.junit.platform.console.ConsoleLauncher", "execute", "--fail-if-no-tests"]
    return ["java", *QUICK_JVM_FLAGS, "-cp", f"{JUNIT}/*:{folder}", *launcher, "--select-class=OrdersTest"]


def build_go(folder):
    offline = os.environ | {"GOMODCACHE": str(GO_MODULES), "GOPROXY": "off"}
    subprocess.run(["go", "test", "-c", "-o", "example"], cwd=folder, env=offline, check=True)
    return [folder / "example", "-test.v"]


def build_typescript(folder):
    (folder / "node_modules").symlink_to(NODE_MODULES)
    subprocess.run([NODE_MODULES / ".bin/tsc"], cwd=folder, check=True)
    return ["node", "--test", folder / "build/orders.test.js"]


BUILDERS = {"java": build_java, "go": build_go, "typescript": build_typescript}


@pytest.fixture(scope="module", params=BUILDERS)
def example(request, tmp_path_factory):
    """The command that runs one language's example test."""
    folder = tmp_path_factory.mktemp("helper") / request.param
    shutil.copytree(ROOT / "client/helpers" / request.param, folder)
    return BUILDERS[request.param](folder)


def with_server_script(folder, script):
    """Variables under which `gluepot-server` is that shell script, which has the real program in $server."""
    wrapper = folder / "gluepot-server"
    prelude = f"#!/bin/sh\ncd {shlex.quote(str(folder))}\nserver={shlex.quote(str(BIN_DIR / 'gluepot-server'))}\n"
    wrapper.write_text(prelude + script)
    wrapper.chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_example_passes_whatever_the_user_has_set(example, closed_port, tmp_path):
    nowhere = f"http://127.0.0.1:{closed_port}"
    settings = {
        "PATH": f"{BIN_DIR}:{os.environ['PATH']}",
        "GLUEPOT_DATA_DIR": str(tmp_path / "data"),
        "GLUEPOT_IMPORT": str(tmp_path / "missing"),
        "AWS_ENDPOINT_URL_GLUE": nowhere,
        "HTTP_PROXY": nowhere,
        "http_proxy": nowhere,
        "JAVA_TOOL_OPTIONS": f"-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={closed_port} -Dhttp.nonProxyHosts=",
    }
    done = run(*example, env=settings)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    assert "CreatePartition" in output, "the server's log of the refusal is missing"
    assert not (tmp_path / "data").exists()


def test_failed_start_gives_the_servers_message(example, tmp_path):
    settings = with_server_script(tmp_path, 'exec "$server" "$@" --import=no-such-fixture')
    message = run(tmp_path / "gluepot-server", "--in-memory", "--http-port=0", "--grpc-port=0").stderr
    cause = message[message.index("no-such-fixture") :].splitlines()[0]
    done = run(*example, env=settings)
    assert done.returncode != 0
    assert "gluepot-server did not start: " in done.stdout
    assert cause in done.stdout


def test_server_ends_when_the_test_process_is_killed(example, tmp_path):
    # The helper's pipe stays open but never gets the ready line, so the test process waits there.
    settings = with_server_script(tmp_path, 'echo $PPID >parent; exec "$server" "$@" 3>&1 >ready')
    ready = tmp_path / "ready"
    ready.touch()
    with ThreadPoolExecutor() as background:
        background.submit(run, *example, env=settings)
        wait_until(lambda: READY_LINE.fullmatch(ready.read_text()))
        port = int(READY_LINE.fullmatch(ready.read_text())["http_port"])
        assert is_listening(port)
        os.kill(int((tmp_path / "parent").read_text()), signal.SIGKILL)
    wait_until(lambda: not is_listening(port))


def test_sdk_keeps_the_path_of_a_space(example, start_server, tmp_path):
    server = start_server()
    with Gluepot(url=server.url) as space:
        settings = with_server_script(tmp_path, f'echo "gluepot ready: {space.url} grpc none"; cat >/dev/null')
        done = run(*example, env=settings)
        assert done.returncode == 0, done.stdout + done.stderr
        assert space.catalog().calls() != []
    assert Catalog(server.url, server.endpoint, sees_all_calls=True).calls() == []
