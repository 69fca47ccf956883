"""Fixtures for real clients. They share one server and its default catalog, and each test gets a database name."""

import itertools
import sys

import pytest

from browser_fixtures import browser, console  # noqa: F401
from installed import PYTHON_PACKAGES
from lakes import write_sample_layout
from manual import exported, snippets
from programs import Server
from seaweed import Seaweed

if not PYTHON_PACKAGES.is_dir():
    raise pytest.UsageError("the clients are not installed; run scripts/test --clients")
sys.path.append(str(PYTHON_PACKAGES))

_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def server(tmp_path_factory, s3_dir, _isolated_environment):
    """The shared server. It logs each call, and the manual's keys and region are in the environment while it runs."""
    server = Server(tmp_path_factory.mktemp("server"), ["--verbose", "--s3-dir", s3_dir])
    with pytest.MonkeyPatch.context() as patch:
        [export] = snippets("Clients", server)
        for name, value in exported(export).items():
            patch.setenv(name, value)
        yield server
    assert server.stop() == 0, server.log()


@pytest.fixture
def glue(server):
    """A boto3 client on the catalog that the clients use."""
    return server.client()


@pytest.fixture
def database():
    """A database name that no other test uses."""
    return f"db{next(_numbers)}"


@pytest.fixture(scope="session")
def trino(server, closed_port, tmp_path_factory):
    """Trino, with the catalogs `hive`, `canonical` (Hive, sending numeric filters too), `awsdatacatalog` (Hive, by
    Athena's name and without statistics), `iceberg` and `rest`."""
    from trino_server import Trino  # Its client is not on the path until this module has run.

    warehouse = tmp_path_factory.mktemp("warehouse")
    hive, canonical_keys = snippets("Trino with Hive tables", server, warehouse)
    [iceberg] = snippets("Trino with Iceberg tables", server, warehouse)
    # Trino's AWS SDK predates AWS_ENDPOINT_URL, which keeps the other clients on loopback.
    guards = "".join(f"hive.{name}.endpoint=http://127.0.0.1:{closed_port}\n" for name in ("s3", "metastore.glue.sts"))
    catalogs = {"hive": hive + guards, "canonical": hive + canonical_keys + guards, "iceberg": iceberg + guards}
    catalogs["awsdatacatalog"] = hive + guards + "hive.table-statistics-enabled=false\n"
    catalogs["rest"] = snippets("Iceberg over REST", server)[2] + guards.splitlines()[0]
    trino = Trino(tmp_path_factory.mktemp("trino"), catalogs)
    try:
        trino.wait_until_ready()
        yield trino
    finally:
        trino.stop()


@pytest.fixture
def oracle(trino, server, database, bucket):
    """Says whether Trino reads a table as `lint` and `drift --files` say that it does."""
    from readable import Oracle  # Trino's client is not on the path until this module has run.

    return Oracle(trino, server, database, bucket)


@pytest.fixture(scope="session")
def start_spark(server, tmp_path_factory):
    """start_spark(*blocks) starts a `Spark` with those settings. All share a JVM, so one runs at a time."""
    from spark_session import Spark, start_jvm  # PySpark is not on the path until this module has run.

    start_jvm(tmp_path_factory.mktemp("spark"))
    return Spark


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory, _isolated_environment):
    """A real S3 server. Each test uploads a bucket of its own."""
    seaweed = Seaweed(tmp_path_factory.mktemp("seaweed"))
    try:
        seaweed.wait_until_ready()
        yield seaweed
    finally:
        seaweed.stop()


@pytest.fixture(scope="session")
def sample_on_s3(seaweed, tmp_path_factory):
    """The location of the --sample table, whose 1,488 files are on `seaweed`. Tests only read them."""
    folder = tmp_path_factory.mktemp("sample") / "example-lake"
    write_sample_layout(folder / "orders")
    seaweed.upload(folder)
    return "s3://example-lake/orders/"


@pytest.fixture
def s3_server(seaweed, start_server):
    """A server of the test's own, with the --sample table, that reads from `seaweed`."""
    return start_server("--sample", *seaweed.flags, env=seaweed.env)
