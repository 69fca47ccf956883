"""Trino judges `explain --sql` on rows, constant subqueries and changes of rows, by the files that it reads."""

import random

import pytest

import query_lake
from gluepot.catalog import Catalog
from random_queries import seeds

DATABASE = "constant_queries"
VALUES = {
    "dt": [f"'{day}'" for day in query_lake.DAYS],
    "shop": [f"'{shop}'" for shop in query_lake.SHOPS],
    "n": ["1", "12"],
}
FORMS = [
    "({a}, {b}) {order} ({x}, {y}) AND {a} IS NOT NULL AND {b} IS NOT NULL",
    "({a}, {b}) = ({x}, {y})",
    "({a}, {b}) <> ({x}, {y})",
    "({a}, {b}) IN (({x}, {y}), ({z}, {y}))",
    "({a}, {b}) IN (({x}, {y}))",
    "{a} IN (VALUES {x}, {z})",
    "{a} IN (SELECT v FROM several)",
    "{a} IN (SELECT v FROM one)",
    "{a} = (SELECT {x})",
    "{a} = (SELECT v FROM one)",
    "{a} {order} (SELECT v FROM one)",
    "{a} BETWEEN (SELECT v FROM one) AND (SELECT {z})",
]


@pytest.fixture(scope="module")
def catalog(server, s3_dir):
    catalog = Catalog(server.url, server.endpoint)
    query_lake.write_files(s3_dir / "constant-queries")
    query_lake.create_tables(catalog, server.client(), DATABASE, s3_dir / "constant-queries")
    return catalog


@pytest.mark.parametrize("form", FORMS)
def test_the_files_are_as_many_as_trino_reads(trino, catalog, form):
    for seed in seeds(3):
        rng = random.Random(f"{form}{seed}")
        a, b = rng.sample(sorted(VALUES), 2)
        x, z = rng.sample(VALUES[a], 2)
        order = rng.choice(["<", "<=", ">", ">="])
        condition = form.format(a=a, b=b, x=x, y=rng.choice(VALUES[b]), z=z, order=order)
        query = (
            f"WITH one AS (SELECT {x} AS v), several(v) AS (VALUES {x}, {z}) SELECT sum(id) FROM t0 WHERE {condition}"
        )
        read = trino.rows_read(query, "awsdatacatalog", DATABASE)  # A file has one row.
        if " IN (VALUES" in form or " IN (SELECT" in form:  # Trino counts the subquery's rows too.
            read -= 1 if "FROM one" in form else 2
        assert len(query_lake.selected_files(catalog, DATABASE, query)["t0"]) == read, query


@pytest.fixture(scope="module")
def twin(trino, catalog, tmp_path_factory):
    """An Iceberg table with the rows and partitions of t0, since Trino does not change rows of a Hive table."""
    properties = f"partitioning = ARRAY['dt', 'shop', 'n'], location = 'file://{tmp_path_factory.mktemp('twin')}'"
    trino.execute(f"CREATE TABLE twin WITH ({properties}) AS TABLE awsdatacatalog.{DATABASE}.t0", "iceberg", DATABASE)
    return "twin"


MERGE = f"MERGE INTO {{table}} t USING (SELECT id FROM awsdatacatalog.{DATABASE}.t1 WHERE n = 1) s ON t.id + s.id < 0"


@pytest.mark.parametrize(
    "form",
    [  # None of them changes a row.
        "DELETE FROM {table} WHERE {test} AND id * id < 0",
        "UPDATE {table} SET id = 0 WHERE {test} AND id * id < 0",
        MERGE + " AND t.{test} WHEN MATCHED THEN DELETE",
        MERGE + " WHEN MATCHED AND t.{test} THEN DELETE",
    ],
)
def test_a_change_reads_as_many_files_as_in_trino(trino, catalog, twin, form):
    for seed in seeds(2):
        rng = random.Random(f"{form}{seed}")
        key = rng.choice(sorted(VALUES))
        test = f"{key} {rng.choice(['=', '<=', '>='])} {rng.choice(VALUES[key])}"
        read = trino.rows_read(form.format(table=twin, test=test), "iceberg", DATABASE)
        selected = query_lake.selected_files(catalog, DATABASE, form.format(table="t0", test=test))
        times = 2 if form.startswith("MERGE") else 1  # Trino's count has each row of a MERGE's target twice.
        assert times * len(selected["t0"]) + len(selected["t1"]) == read, test
