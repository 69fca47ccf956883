"""A suite whose code reaches S3 without botocore. It runs only where offline.py has left nothing but loopback."""

import os
import socket

import boto3
import pytest
from moto import mock_aws
from moto.server import ThreadedMotoServer

import offline
from gluepot import Gluepot
from programs import run

assert offline.is_inside()

DUCKDB_PRELUDE = """
import duckdb, pathlib, sys
database = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
[file] = pathlib.Path(duckdb.__file__).parents[1].glob("duckdb_extension_httpfs/**/*.duckdb_extension")
database.execute(f"LOAD '{file}'")
print(database.execute(sys.argv[1]).fetchall())
"""


@pytest.fixture(autouse=True)
def _no_name_is_looked_up():
    with pytest.raises(socket.gaierror):
        socket.getaddrinfo("control.invalid", 80)
    assert offline.lookups() == {"control.invalid"}
    yield
    assert offline.lookups() == set()


@pytest.fixture(scope="module")
def moto_url():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture(params=["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"])
def lake(request, moto_url, monkeypatch):
    """lake() lists the bucket of that name, on an S3 server that one variable names."""
    monkeypatch.setenv(request.param, moto_url)
    s3 = boto3.client("s3", endpoint_url=moto_url)
    s3.create_bucket(Bucket="lake")
    yield lambda: [entry["Key"] for entry in s3.list_objects_v2(Bucket="lake")["Contents"]]
    mock_aws().reset()


@pytest.fixture
def rows():
    import pyarrow

    return pyarrow.table({"id": [1]})


def test_pyarrow_follows_the_variable(lake, glue, rows):
    from pyarrow import parquet

    parquet.write_table(rows, "s3://lake/a.parquet")
    assert lake() == ["a.parquet"]
    assert parquet.read_table("s3://lake/a.parquet") == rows


def test_pyarrow_fails_without_s3(glue, rows):
    from pyarrow import parquet

    with pytest.raises(FileNotFoundError):
        parquet.read_table("s3://lake/a.parquet")
    with pytest.raises(OSError, match="RESOURCE_NOT_FOUND"):
        parquet.write_table(rows, "s3://lake/a.parquet")


def test_pyarrow_and_pyiceberg_stay_local_with_the_pages_settings(lake, glue, moto_url):
    from pyarrow.fs import S3FileSystem
    from pyiceberg.io.pyarrow import PyArrowFileIO

    S3FileSystem(endpoint_override=moto_url).open_output_stream("lake/a").close()
    PyArrowFileIO({"s3.endpoint": moto_url, "s3.region": "us-east-1"}).new_output("s3://lake/b").create().close()
    assert lake() == ["a", "b"]


def test_delta_follows_the_variable(lake, glue, rows):
    import deltalake

    deltalake.write_deltalake("s3://lake/t", rows)
    assert "t/_delta_log/00000000000000000000.json" in lake()
    assert deltalake.DeltaTable("s3://lake/t").to_pyarrow_table() == rows


def test_delta_fails_without_s3(glue, rows):
    import deltalake

    with pytest.raises(Exception, match="Nothing is served"):
        deltalake.write_deltalake("s3://lake/t", rows)


def test_both_fail_without_s3_in_a_space(gluepot_server, rows):
    import deltalake
    from pyarrow import parquet

    with Gluepot(url=gluepot_server.url) as space, space.catalog().activate():
        with pytest.raises(OSError, match="RESOURCE_NOT_FOUND"):
            parquet.write_table(rows, "s3://lake/a.parquet")
        with pytest.raises(Exception, match="Nothing is served"):
            deltalake.write_deltalake("s3://lake/t", rows)


def duckdb(statements):
    return run(os.environ["DUCKDB_PYTHON"], "-c", DUCKDB_PRELUDE, statements)


@pytest.mark.parametrize(
    "setting", ["", "SET s3_url_style = 'path';", "CREATE SECRET (TYPE s3, KEY_ID 'dummy', SECRET 'dummy');"]
)
def test_duckdb_follows_the_variable(lake, glue, setting):
    done = duckdb(f"{setting} COPY (SELECT 1) TO 's3://lake/a.parquet'; FROM 's3://lake/a.parquet'")
    assert done.stdout == "[(1,)]\n", done.stderr
    assert lake() == ["a.parquet"]


@pytest.mark.parametrize("statement", ["FROM 's3://lake/a.parquet'", "COPY (SELECT 1) TO 's3://lake/a.parquet'"])
def test_duckdb_fails_without_s3(glue, statement):
    assert "404" in duckdb(statement).stderr
