"""One server for many jobs: folders of fixtures, seeded catalogs, and snapshots across accounts."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import refused, wait_until
from gluepot import GluepotError
from gluepot.catalog import Catalog
from plain_client import PlainClient, assert_consistent
from programs import TIMEOUT_SECONDS, ServerDidNotStart
from racing import meanwhile
from shapes import TABLE, add_partitions, create_table, index_states, listed

TABLE_RECORD = json.dumps({"Table": {"DatabaseName": "db", "Name": "t", "PartitionKeys": [{"Name": "k"}]}})
ROWS = sorted([str(n)] for n in range(3000))
PARTITIONS = "".join(json.dumps({"Partition": TABLE | {"Values": row}}) + "\n" for row in ROWS).encode()


@pytest.fixture
def fixtures(tmp_path):
    folder = tmp_path / "fixtures"
    (folder / "db/.hidden").mkdir(parents=True)
    (folder / "table.json").write_text(TABLE_RECORD)
    (folder / "db/partitions.jsonl.gz").write_bytes(gzip.compress(PARTITIONS))
    (folder / "db/.hidden/junk").write_text("junk")
    (folder / "README.md").write_text("# Fixtures")
    return folder


def test_import_takes_a_folder_and_gzip(start_server, glue, cli, fixtures):
    assert cli("import", fixtures).returncode == 0
    assert listed(glue) == listed(start_server("--import", fixtures).client()) == ROWS


@pytest.mark.parametrize("cut", [1, 8, 1000])
def test_a_cut_gzip_file_imports_nothing(glue, cli, fixtures, cut):
    (fixtures / "db/partitions.jsonl.gz").write_bytes(gzip.compress(PARTITIONS)[:-cut])
    done = cli("import", fixtures)
    assert (done.returncode, "partitions.jsonl.gz: its gzip data is cut off" in done.stderr) == (1, True)
    assert glue.get_databases()["DatabaseList"] == []


def test_no_file_of_a_folder_is_passed_over_in_silence(cli, fixtures, tmp_path):
    (fixtures / "tables.txt").write_text("orders")
    assert "tables.txt:1" in cli("import", fixtures).stderr
    (tmp_path / "empty").mkdir()
    assert "holds no file" in cli("import", tmp_path / "empty").stderr


def test_every_new_catalog_starts_with_the_fixture(start_server, fixtures):
    server = start_server("--import", fixtures, "--import-everywhere")
    first, second = "111111111111", "222222222222"
    clients = [server.client(account, "eu-west-1") for account in (first, second) * 3]
    with ThreadPoolExecutor(len(clients)) as pool:
        assert list(pool.map(listed, clients)) == [ROWS] * len(clients)
    assert clients[0].get_partition(**TABLE, PartitionValues=["1"])["Partition"]["CatalogId"] == first

    clients[0].delete_database(Name="db")
    assert clients[0].get_databases()["DatabaseList"] == []
    assert listed(clients[1]) == ROWS
    Catalog(server.url, server.endpoint, first, "eu-west-1").reset()
    assert listed(clients[0]) == ROWS
    assert_consistent(server)


@pytest.fixture
def seeded(start_server, tmp_path):
    (tmp_path / "t.json").write_text(TABLE_RECORD)
    return start_server("--import", tmp_path / "t.json", "--import-everywhere")


def test_a_call_that_began_before_a_reset_finds_the_seed_after_it(seeded):
    catalog, glue = Catalog(seeded.url, seeded.endpoint), seeded.client()

    def read_across_a_reset():
        catalog.add_fault("DELAY", delay_millis=300, count=1)
        read = pool.submit(glue.get_table, DatabaseName="db", Name="t")
        wait_until(lambda: catalog.faults() == [])  # The call is within the server.
        catalog.reset()
        assert read.result()["Table"]["Name"] == "t"
        return catalog.calls() != []  # The reset cleared the log, so a call that is in it ended later.

    with ThreadPoolExecutor(1) as pool:
        wait_until(read_across_a_reset)


def test_no_call_finds_a_seeded_catalog_empty_during_a_reset(seeded):
    glue, resets, overlaps = PlainClient(seeded), [], 0
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with meanwhile(seeded, lambda client, _: resets.append(client.admin("ResetCatalog"))):
        while overlaps < 200:
            assert time.monotonic() < deadline, f"only {overlaps} reads overlapped a reset"
            before = len(resets)
            assert glue("GetTable", DatabaseName="db", Name="t")["Table"]["Name"] == "t"
            overlaps += len(resets) > before


def test_an_export_named_gz_is_gzipped(glue, cli, tmp_path):
    create_table(glue)
    assert cli("export", "--output", tmp_path / "all.jsonl.gz").returncode == 0
    assert gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes()).decode() == cli("export").stdout


def test_only_the_default_catalog_is_filled_unless_asked(start_server, fixtures):
    assert start_server("--import", fixtures).client("111111111111").get_databases()["DatabaseList"] == []
    with pytest.raises(ServerDidNotStart, match="requires --import"):
        start_server("--import-everywhere")


def test_a_snapshot_is_restored_into_another_account(server, glue, catalog, cli, account):
    create_table(glue, "k:string", indexes={"by_k": ["k"]})
    add_partitions(glue, ROWS[:200])
    glue.create_database(DatabaseInput={"Name": "link", "TargetDatabase": {"CatalogId": account, "DatabaseName": "db"}})
    catalog.save_snapshot("base")
    export = cli("export").stdout
    other = "9" + account[1:]
    theirs = server.client(other)
    theirs.create_database(DatabaseInput={"Name": "old"})
    target = Catalog(server.url, server.endpoint, other)

    with pytest.raises(GluepotError, match="Snapshot missing not found"):
        target.call("RestoreSnapshot", Name="missing", SourceAccount=account)
    target.call("RestoreSnapshot", Name="base", SourceAccount=account)
    assert server.cli("export", account=other).stdout == export
    assert index_states(theirs) == ["ACTIVE"]
    assert theirs.get_table(DatabaseName="link", Name="t")["Table"]["CatalogId"] == other
    with refused("EntityNotFoundException"):
        theirs.get_database(Name="old")


def test_a_hint_says_where_else_the_name_exists(start_server):
    server = start_server()
    create_table(server.client(region="eu-west-1"))
    server.client().create_database(DatabaseInput={"Name": "db"})
    for glue in (server.client(), server.client("111111111111")):
        for read in (
            lambda glue=glue: glue.get_table(DatabaseName="db", Name="t"),
            lambda glue=glue: glue.get_partitions(**TABLE),
        ):
            with refused("EntityNotFoundException") as refusal:
                read()
            assert "There is one in the catalog of account 123456789012 in eu-west-1." in refusal.hint
    with refused("EntityNotFoundException") as refusal:
        server.client().get_table(DatabaseName="db", Name="nowhere")
    assert "There is one" not in refusal.hint
