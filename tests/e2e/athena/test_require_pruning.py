"""`explain --sql --require-pruning` passes only what is known to leave out partitions."""

import pytest

from lakes import json_of

DAYS = ["2026-07-01", "2026-07-02", "2026-07-03"]


@pytest.fixture
def check(sql, cli):
    """check(condition) runs the command on db.t, which has the keys dt and n, and no partition yet."""
    sql("CREATE EXTERNAL TABLE t (id int) PARTITIONED BY (dt string, n int) LOCATION 's3://b/t'")
    return lambda condition: cli("explain", "--require-pruning", "--sql", f"SELECT id FROM db.t WHERE {condition}")


def add_days(sql, days):
    sql("ALTER TABLE t ADD " + " ".join(f"PARTITION (dt='{day}', n=1)" for day in days))


BOUNDED = [
    "dt = '2026-07-01'",
    "dt IN ('2026-07-01', '2026-07-02')",
    "dt BETWEEN '2026-07-01' AND '2026-07-02'",
    "dt >= '2026-07-01'",
    "'2026-07-01' < dt",
    "NOT dt <> '2026-07-01'",
    "NOT (dt < '2026-07-01' OR id = 1)",
    "dt LIKE '2026-07-%'",
    "substr(dt, 1, 7) = '2026-07'",
    "dt = '2026-07-01' OR dt >= '2026-07-03'",
    "dt IS NOT NULL AND n = 1",
    "dt IS NOT DISTINCT FROM '2026-07-01'",
    "n - 1 = 0",
]
UNBOUNDED = [
    "dt IS NOT NULL",
    "dt <> ''",
    "dt > ''",
    "'' <= dt",
    "dt <> '2026-07-01'",
    "dt NOT IN ('2026-07-01', '')",
    "dt NOT BETWEEN '2026-07-01' AND '2026-07-02'",
    "dt LIKE '%'",
    "dt LIKE '____-__-__'",
    "dt NOT LIKE 'tmp%'",
    "starts_with(dt, '')",
    "regexp_like(dt, '.*')",
    "length(dt) > 0",
    "dt = dt",
    "(dt IS NULL) = false",
    "(dt IS NULL) IN (false)",
    "cast(dt IS NULL AS int) = 0",
    "dt IN (dt, '2026-07-01')",
    "dt BETWEEN '' AND dt",
    "n % 2 >= 0",
    "mod(n, 2) >= 0",
    "greatest(n, 0) >= 0",
    "strpos(dt, 'x') >= 0",
    "n - n = 0",
    "n / n = 1",
    "n * 0 = 0",
    "date_diff('day', date(dt), date(dt)) = 0",
    "dt IS DISTINCT FROM NULL",
    "dt IS DISTINCT FROM '2026-07-01'",
    "dt < '2026-07-02' OR dt >= '2026-07-02'",
    "dt = '2026-07-01' OR dt IS NOT NULL",
    "1 = 1",
]


@pytest.mark.parametrize("days", [[], DAYS[:1]], ids=["no partition", "one partition"])
def test_with_nothing_to_measure_a_key_must_be_bounded(check, sql, days):
    if days:
        add_days(sql, days)
    assert [condition for condition in BOUNDED + UNBOUNDED if check(condition).returncode == 0] == BOUNDED
    assert "cannot tell how much of db.t" in check("dt <> '2026-07-09'").stderr


def test_a_list_of_one_row_is_a_row(check, sql):
    add_days(sql, DAYS)
    assert check("(dt, n) IN (('2026-07-01', 1))").returncode == 0
    assert check("dt IN (('2026-07-01', '2026-07-02'))").returncode == 1


def test_a_condition_that_every_partition_passes_is_not_said_to_prune(check, sql):
    add_days(sql, DAYS)
    assert "Keeps all       dt >= '2020-01-01'" in check("dt >= '2020-01-01'").stdout
    assert "Prunes          dt >= '2026-07-02'" in check("dt >= '2026-07-02'").stdout


def test_with_partitions_an_exclusion_is_measured_but_blank_keys_do_not_count(check, sql):
    add_days(sql, [*DAYS, "__HIVE_DEFAULT_PARTITION__"])
    assert check("dt <> '2026-07-01'").returncode == 0
    for condition in ("dt IS NOT NULL", "dt <> ''", "dt <> '__HIVE_DEFAULT_PARTITION__'"):
        done = check(condition)
        assert (done.returncode, "Athena may read all of db.t" in done.stderr) == (1, True), condition


@pytest.mark.parametrize(
    "condition", ["dt = '2026/07/03'", "dt >= '2026/07/03'", "dt = '2026-7-3'", "dt LIKE '2026-07-*'"]
)
def test_a_mistaken_filter_that_matches_nothing_fails(check, sql, condition):
    add_days(sql, DAYS)
    done = check(condition)
    assert (done.returncode, "matches no partition of db.t" in done.stderr) == (1, True), done.stderr
    assert "Warning" in done.stdout
    assert check("dt = '2026-07-04'").returncode == 0  # A day that has not come yet.


@pytest.mark.parametrize("condition", ["soundex(dt) = 'E000'", "dt IS NOT NULL AND soundex(dt) = 'E000'"])
def test_a_condition_that_is_not_evaluated_is_named_and_not_blamed(check, sql, condition):
    add_days(sql, DAYS)
    done = check(condition)
    assert (done.returncode, "cannot tell how much of db.t" in done.stderr) == (1, True), done.stderr
    assert "hint: The cause is soundex(dt) = 'E000'. gluepot does not evaluate soundex." in done.stderr
    assert check(f"{condition} AND dt = '2026-07-01'").returncode == 0


def test_a_condition_on_a_key_that_does_not_prune_gets_one_answer(check, sql):
    add_days(sql, DAYS)
    condition = "try(cast(dt AS date)) = DATE '2026-07-01'"
    done = check(condition)
    assert (done.returncode, "Athena does not prune" in done.stdout, "prune more" in done.stdout) == (1, True, False)
    assert f"hint: Rewrite {condition}, or add a condition on dt or n. Athena does not prune" in done.stderr
    assert check("try_cast(dt AS date) = DATE '2026-07-01'").returncode == 0
    assert "hint: Narrow it by dt or n." in check("id = 1").stderr


@pytest.mark.parametrize("condition", ["n = '1'", "dt = '2026-07-01' AND n = '1'"])
def test_a_query_that_athena_refuses_fails_whether_or_not_another_term_prunes(check, sql, condition):
    add_days(sql, DAYS)
    done = check(condition)
    assert (done.returncode, "Athena refuses" in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("keys", [[], [{"Name": "dt", "Type": "string"}]], ids=["no keys", "keys"])
@pytest.mark.parametrize(
    "parameters", [{"table_type": "ICEBERG"}, {"table_type": "DELTA"}, {"spark.sql.sources.provider": "delta"}]
)
def test_a_format_with_partitions_of_its_own_is_not_judged(sql, glue, cli, parameters, keys):
    columns = [{"Name": "id", "Type": "int"}] + ([] if keys else [{"Name": "dt", "Type": "string"}])
    table = {"Name": "t", "Parameters": parameters, "PartitionKeys": keys, "StorageDescriptor": {"Columns": columns}}
    glue.create_table(DatabaseName="db", TableInput=table)
    query = ["explain", "--require-pruning", "--sql", "SELECT id FROM db.t WHERE dt = '2026-07-01'"]
    done = cli(*query)
    assert (done.returncode, "cannot tell how much of db.t" in done.stderr) == (1, True)
    assert "Cannot tell" in done.stdout
    assert [words for words in ("0 of 0", "data column", "whole table") if words in done.stdout] == []
    (scan,) = json_of(cli, *query, returncode=1)["Scans"]
    assert ("Partitions" in scan, "Prunes" in scan["Terms"][0]) == (False, False)
