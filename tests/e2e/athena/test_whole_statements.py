"""A statement that makes several of Glue's calls takes effect whole, or not at all."""

import contextlib
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import wait_until
from gluepot import GluepotError
from iceberg_rest import Rest
from policy_documents import document, statement

COUNT = 251
SEED = 3  # At a share of 0.5, it strikes the second call.
CLAUSES = [f"PARTITION (dt='a', n={n})" for n in range(COUNT)]
ADD = f"ALTER TABLE t ADD {' '.join(CLAUSES)}"
# Each with its operation, and the number of partitions before and after it.
STATEMENTS = {
    "add": (ADD, "BatchCreatePartition", 0, COUNT),
    "repair": ("MSCK REPAIR TABLE t", "BatchCreatePartition", 0, COUNT),
    "drop each": (f"ALTER TABLE t DROP {', '.join(CLAUSES)}", "BatchDeletePartition", COUNT, 0),
    "drop by key": ("ALTER TABLE t DROP PARTITION (dt='a')", "BatchDeletePartition", COUNT, 0),
}


@pytest.fixture
def partitions(sql, bucket):
    """partitions() counts those of db.t, which starts with none."""
    sql(f"CREATE EXTERNAL TABLE t (id int) PARTITIONED BY (dt string, n int) LOCATION 's3://{bucket.name}/t'")
    return lambda: len(sql("SHOW PARTITIONS t"))


@pytest.fixture(params=STATEMENTS)
def case(request, sql, partitions, bucket):
    text, operation, before, after = STATEMENTS[request.param]
    if before:
        sql(ADD)
    if request.param == "repair":
        for n in range(COUNT):
            (bucket / f"t/dt=a/n={n}").mkdir(parents=True)
            (bucket / f"t/dt=a/n={n}/f").write_text("1")
    return text, operation, before, after


def test_a_throttle_midway_changes_nothing(sql, catalog, partitions, case):
    text, operation, before, after = case
    catalog.add_fault("THROTTLE", operation=operation, share=0.5, seed=SEED)
    catalog.clear_calls()
    with pytest.raises(GluepotError, match="ThrottlingException"):
        sql(text)
    outcomes = [call.outcome for call in catalog.calls() if call.operation == operation]
    assert (outcomes[0], outcomes[-1]) == ("OK", "ThrottlingException")
    assert partitions() == before
    catalog.clear_faults()
    sql(text)
    assert partitions() == after


def test_an_error_after_the_write_leaves_all_of_it(sql, catalog, partitions, case):
    text, operation, _, after = case
    catalog.add_fault("ERROR_AFTER_WRITE", operation=operation, count=1)
    with pytest.raises(GluepotError, match="The write has landed"):
        sql(text)
    assert partitions() == after


def test_a_policy_can_refuse_the_write(sql, catalog, account, partitions, case):
    text, operation, before, _ = case
    policy = document(statement("*"), statement(operation, effect="Deny"))
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(policy))
    with pytest.raises(GluepotError, match=f"glue:{operation}"):
        sql(text)
    assert partitions() == before


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (f"dt='{'x' * 2000}', n=0", "ValidationException"),
        (f"dt='{'x' * 1023}', n=0", "InvalidInputException"),
        ("dt='a', n='one'", "indexed partition key"),
        ("dt='a', n=0", "Partition already exists"),
    ],
    ids=["long value", "long values", "index", "twice"],
)
def test_a_refused_partition_adds_none_though_none_may_be_deleted(sql, glue, catalog, account, partitions, last, cause):
    glue.create_partition_index(DatabaseName="db", TableName="t", PartitionIndex={"IndexName": "i", "Keys": ["n"]})
    policy = document(statement("*"), statement("*Delete*", effect="Deny"))
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(policy))
    with pytest.raises(GluepotError, match=rf"(?s)SQL:2:1: .*{cause}.*The 1 statement"):
        sql(f"ALTER TABLE t ADD PARTITION (dt='b', n=0);\n{ADD} PARTITION ({last});\n{ADD}")
    assert partitions() == 1


def test_statements_that_share_calls_are_not_cut_by_them(sql, catalog, partitions):
    adds = [f"ALTER TABLE t ADD {' '.join(CLAUSES[first : first + 30])};" for first in range(0, COUNT, 30)]
    catalog.add_fault("THROTTLE", operation="BatchCreatePartition", share=0.5, seed=SEED)
    with pytest.raises(GluepotError, match="ThrottlingException") as caught:
        sql("\n".join(adds))
    done, cut = divmod(partitions(), 30)
    assert (cut, f"The {done} statement(s) before it stay done" in str(caught.value)) == (0, True)


def test_no_statement_has_run_after_the_one_that_is_reported(sql, catalog, partitions):
    catalog.add_fault("ERROR_AFTER_WRITE", operation="BatchCreatePartition")
    with pytest.raises(GluepotError, match="SQL:100:1: "):
        sql("\n".join(f"ALTER TABLE t ADD {clause};" for clause in CLAUSES))
    assert partitions() == 100


@pytest.mark.parametrize("way", ["sql", "rest"])
def test_a_table_that_is_created_during_a_drop_of_its_database_stays(sql, glue, catalog, server, account, way):
    def drop():
        if way == "rest":
            return Rest(server, account).send("DELETE", "namespaces/db")
        with contextlib.suppress(GluepotError):
            return sql("DROP DATABASE db")

    catalog.add_fault("DELAY", operation="DeleteDatabase", count=1, delay_millis=300)
    with ThreadPoolExecutor() as pool:
        dropping = pool.submit(drop)
        wait_until(lambda: catalog.faults() == [])
        try:
            glue.create_table(DatabaseName="db", TableInput={"Name": "t"})
            expected = ["db"]
        except glue.exceptions.EntityNotFoundException:  # On a slow machine, the drop came first.
            expected = []
        dropping.result()
    assert sql("SHOW DATABASES") == expected


def test_statements_that_overlap_on_a_partition_both_take_effect(sql, glue, catalog, partitions):
    sql(f"ALTER TABLE t ADD {CLAUSES[0]}")

    def overlap():
        location = f"s3://b/{next(rounds)}"
        catalog.add_fault("DELAY", operation="UpdatePartition", count=1, delay_millis=300)
        moving = pool.submit(sql, f"ALTER TABLE t {CLAUSES[0]} SET LOCATION '{location}'")
        wait_until(lambda: catalog.faults() == [])  # It has read the partition.
        column = f"c{next(rounds)}"
        sql(f"ALTER TABLE t {CLAUSES[0]} ADD COLUMNS ({column} int)")
        has_overlapped = not moving.done()
        moving.result()
        partition = glue.get_partition(DatabaseName="db", TableName="t", PartitionValues=["a", "0"])["Partition"]
        descriptor = partition["StorageDescriptor"]
        assert (descriptor["Location"], descriptor["Columns"][-1]["Name"]) == (location, column)
        return has_overlapped

    rounds = itertools.count()
    with ThreadPoolExecutor() as pool:
        wait_until(overlap)


def test_a_database_with_a_function_is_not_empty(sql, glue):
    glue.create_user_defined_function(DatabaseName="db", FunctionInput={"FunctionName": "f"})
    with pytest.raises(GluepotError, match="One or more functions exist"):
        sql("DROP DATABASE db")
    assert sql("DROP DATABASE db CASCADE; SHOW DATABASES") == []


@pytest.mark.parametrize("target", ["db", "gone"])
def test_a_link_is_dropped_whatever_its_target_holds(sql, glue, account, partitions, target):
    link = {"Name": "link", "TargetDatabase": {"CatalogId": account, "DatabaseName": target}}
    glue.create_database(DatabaseInput=link)
    assert sql("DROP DATABASE link; SHOW DATABASES; SHOW TABLES") == ["db", "t"]
    assert partitions() == 0
