"""The Python package and its pytest plugin."""

import gzip
import os
import re
import signal
import socket
import subprocess
import sys
import textwrap
import tracemalloc
from types import SimpleNamespace
from urllib.parse import urlsplit

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import ReadTimeoutError

from checks import refused, run_pytest
from gluepot import Gluepot, GluepotError, operations
from iceberg_rest import NEW_TABLE, TABLE, TABLES, Rest, set_properties
from lakes import create_crawler, last_crawl
from mock_s3 import MockS3
from programs import BIN_DIR, DEFAULT_ACCOUNT, ROOT, TIMEOUT_SECONDS, run

# Stands for AWS. No such name can resolve, and `lookups` keeps it from being tried.
REMOTE = "https://service.us-east-1.amazonaws.invalid"


def databases(glue):
    return [database["Name"] for database in glue.get_databases()["DatabaseList"]]


@pytest.fixture
def pot(python_package):
    with Gluepot() as server:
        yield server


@pytest.fixture
def lookups(monkeypatch):
    """The hosts other than loopback that anything tried to reach."""
    hosts, resolve = [], socket.getaddrinfo

    def resolve_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            hosts.append(host)
            raise RuntimeError(f"tried to reach {host}")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    return hosts


def test_a_server_is_private_and_ends_with_its_block(python_package, monkeypatch, tmp_path):
    monkeypatch.setenv("GLUEPOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("GLUEPOT_SAMPLE", "true")
    with Gluepot() as empty, Gluepot(sample=True) as sample:
        assert databases(empty.catalog().client()) == []
        assert databases(sample.catalog().client()) == ["analytics"]
    assert not (tmp_path / "data").exists()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(empty.url).port))


def test_a_server_stops_when_its_parent_is_killed(python_package):
    program = "from gluepot import Gluepot\nwith Gluepot() as pot: print(pot.url, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        port = urlsplit(parent.stdout.readline().decode().strip()).port
        with socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS) as connection:
            connection.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert connection.recv(4096).startswith(b"HTTP/1.1 200")
            parent.send_signal(signal.SIGKILL)
            connection.makefile("rb").read()
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS).recv(1)


def test_a_failed_start_names_the_cause(python_package):
    with pytest.raises(GluepotError, match="--no-such-flag"), Gluepot(flags=["--no-such-flag"]):
        pass


def test_a_refusal_carries_its_code_and_hint(pot):
    with pytest.raises(GluepotError, match="Snapshot nope not found") as caught:
        pot.catalog().restore_snapshot("nope")
    assert caught.value.code == "EntityNotFoundException"
    assert "gluepot snapshot list" in caught.value.hint


def test_snapshots_are_listed_over_pages(pot):
    catalog, names = pot.catalog(), [f"{number:03}" for number in range(102)]
    for name in names:
        catalog.save_snapshot(name)
    catalog.delete_snapshot("000")
    assert catalog.snapshots() == names[1:]


def test_the_users_settings_give_way_and_come_back(pot, monkeypatch, lookups):
    settings = {
        "AWS_PROFILE": "production",
        "AWS_SESSION_TOKEN": "secret",
        "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "true",
        "AWS_ENDPOINT_URL": REMOTE,
        "AWS_ENDPOINT_URL_GLUE": REMOTE,
        "AWS_ENDPOINT_URL_STS": REMOTE,
        "AWS_ENDPOINT_URL_S3": "http://127.0.0.1:9000",
        "HTTP_PROXY": "http://proxy.invalid",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    catalog = pot.catalog("210987654321", "eu-west-1")
    with catalog.activate():
        boto3.client("glue").create_database(DatabaseInput={"Name": "by_default_session"})
        boto3.Session().client("glue").create_database(DatabaseInput={"Name": "by_new_session"})
        created = run(BIN_DIR / "gluepot", "call", "CreateDatabase", '{"DatabaseInput": {"Name": "by_child"}}')
        assert created.returncode == 0
        assert "AWS_SESSION_TOKEN" not in os.environ
        assert boto3.client("s3").meta.endpoint_url == "http://127.0.0.1:9000"
        with pytest.raises(GluepotError, match="Secrets Manager's ListSecrets .* AWS_ENDPOINT_URL_SECRETS_MANAGER "):
            boto3.client("secretsmanager").list_secrets()
    assert dict(os.environ) == before
    assert databases(catalog.client()) == ["by_child", "by_default_session", "by_new_session"]
    assert lookups == []


def test_clients_made_beforehand_cannot_get_out(pot, lookups):
    glue, sts = (boto3.Session().client(service, endpoint_url=REMOTE) for service in ("glue", "sts"))
    with pot.catalog().activate():
        glue.create_database(DatabaseInput={"Name": "early"})
        with pytest.raises(GluepotError, match="STS's GetSessionToken .* must not reach AWS"):
            sts.get_session_token()
    assert databases(pot.catalog().client()) == ["early"]
    assert lookups == []


@pytest.mark.parametrize("flags", [[], ["-n2"]])
def test_each_test_gets_an_empty_catalog_that_its_own_clients_share(python_package, tmp_path, flags):
    tests = """
        import functools
        import boto3
        import pytest

        @functools.cache
        def cached_client(region):
            return boto3.client("glue", region_name=region)

        @pytest.mark.parametrize("name", "abcdef")
        def test_it(glue, name):
            for region in ("us-east-1", "eu-west-1"):
                assert cached_client(region).get_databases()["DatabaseList"] == []
                cached_client(region).create_database(DatabaseInput={"Name": name})
            assert [database["Name"] for database in glue.get_databases()["DatabaseList"]] == [name]
    """
    assert "6 passed" in run_pytest(tmp_path, textwrap.dedent(tests), *flags)


def test_a_client_made_beforehand_leaves_another_local_server_alone(pot):
    with Gluepot() as other:
        early = boto3.Session().client("glue", endpoint_url=other.url)
        with pot.catalog().activate():
            early.create_database(DatabaseInput={"Name": "early"})
            other.catalog().client().create_database(DatabaseInput={"Name": "meant"})
            with other.catalog().activate():
                boto3.client("glue").create_database(DatabaseInput={"Name": "nested"})
        assert databases(pot.catalog().client()) == ["early"]
        assert databases(other.catalog().client()) == ["meant", "nested"]


def test_the_default_session_takes_its_key_from_the_environment(pot, monkeypatch):
    pot.set_policy("reader", {"Statement": {"Effect": "Deny", "Action": "*", "Resource": "*"}})
    with pot.catalog().activate(), monkeypatch.context() as patch:
        admin = boto3.client("glue")
        patch.setenv("AWS_ACCESS_KEY_ID", "reader")
        with refused("AccessDeniedException"):
            boto3.client("glue").get_databases()
        assert databases(admin) == []


def test_hooks_on_the_default_session_end_with_the_block(pot):
    heard = []
    with pot.catalog().activate():
        boto3.DEFAULT_SESSION.events.register("before-call", lambda model, **_: heard.append(model.name))
        boto3.client("glue").get_databases()
    with pot.catalog().activate():
        boto3.client("glue").get_databases()
        pot.catalog().client().get_databases()
    assert heard == ["GetDatabases"]


def test_the_fixture_sees_the_calls_to_every_catalog(python_package, tmp_path):
    tests = """
        import boto3
        import pytest

        @pytest.mark.parametrize("account", ["123456789012", "210987654321"])
        def test_it(glue_catalog, gluepot_server, account):
            job = boto3.client("glue", region_name="eu-west-1", aws_access_key_id=account, aws_secret_access_key="s")
            job.create_database(DatabaseInput={"Name": "db"})
            job.create_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": [{"Name": "k"}]})
            job.get_partitions(DatabaseName="db", TableName="t")
            assert [(call.account, call.region) for call in glue_catalog.full_scans()] == [(account, "eu-west-1")]
            boto3.client("glue", region_name="sa-east-1").get_databases()
            assert sorted(call.region for call in glue_catalog.calls()) == ["eu-west-1"] * 3 + ["sa-east-1"]
            assert gluepot_server.catalog(region="us-east-1").calls() == []
            glue_catalog.clear_calls()
            assert glue_catalog.calls() == []
    """
    assert "2 passed" in run_pytest(tmp_path, textwrap.dedent(tests))


def test_a_key_that_a_test_sets_does_not_leave_ours_behind(python_package, tmp_path):
    tests = """
import gzip
import os
import re

def test_first(monkeypatch, glue_catalog):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "reader")

def test_second():
    assert os.environ["AWS_ACCESS_KEY_ID"] == "dummy"
"""
    assert "2 passed" in run_pytest(tmp_path, tests)


def test_a_patch_made_before_the_fixture_ends_with_its_test(python_package, tmp_path):
    tests = """
        import os
        import pytest

        @pytest.fixture
        def keys(monkeypatch):
            monkeypatch.setenv("AWS_SESSION_TOKEN", "testing")
            monkeypatch.setenv("AWS_DEFAULT_REGION", "eu-west-1")

        def test_first(keys, glue_catalog, gluepot_server):
            assert glue_catalog.region == gluepot_server.catalog().region == "eu-west-1"

        def test_second(gluepot_server):
            assert "AWS_SESSION_TOKEN" not in os.environ
            assert os.environ["AWS_DEFAULT_REGION"] == gluepot_server.catalog().region == "us-east-1"
    """
    assert "2 passed" in run_pytest(tmp_path, textwrap.dedent(tests))


@pytest.mark.parametrize(
    ("env", "flags", "account", "region"),
    [
        ({"AWS_DEFAULT_REGION": "", "AWS_REGION": "eu-west-1"}, [], "123456789012", "eu-west-1"),
        ({"AWS_DEFAULT_REGION": "sa-east-1", "AWS_REGION": "eu-west-1"}, [], "123456789012", "sa-east-1"),
        ({}, ["--gluepot-region=ap-south-1", "--gluepot-account=210987654321"], "210987654321", "ap-south-1"),
    ],
)
def test_the_fixtures_account_and_region(python_package, tmp_path, env, flags, account, region):
    tests = f"""
        import boto3
        import pytest

        @pytest.fixture(scope="session")
        def early(gluepot_server):
            return gluepot_server.catalog()

        def test_it(early, glue_catalog, glue):
            assert (glue_catalog.account, glue_catalog.region) == ("{account}", "{region}")
            assert early == glue_catalog
            boto3.client("glue").create_database(DatabaseInput=dict(Name="db"))
            assert glue.get_database(Name="db")["Database"]["CatalogId"] == "{account}"
    """
    assert "1 passed" in run_pytest(tmp_path, textwrap.dedent(tests), *flags, env=env)


def test_a_made_up_key_is_of_the_active_account_and_a_policy_still_binds_it(pot):
    pot.set_policy("reader", {"Statement": {"Effect": "Deny", "Action": "*", "Resource": "*"}})
    catalog = pot.catalog("210987654321")
    with catalog.activate():
        made_up, reader = (
            boto3.client("glue", aws_access_key_id=key, aws_secret_access_key="s") for key in ("testing", "reader")
        )
        made_up.create_database(DatabaseInput={"Name": "db"})
        with refused("AccessDeniedException"):
            reader.get_databases()
    assert databases(catalog.client()) == ["db"]


def test_a_client_that_is_turned_to_gluepot_keeps_its_timeout(pot):
    pot.catalog().add_fault("DELAY", delay_millis=10_000)
    impatient = Config(read_timeout=0.05, retries={"total_max_attempts": 1})
    with pot.catalog().activate(), pytest.raises(ReadTimeoutError):
        boto3.client("glue", config=impatient).get_databases()


def test_gluepot_says_who_the_caller_is(pot, monkeypatch, lookups):
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    with pot.catalog("210987654321").activate():
        for sts in (boto3.client("sts"), boto3.client("sts", endpoint_url=REMOTE)):
            assert sts.get_caller_identity()["Account"] == "210987654321"
    assert lookups == []


def test_the_package_knows_which_operations_are_served():
    assert set(re.findall(r"rpc (\w+)", (ROOT / "proto/gluepot/v1/glue.proto").read_text())) == operations.SERVED


def test_warnings_are_listed_once_and_later_pages_are_marked(python_package):
    with Gluepot(sample=True) as pot:
        catalog, table = pot.catalog(), {"DatabaseName": "analytics", "TableName": "orders"}
        glue = catalog.client()
        glue.get_paginator("get_partitions").paginate(**table).build_full_result()
        assert [(call.next_page, call.warnings) for call in catalog.calls()] == [(False, ()), (True, ())]
        assert catalog.warnings() == []
        for _ in range(2):
            glue.get_partitions(**table, Expression="dt LIKE '2026.*'")
        explained = catalog.call("ExplainPartitions", **table, Expression="dt LIKE '2026.*'")
        [warning] = explained["Warnings"]
        assert catalog.calls()[-1].warnings == (warning,)
        assert catalog.warnings() == [f"analytics.orders where dt LIKE '2026.*': {warning}"]


def test_only_a_failed_tests_output_has_its_warnings(python_package, tmp_path):
    tests = """
        import pytest

        @pytest.mark.parametrize("pattern", ["2026.*", "2.*", "2026%"])
        def test_it(glue, pattern):
            glue.create_database(DatabaseInput={"Name": "db"})
            table = {"Name": "t", "PartitionKeys": [{"Name": "dt", "Type": "string"}]}
            glue.create_table(DatabaseName="db", TableInput=table)
            glue.create_partition(DatabaseName="db", TableName="t", PartitionInput={"Values": ["2026-07-01"]})
            glue.get_partitions(DatabaseName="db", TableName="t", Expression=f"dt LIKE '{pattern}'")
            assert pattern == "2.*"
    """
    output = run_pytest(tmp_path, textwrap.dedent(tests), "-rP", returncode=1)
    assert "2 failed, 1 passed" in output
    assert re.findall(r"- gluepot warnings -+\n(.*?): ", output) == ["db.t where dt LIKE '2026.*'"]


def test_a_snapshot_is_restored_into_another_catalog(pot):
    source, target = pot.catalog("210987654321", "eu-west-1"), pot.catalog()
    source.client().create_database(DatabaseInput={"Name": "db"})
    source.save_snapshot("base")
    target.restore_snapshot("base", source_account=source.account, source_region=source.region)
    assert databases(target.client()) == ["db"]


def test_a_folder_of_gzipped_files_seeds_every_catalog(pot, tmp_path):
    pot.catalog().client().create_database(DatabaseInput={"Name": "db"})
    pot.catalog().export(tmp_path / "db.jsonl")
    folder = tmp_path / "fixtures"
    folder.mkdir()
    (folder / "db.jsonl.gz").write_bytes(gzip.compress((tmp_path / "db.jsonl").read_bytes()))
    with Gluepot(imports=[folder], import_everywhere=True) as seeded:
        assert databases(seeded.catalog("210987654321", "eu-west-1").client()) == ["db"]
    pot.catalog(region="eu-west-1").import_files(folder)
    assert databases(pot.catalog(region="eu-west-1").client()) == ["db"]


def test_a_quota_can_be_used_up(pot):
    pot.catalog().add_fault("QUOTA_EXCEEDED", operation="CreateDatabase")
    with refused("ResourceNumberLimitExceededException"):
        pot.catalog().client().create_database(DatabaseInput={"Name": "db"})


def test_a_crawl_without_s3_says_how_to_get_one(python_package, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")  # Half a pair of keys does not keep the server from starting.
    with Gluepot(follow_s3=True) as pot, pot.catalog().activate():
        glue = boto3.client("glue")
        create_crawler(glue, "s3://lake/orders")
        glue.start_crawler(Name="c")
        assert "This test has no S3. Use moto's mock_aws" in last_crawl(glue)["ErrorMessage"]


def create_iceberg_table(pot, **members):
    rest = Rest(SimpleNamespace(http_port=urlsplit(pot.url).port), DEFAULT_ACCOUNT)
    rest("POST", "namespaces", {"namespace": ["db"]})
    rest("POST", TABLES, NEW_TABLE | {"location": "s3://lake/t"} | members)
    return rest


def test_no_socket_holds_a_write_back(python_package, monkeypatch):
    sends, send = [], socket.socket.sendall

    def note(connection, data, *flags):
        has_no_delay = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY) != 0
        sends.append((connection.getpeername()[1], bytes(data[:8]), has_no_delay))
        return send(connection, data, *flags)

    with MockS3() as s3, Gluepot(follow_s3=True) as pot, monkeypatch.context() as patch:
        patch.setattr(socket.socket, "sendall", note)
        patch.setenv("AWS_ENDPOINT_URL_S3", s3.url)
        with pot.catalog().activate():
            for client in (boto3.client("glue"), boto3.client("glue", endpoint_url=REMOTE), pot.catalog().client()):
                client.get_databases()
            pot.reset()
            create_iceberg_table(pot)  # The relay answers the server, and passes the file on to S3.
    assert {(urlsplit(pot.url).port, b"POST / H", True), (s3.server_port, b"PUT /lak", True)} <= set(sends)
    assert [sent for sent in sends if not sent[-1]] == []


def test_iceberg_metadata_without_s3_takes_no_memory_and_outlasts_a_reset(python_package, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    filler = os.urandom(50_000).hex()
    with Gluepot(follow_s3=True) as pot, pot.catalog().activate():
        rest = create_iceberg_table(pot, properties={"filler": filler})
        pot.catalog().save_snapshot("first")
        tracemalloc.start()
        try:
            for number in range(50):
                rest.commit(set_properties(number=str(number)))
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert held < 10 * len(filler)
        assert rest("GET", TABLE)["metadata"]["properties"]["number"] == "49"
        pot.reset()
        pot.catalog().restore_snapshot("first")
        restored = rest("GET", TABLE)["metadata"]["properties"]
        assert (restored["filler"], restored.get("number")) == (filler, None)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ("localhost:{port}", "false")),
        ({"DUCKDB_S3_ENDPOINT": "s3.amazonaws.invalid", "DUCKDB_S3_USE_SSL": "true"}, ("localhost:{port}", "false")),
        ({"DUCKDB_S3_ENDPOINT": "minio:9000", "DUCKDB_S3_USE_SSL": "true"}, ("minio:9000", "true")),
        ({"AWS_ENDPOINT_URL_S3": "http://127.0.0.1:9000"}, ("localhost:9000", "false")),
        ({"AWS_ENDPOINT_URL": "https://minio"}, ("minio", "true")),
    ],
)
def test_duckdb_is_given_the_local_s3(pot, monkeypatch, settings, expected):
    monkeypatch.delenv("AWS_ENDPOINT_URL")
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    with pot.catalog().activate():
        assert os.environ["DUCKDB_S3_ENDPOINT"] == expected[0].format(port=urlsplit(pot.url).port)
        assert os.environ["DUCKDB_S3_USE_SSL"] == expected[1]
