"""Column statistics of tables and partitions."""

import functools
import types

import pytest

from checks import refused
from column_statistics import DATA, entry
from shapes import TABLE, add_partitions, create_table

ABSENT = {"ErrorCode": "EntityNotFoundException", "ErrorMessage": "Statistics do not exist for this column"}


def statistics_of(glue, *values):
    """The three calls, for the table or for the partition with these values."""
    owner, members = ("partition", TABLE | {"PartitionValues": values}) if values else ("table", TABLE)
    calls = {verb: getattr(glue, f"{verb}_column_statistics_for_{owner}") for verb in ("get", "update", "delete")}
    return types.SimpleNamespace(**{verb: functools.partial(call, **members) for verb, call in calls.items()})


def stored(statistics):
    return [column["ColumnName"] for column in statistics.get(ColumnNames=["a", "b"])["ColumnStatisticsList"]]


@pytest.fixture(autouse=True)
def _table(glue):
    create_table(glue, "day:string")
    add_partitions(glue, [["1"], ["2"]])


@pytest.fixture(params=[(), ("1",)], ids=["table", "partition"])
def statistics(request, glue):
    return statistics_of(glue, *request.param)


def test_every_type_comes_back_as_it_was_sent(statistics):
    entries = [entry(kind.lower(), kind) for kind in DATA]
    assert statistics.update(ColumnStatisticsList=entries)["Errors"] == []
    reply = statistics.get(ColumnNames=[kind.lower() for kind in DATA])
    assert (reply["ColumnStatisticsList"], reply["Errors"]) == (entries, [])


def test_a_column_without_statistics_is_an_item_error(statistics):
    statistics.update(ColumnStatisticsList=[entry("A")])
    reply = statistics.get(ColumnNames=["b", "a"])
    assert reply["ColumnStatisticsList"] == [entry("a")]
    assert reply["Errors"] == [{"ColumnName": "b", "Error": ABSENT}]


def test_deleting_one_column_keeps_the_others_and_may_be_repeated(statistics):
    statistics.update(ColumnStatisticsList=[entry("a")])
    statistics.update(ColumnStatisticsList=[entry("b")])
    statistics.delete(ColumnName="A")
    statistics.delete(ColumnName="a")
    assert stored(statistics) == ["b"]


def test_data_that_disagrees_with_its_type_is_an_item_error(statistics):
    bad = entry("a")
    bad["StatisticsData"]["Type"] = "DATE"
    (error,) = statistics.update(ColumnStatisticsList=[bad, entry("b")])["Errors"]
    assert (error["ColumnStatistics"], error["Error"]["ErrorCode"]) == (bad, "InvalidInputException")
    assert stored(statistics) == ["b"]


def test_batches_have_glues_sizes(statistics):
    with refused("ValidationException"):
        statistics.update(ColumnStatisticsList=[entry("a")] * 26)
    with refused("ValidationException"):
        statistics.get(ColumnNames=["a"] * 101)


def test_statistics_go_with_their_table(glue, statistics):
    statistics.update(ColumnStatisticsList=[entry("a")])
    glue.delete_table(DatabaseName="db", Name="t")
    with refused("EntityNotFoundException", "Table t not found."):
        statistics.get(ColumnNames=["a"])
    with refused("EntityNotFoundException", "Table t not found."):
        statistics.delete(ColumnName="a")
    create_table(glue, "day:string")
    add_partitions(glue, [["1"]])
    assert stored(statistics) == []


def test_statistics_go_with_their_partition_alone(glue):
    owners = [statistics_of(glue), statistics_of(glue, "1"), statistics_of(glue, "2")]
    for owner in owners:
        owner.update(ColumnStatisticsList=[entry("a")])
    glue.delete_partition(**TABLE, PartitionValues=["1"])
    with refused("EntityNotFoundException", "Partition [1] not found"):
        owners[1].update(ColumnStatisticsList=[entry("a")])
    add_partitions(glue, [["1"]])
    assert [stored(owner) for owner in owners] == [["a"], [], ["a"]]


def test_statistics_follow_a_partition_that_is_moved_twice_in_one_batch(glue):
    statistics_of(glue, "1").update(ColumnStatisticsList=[entry("a")])
    moves = [("1", "3"), ("3", "4"), ("2", "1")]
    entries = [{"PartitionValueList": [old], "PartitionInput": {"Values": [new]}} for old, new in moves]
    assert glue.batch_update_partition(**TABLE, Entries=entries)["Errors"] == []
    add_partitions(glue, [["3"]])
    assert [stored(statistics_of(glue, day)) for day in "134"] == [[], [], ["a"]]


def test_no_values_do_not_mean_the_table(glue):
    with refused("EntityNotFoundException", "Partition [] not found"):
        glue.get_column_statistics_for_partition(**TABLE, PartitionValues=[], ColumnNames=["a"])


def test_an_absent_partition_is_named(glue):
    absent = statistics_of(glue, "10")
    for call in (
        functools.partial(absent.get, ColumnNames=["a"]),
        functools.partial(absent.update, ColumnStatisticsList=[entry("a")]),
        functools.partial(absent.delete, ColumnName="a"),
    ):
        with refused("EntityNotFoundException", "Partition [10] not found"):
            call()
