"""DuckDB judges `explain --sql` on random queries: the files that it leaves out make no difference to the rows."""

import duckdb
import pytest

import query_lake
from gluepot.catalog import Catalog
from random_queries import RandomQuery, accepted_phrases, never_drawn, never_written, seeds


@pytest.fixture(scope="module")
def queries():
    return [RandomQuery(seed, "db") for seed in seeds(600)]


def test_the_queries_draw_on_all_that_the_server_reads(queries):
    assert never_drawn(queries) == []
    phrases = accepted_phrases()
    assert {"GROUPING SETS (", "||", "localtime", "substring", "date_trunc"} <= phrases
    # MATCH_RECOGNIZE is refused by name, and the others start no query.
    assert never_written(phrases, queries) == ["DELETE", "DELETE FROM", "MATCH_RECOGNIZE (", "MERGE", "UPDATE"]


def test_duckdb_over_the_selected_files_gives_the_rows_of_the_whole_lake(queries, start_server, tmp_path):
    query_lake.write_files(tmp_path / "b")
    server = start_server("--s3-dir", tmp_path)
    catalog = Catalog(server.url, server.endpoint)
    query_lake.create_tables(catalog, server.client(), "db", tmp_path / "b")
    db = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    db.execute("CREATE TABLE lake (id bigint, dt varchar, shop varchar, n int, d date)")
    db.executemany("INSERT INTO lake VALUES (?, ?, ?, ?, ?)", query_lake.ROWS)

    def digest(query, files):
        tables = ", ".join(
            f"{table} AS MATERIALIZED (FROM lake WHERE list_contains({sorted(days)}::date[], d))"
            for table, days in files.items()
        )
        return db.execute(f"WITH {tables} SELECT count(*), sum(hash(q)) FROM ({query.duckdb}) q").fetchall()

    everything = dict.fromkeys(query_lake.TABLES, set(query_lake.PARTITIONS))
    pruned = 0
    for query in queries:
        selected = everything | query_lake.selected_files(catalog, "db", query.athena)
        if selected != everything:
            pruned += 1
            assert digest(query, selected) == digest(query, everything), query.athena
    assert pruned > len(queries) / 3
