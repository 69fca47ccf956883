"""No acknowledged commit is lost, to other writers or to a crash."""

import contextlib
import http.client
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import CommitFailedException

from checks import run_pytest, wait_until
from iceberg_rest import NEW_TABLE, TABLE, TABLES, Rest, append_updates, set_properties
from programs import DEFAULT_REGION

SCHEMA = pa.schema([("id", pa.int64())])


def test_pyiceberg_writes_one_table_over_rest_and_over_glues_api(server, account, bucket):
    keys = {"client.region": DEFAULT_REGION, "client.access-key-id": account, "client.secret-access-key": "dummy"}
    signing = {"rest.sigv4-enabled": "true", "rest.signing-name": "glue", "rest.signing-region": DEFAULT_REGION}
    over_rest = keys | signing | {"type": "rest", "uri": f"{server.url}/iceberg", "warehouse": account}
    over_glue = keys | {"type": "glue", "glue.endpoint": server.url}
    catalog = load_catalog("first", **over_rest)
    catalog.create_namespace("db")
    catalog.create_table("db.t", SCHEMA, location=f"{bucket.as_uri()}/t")

    def write(first_id, settings):
        own = load_catalog("writer", **settings)
        for number in range(first_id, first_id + 5):
            for attempt in itertools.count():
                assert attempt < 100
                with contextlib.suppress(CommitFailedException):
                    own.load_table("db.t").append(pa.table({"id": [number]}, SCHEMA))
                    break

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(0, 20, 5), [over_rest, over_glue] * 2))
    assert sorted(catalog.load_table("db.t").scan().to_arrow()["id"].to_pylist()) == list(range(20))


def test_racing_commits_that_do_not_conflict_all_land(rest, create, stored):
    create()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: rest.commit(set_properties(**{f"p{number}": "x"})), range(80)))
    assert len(stored()["properties"]) == 81


def test_after_a_kill_the_pointer_names_a_whole_file(start_server, account, tmp_path):
    (tmp_path / "lake/b").mkdir(parents=True)
    flags = ["--data-dir", tmp_path / "data", "--s3-dir", tmp_path / "lake"]
    server = start_server(*flags)
    rest = Rest(server, account)
    rest("POST", "namespaces", {"namespace": ["db"]})
    rest("POST", TABLES, NEW_TABLE | {"location": "s3://b/t"})
    acknowledged = [0]

    def write(rest):
        with contextlib.suppress(OSError, http.client.HTTPException):
            while True:
                acknowledged.append(rest.commit(*append_updates(acknowledged[-1] + 1))["current-snapshot-id"])

    for count in (10, 20, 30):
        writer = threading.Thread(target=write, args=[rest])
        writer.start()
        wait_until(lambda count=count: len(acknowledged) > count)
        server.kill()
        writer.join()
        server = start_server(*flags)
        rest = Rest(server, account)
        current = rest("GET", TABLE)["metadata"]["current-snapshot-id"]
        assert current - acknowledged[-1] in (0, 1)
        acknowledged.append(current)


def test_the_fixture_has_a_lake(tmp_path, python_package):
    tests = """
import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog

def test_iceberg(glue, gluepot_server, tmp_path):
    catalog = RestCatalog("glue", uri=gluepot_server.url + "/iceberg")
    catalog.create_namespace("db")
    rows = pa.table({"id": [1]})
    catalog.create_table("db.local", rows.schema, location=tmp_path.as_uri()).append(rows)
    assert catalog.load_table("db.local").scan().to_arrow() == rows
    catalog.create_table("db.on_s3", rows.schema, location="s3://any/t")
    assert catalog.load_table("db.on_s3").schema().column_names == ["id"]
"""
    assert "1 passed" in run_pytest(tmp_path, tests, env={"AWS_ENDPOINT_URL": "", "AWS_ENDPOINT_URL_S3": ""})
