"""Trino judges `explain --sql` on random queries: it never selects fewer files than Trino reads."""

import json
from collections import defaultdict

import pytest
from trino.exceptions import TrinoQueryError

import query_lake
from gluepot.catalog import Catalog
from random_queries import RandomQuery, never_drawn, seeds

DATABASE = "random_queries"


@pytest.fixture(scope="module")
def catalog(server, s3_dir):
    catalog = Catalog(server.url, server.endpoint)
    query_lake.write_files(s3_dir / "random-queries")
    query_lake.create_tables(catalog, server.client(), DATABASE, s3_dir / "random-queries")
    return catalog


def planned_files(trino, query):
    """For each table, the `d` of each partition that is left in Trino's plan."""
    [(plan,)] = trino.execute(f"EXPLAIN (TYPE IO) {query}", "awsdatacatalog", DATABASE)
    planned = defaultdict(set)
    for scan in json.loads(plan)["inputTableColumnInfos"]:
        if scan["constraint"]["none"]:
            continue
        domains = {column["columnName"]: column["domain"] for column in scan["constraint"]["columnConstraints"]}
        for span in domains["d"]["ranges"]:
            days = {d for d in query_lake.PARTITIONS if span["low"]["value"] <= d <= span["high"]["value"]}
            planned[scan["table"]["schemaTable"]["table"]] |= days
    return planned


@pytest.mark.parametrize(
    ("condition", "files"),
    [
        ("shop = 'eu'", 8),
        ("date(dt) = DATE '2026-07-01' AND id + 1 > 0", 8),
        ("try_cast(dt AS date) = DATE '2026-07-01' AND id + 1 > 0", 16),
        ("lower(shop) = 'eu' AND id + 1 > 0", 16),
        ("try(cast(dt AS date)) = DATE '2026-07-01'", 32),
    ],
)
def test_trino_reads_the_files_of_its_plan(trino, catalog, condition, files):
    query = f"SELECT sum(id) FROM t0 WHERE {condition}"
    assert trino.rows_read(query, "awsdatacatalog", DATABASE) == files  # A file has one row.
    assert len(planned_files(trino, query)["t0"]) == files
    assert query_lake.selected_files(catalog, DATABASE, query) == planned_files(trino, query)


@pytest.mark.parametrize(
    "source",
    [
        "t0 WHERE shop IS NOT DISTINCT FROM 'eu'",
        "(SELECT id, date(dt) day FROM t0) WHERE day = DATE '2026-07-01' OR day = DATE '2026-07-02'",
        "t0 a JOIN t1 b ON a.id = b.id WHERE (a.shop = 'eu' AND b.n = 1) OR (a.shop = 'us' AND b.n = 12)",
        "t0 a LEFT JOIN t1 b ON a.id = b.id WHERE (a.shop = 'eu' AND b.n = 1) OR a.shop = 'us'",
    ],
)
def test_what_trino_rewrites_in_order_to_prune_is_no_false_alarm(trino, catalog, source):
    query = f"SELECT * FROM {source}"
    planned = planned_files(trino, query)
    assert len(planned["t0"]) < len(query_lake.PARTITIONS)
    assert query_lake.selected_files(catalog, DATABASE, query) == planned


def test_no_file_that_trino_reads_is_left_out(trino, catalog):
    queries = [RandomQuery(seed, DATABASE) for seed in seeds(600)]
    judged = []
    exact = 0
    for query in queries:
        try:
            planned = planned_files(trino, query.trino)
        except TrinoQueryError as error:
            # Trino has no plan for some correlated subqueries, and its planner fails on a few other queries.
            if error.error_name == "NOT_SUPPORTED" or error.message.startswith("Unexpected expression"):
                continue
            raise
        selected = query_lake.selected_files(catalog, DATABASE, query.athena)
        assert {table: days - selected[table] for table, days in planned.items() if days - selected[table]} == {}, (
            query.athena
        )
        judged.append(query)
        exact += all(days == planned[table] for table, days in selected.items())
    assert never_drawn(judged) == []
    assert exact > len(queries) / 2
