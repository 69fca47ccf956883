"""PyIceberg's GlueCatalog, with table data in a local folder."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from pyiceberg.catalog import load_catalog
from pyiceberg.exceptions import (
    CommitFailedException,
    NamespaceAlreadyExistsError,
    NoSuchNamespaceError,
    NoSuchTableError,
    TableAlreadyExistsError,
)
from pyiceberg.types import StringType

from programs import DEFAULT_REGION, TIMEOUT_SECONDS
from shapes import TABLE

SCHEMA = pa.schema([("id", pa.int64())])


@pytest.fixture
def connect(server, account, tmp_path):
    settings = {
        "type": "glue",
        "glue.endpoint": server.url,
        "glue.region": DEFAULT_REGION,
        "glue.access-key-id": account,
        "glue.secret-access-key": "dummy",
        "warehouse": tmp_path.as_uri(),
    }
    return lambda **more: load_catalog("gluepot", **settings, **more)


@pytest.fixture
def catalog(connect):
    catalog = connect()
    catalog.create_namespace("db")
    return catalog


def append(table, *ids):
    table.append(pa.table({"id": ids}, SCHEMA))


def stored_ids(catalog, name="db.t"):
    return sorted(catalog.load_table(name).scan().to_arrow()["id"].to_pylist())


def test_namespaces(catalog):
    with pytest.raises(NamespaceAlreadyExistsError):
        catalog.create_namespace("db")
    catalog.update_namespace_properties("db", updates={"team": "sales"})
    assert catalog.load_namespace_properties("db") == {"team": "sales"}
    assert catalog.list_namespaces() == [("db",)]
    catalog.drop_namespace("db")
    with pytest.raises(NoSuchNamespaceError):
        catalog.load_namespace_properties("db")


def test_create_append_evolve_rename_and_drop(catalog, glue):
    table = catalog.create_table("db.t", SCHEMA)
    with pytest.raises(TableAlreadyExistsError):
        catalog.create_table("db.t", SCHEMA)
    append(table, 1, 2)

    table.update_schema().add_column("shop", StringType()).commit()
    table.update_spec().add_identity("shop").commit()
    table.append(pa.table({"id": [3, 4], "shop": ["north", "south"]}))
    found = catalog.load_table("db.t").scan(row_filter="shop = 'north'").to_arrow()
    assert found.to_pylist() == [{"id": 3, "shop": "north"}]
    columns = glue.get_table(DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]["Columns"]
    assert [(column["Name"], column["Type"]) for column in columns] == [("id", "bigint"), ("shop", "string")]

    catalog.rename_table("db.t", "db.renamed")
    assert catalog.list_tables("db") == [("db", "renamed")]
    assert stored_ids(catalog, "db.renamed") == [1, 2, 3, 4]

    catalog.drop_table("db.renamed")
    with pytest.raises(NoSuchTableError):
        catalog.load_table("db.renamed")


@pytest.mark.parametrize(("settings", "kept"), [({}, ["2"]), ({"glue.skip-archive": "false"}, ["2", "1", "0"])])
def test_commits_are_archived_only_on_request(catalog, connect, glue, settings, kept):
    table = connect(**settings).create_table("db.t", SCHEMA)
    append(table, 1)
    append(table, 2)
    assert [version["VersionId"] for version in glue.get_table_versions(**TABLE)["TableVersions"]] == kept


def test_overlapping_writers_lose_no_acknowledged_commit(catalog, connect):
    writers, rounds = 3, 4
    catalog.create_table("db.t", SCHEMA)
    all_have_read = threading.Barrier(writers, timeout=TIMEOUT_SECONDS)

    class Writer:
        """Holds its first UpdateTable of a round until every writer is about to send one for the same version."""

        def __init__(self):
            self.catalog = connect()
            self.catalog.glue.meta.events.register("before-call.glue.UpdateTable", self.hold)
            self.catalog.glue.meta.events.register("after-call.glue.UpdateTable", self.record)

        def hold(self, **_):
            if not self.answers:
                all_have_read.wait()

        def record(self, parsed, **_):
            self.answers.append(parsed.get("Error", {}).get("Code", "OK"))

        def commit(self, row_id):
            """Appends one row, trying again after a conflict. Returns the server's first answer."""
            self.answers = []
            for _ in range(writers):
                try:
                    append(self.catalog.load_table("db.t"), row_id)
                except CommitFailedException:
                    continue
                return self.answers[0]
            pytest.fail(f"more conflicts than rivals: {self.answers}")

    team = [Writer() for _ in range(writers)]
    with ThreadPoolExecutor(writers) as pool:
        for start in range(0, writers * rounds, writers):
            first_answers = sorted(pool.map(Writer.commit, team, range(start, start + writers)))
            assert first_answers == ["ConcurrentModificationException"] * (writers - 1) + ["OK"]
    assert stored_ids(catalog) == list(range(writers * rounds))
