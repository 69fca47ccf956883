"""Fixtures for tests against the real server. Tests share one server, and each gets a catalog of its own."""

import functools
import itertools
import os
import signal
import socket

import pytest

from gluepot.catalog import Catalog
from programs import BIN_DIR, DEFAULT_REGION, ROOT, Server

pytest.register_assert_rewrite("support")

_accounts = itertools.count(100_000_000_001)


def pytest_configure():
    """A background job ignores SIGINT, and so would every program that a test signals. A handler is not inherited."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that refuses connections: a connection holds it. On macOS, one that is only bound is silent."""
    with socket.create_server(("127.0.0.1", 0)) as other_end, socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        holder.connect(other_end.getsockname())
        yield holder.getsockname()[1]


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(closed_port):
    """Hides the user's settings, so that no AWS client finds real keys or reaches anything but loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("AWS_", "DUCKDB_S3_", "GLUEPOT_", "XDG_DATA_HOME")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
            patch.setenv(name, os.devnull)
        patch.setenv("AWS_ACCESS_KEY_ID", "dummy")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
        patch.setenv("AWS_DEFAULT_REGION", DEFAULT_REGION)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{closed_port}")
        yield


@pytest.fixture(scope="session")
def server(tmp_path_factory, s3_dir):
    """The shared server, in memory. A test that stops a server or needs flags uses `start_server`."""
    server = Server(tmp_path_factory.mktemp("server"), ["--s3-dir", s3_dir])
    yield server
    assert server.stop() == 0, server.log()


@pytest.fixture
def start_server(tmp_path_factory):
    """start_server(*flags, **options) returns a Server that ends with the test, or raises ServerDidNotStart."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path_factory.mktemp("server"), flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def account():
    """An account id that no other test uses."""
    return str(next(_accounts))


@pytest.fixture
def glue(server, account):
    """A boto3 client on an empty catalog."""
    return server.client(account=account)


@pytest.fixture
def catalog(server, account):
    """The Python package's handle on the catalog of `glue`."""
    return Catalog(server.url, server.endpoint, account)


@pytest.fixture
def cli(server, account):
    """cli(*args, env=None, stdin="") runs `gluepot` on the catalog of `glue` and returns the CompletedProcess."""
    return functools.partial(server.cli, account=account)


@pytest.fixture
def python_package(monkeypatch):
    """Has this process and its children use the package's source, with the programs under test."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "client/python"))
    monkeypatch.setenv("GLUEPOT_BIN_DIR", str(BIN_DIR))


@pytest.fixture(scope="session")
def s3_dir(tmp_path_factory):
    """The shared server's --s3-dir."""
    return tmp_path_factory.mktemp("s3")


@pytest.fixture
def bucket(s3_dir, account):
    """An empty folder that the shared server knows as s3://<its name>/."""
    folder = s3_dir / f"bucket-{account}"
    folder.mkdir()
    return folder
