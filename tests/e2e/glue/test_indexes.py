import json
import time

import pytest

from checks import refused
from shapes import TABLE, add_partitions, columns, create_table, item_errors, listed

KEYS = ("shop:string", "yr:int", "dt:date", "price:decimal(5,2)")


def indexes(glue):
    return glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"]


def create_index(glue, name, *keys):
    glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": name, "Keys": list(keys)})


def explain(cli, expression):
    plan = json.loads(cli("explain", "db.t", "--where", expression, "--format", "json").stdout)
    return plan["Access"], plan["Examined"], plan["Matched"], plan.get("GlueIndexName")


def test_inline_and_added_indexes_are_listed_and_deleted(glue):
    create_table(glue, *KEYS, indexes={"Inline": ["YR", "shop"]})
    create_index(glue, "added", "dt")
    assert indexes(glue) == [
        {"IndexName": "Inline", "Keys": columns("yr:int", "shop:string"), "IndexStatus": "ACTIVE"},
        {"IndexName": "added", "Keys": columns("dt:date"), "IndexStatus": "ACTIVE"},
    ]
    glue.delete_partition_index(**TABLE, IndexName="Inline")
    assert [index["IndexName"] for index in indexes(glue)] == ["added"]
    with refused("EntityNotFoundException", "Index with the given indexName : Inline does not exist."):
        glue.delete_partition_index(**TABLE, IndexName="Inline")


def test_glues_limits(glue):
    create_table(glue, *KEYS, indexes={"first": ["shop", "yr"]})
    with refused("AlreadyExistsException", "Partition Index first already exists with the same name."):
        create_index(glue, "first", "dt")
    with refused("AlreadyExistsException", "Partition Index first already exists with the same keys."):
        create_index(glue, "second", "shop", "yr")
    for keys in (["price"], ["dt", "dt"]):
        with refused("InvalidInputException"):
            create_index(glue, "second", *keys)
    create_index(glue, "second", "yr", "shop")
    create_index(glue, "third", "dt")
    with refused("ResourceNumberLimitExceededException", "Partition index limit exceeded. Maximum: 3"):
        create_index(glue, "first", "dt")


def test_a_bad_inline_index_creates_nothing(glue):
    with refused("InvalidInputException", "IndexKeys not a part of PartitionColumns. Verify the indexKeys : [nope]"):
        create_table(glue, *KEYS, indexes={"i": ["shop", "nope"]})
    assert glue.get_tables(DatabaseName="db")["TableList"] == []


def test_indexed_values_are_checked_on_write(glue):
    create_table(glue, *KEYS, indexes={"i": ["shop", "yr", "dt"]})
    good = ["a", "1", "2026-07-10", "not indexed"]
    bad = [["a", "1.5", "2026-07-10", "1"], ["a", "1", "2026-07-32", "1"], ["a\x02", "1", "2026-07-10", "1"]]
    reply = glue.batch_create_partition(**TABLE, PartitionInputList=[{"Values": row} for row in [*bad, good]])
    assert [error[:2] for error in item_errors(reply, "PartitionValues")] == [
        (row, "InvalidInputException") for row in bad
    ]
    with refused("InvalidInputException"):
        glue.update_partition(**TABLE, PartitionValueList=good, PartitionInput={"Values": bad[0]})
    assert listed(glue, "shop = 'a'") == [good]


def test_a_failed_backfill_names_the_partitions(glue):
    create_table(glue, "shop:string")
    add_partitions(glue, [["short"]])
    glue.update_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": columns("shop:string", "yr:int")})
    add_partitions(glue, [["a", "1"], ["b", "x"], ["c\x01", "1"]])
    create_index(glue, "i", "shop", "yr")
    [index] = indexes(glue)
    assert index["IndexStatus"] == "FAILED"
    assert {error["Code"]: error["Partitions"] for error in index["BackfillErrors"]} == {
        "INVALID_PARTITION_TYPE_DATA_ERROR": [{"Values": ["b", "x"]}],
        "UNSUPPORTED_PARTITION_CHARACTER_ERROR": [{"Values": ["c\x01", "1"]}],
        "MISSING_PARTITION_VALUE_ERROR": [{"Values": ["short"]}],
    }


def test_ten_failed_indexes_are_kept_and_block_nothing(glue):
    create_table(glue, "yr:int")
    add_partitions(glue, [["x"]])
    for attempt in range(12):
        create_index(glue, f"i{attempt}", "yr")
    assert [index["IndexName"] for index in indexes(glue)] == [f"i{attempt}" for attempt in range(2, 12)]
    glue.delete_partition(**TABLE, PartitionValues=["x"])
    create_index(glue, "i11", "yr")
    assert indexes(glue)[-1]["IndexStatus"] == "ACTIVE"


@pytest.mark.parametrize(
    ("keys", "allowed"),
    [
        (("store:string", "yr:int"), False),
        (("shop:string", "yr:bigint"), False),
        (("yr:int", "shop:string"), False),
        ((), False),
        (("shop:varchar(9)", "yr:int"), True),
        (("shop:string", "yr:int", "dt:date"), True),
    ],
)
def test_an_index_pins_the_partition_keys(glue, keys, allowed):
    create_table(glue, "shop:string", "yr:int", indexes={"i": ["yr"]})
    update = {"DatabaseName": "db", "TableInput": {"Name": "t", "PartitionKeys": columns(*keys)}}
    if allowed:
        glue.update_table(**update)
    else:
        with refused("InvalidInputException"):
            glue.update_table(**update)
    assert glue.get_table(DatabaseName="db", Name="t")["Table"]["VersionId"] == ("1" if allowed else "0")


def test_an_index_reads_only_what_it_returns(glue, cli):
    create_table(glue, "id:int", "shop:string", "yr:int")
    add_partitions(glue, ([str(i), f"shop{i % 20:02}", str(i % 25)] for i in range(10_000)))
    assert explain(cli, "shop = 'shop07'") == ("FULL_SCAN", 10_000, 500, None)
    create_index(glue, "i", "shop", "yr")
    assert explain(cli, "shop = 'shop07' AND yr BETWEEN 5 AND 12") == ("INDEX", 200, 200, "i")
    assert explain(cli, "shop IN ('shop01', 'shop19') AND yr < 5") == ("INDEX", 200, 200, None)
    assert explain(cli, "shop = 'shop01' OR shop LIKE 'shop1%'") == ("INDEX", 5500, 5500, None)
    assert explain(cli, "shop = 'a' AND shop = 'b'")[:3] == ("EMPTY", 0, 0)


def test_a_larger_table_is_backfilled_in_the_background(glue, cli):
    create_table(glue, "id:int")
    add_partitions(glue, ([str(i)] for i in range(10_001)))
    create_index(glue, "i", "id")
    deadline = time.monotonic() + 60
    while indexes(glue)[0]["IndexStatus"] == "CREATING" and time.monotonic() < deadline:
        time.sleep(0.02)
    assert explain(cli, "id >= 9999") == ("INDEX", 2, 2, "i")


@pytest.mark.parametrize("kind", ["string", "char(2)", "varchar(8)", "tinyint", "smallint", "int", "bigint", "long"])
def test_key_types_that_an_index_takes(glue, kind):
    create_table(glue, f"k:{kind}", indexes={"any name, 🎉": ["k"]})
    add_partitions(glue, [["12"], ["13"]])
    assert indexes(glue) == [{"IndexName": "any name, 🎉", "Keys": columns(f"k:{kind}"), "IndexStatus": "ACTIVE"}]
    assert listed(glue, "k = 12") == [["12"]]


@pytest.mark.parametrize("kind", ["timestamp", "decimal", "double", "boolean"])
def test_key_types_that_an_index_refuses(glue, kind):
    with refused("InvalidInputException", f"Index key k has the unsupported type '{kind}'"):
        create_table(glue, f"k:{kind}", indexes={"i": ["k"]})


def test_indexed_dates_run_from_year_0_to_9999(glue):
    create_table(glue, "dt:date", indexes={"i": ["dt"]})
    add_partitions(glue, [["0000-01-01"], ["9999-12-31"]])
    with refused("InvalidInputException"):
        glue.create_partition(**TABLE, PartitionInput={"Values": ["10000-01-01"]})
    assert listed(glue, "dt BETWEEN '0000-01-01' AND '9999-12-31'") == [["0000-01-01"], ["9999-12-31"]]


def test_a_fourth_inline_index_creates_nothing(glue):
    with refused("ResourceNumberLimitExceededException", "Partition index limit exceeded. Maximum: 3"):
        create_table(glue, *KEYS, indexes={"a": ["shop"], "b": ["yr"], "c": ["dt"], "d": ["yr", "dt"]})
    assert glue.get_tables(DatabaseName="db")["TableList"] == []


def test_a_backfill_error_shows_ten_partitions(glue):
    create_table(glue, "yr:int")
    add_partitions(glue, ([f"x{i}"] for i in range(11)))
    create_index(glue, "i", "yr")
    assert [len(error["Partitions"]) for error in indexes(glue)[0]["BackfillErrors"]] == [10]
