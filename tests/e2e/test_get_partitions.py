import pytest

from shapes import TABLE, add_partitions, columns, create_table, listed
from support import refused

ROWS = sorted([shop, str(year)] for shop in ("north", "south") for year in range(5, 15))


@pytest.fixture(autouse=True)
def _table(glue):
    create_table(glue, "shop:string", "yr:int")
    add_partitions(glue, ROWS, StorageDescriptor={"Columns": columns("a:int", "b:int"), "Location": "s3://here/"})


def test_a_blank_filter_is_no_filter(glue):
    assert listed(glue, "") == listed(glue, " \n") == ROWS


def test_a_filter_compares_by_the_keys_type(glue):
    assert listed(glue, "((SHOP = 'south')) and 9 <= yr and yr < '11'") == [["south", "10"], ["south", "9"]]


def test_a_refused_filter_has_glues_message_and_our_hint(glue):
    with refused("InvalidInputException", "Invalid partition expression!") as refusal:
        listed(glue, "year = 9")
    assert "shop, yr" in refusal.hint


def test_a_stored_value_of_the_wrong_type_fails_only_filters_that_need_it(glue):
    add_partitions(glue, [["west", "__HIVE_DEFAULT_PARTITION__"]])
    with refused("InvalidStateException", 'For input string: "__HIVE_DEFAULT_PARTITION__" is not an integer.'):
        listed(glue, "yr = 9")
    assert listed(glue, "shop = 'west'") == [["west", "__HIVE_DEFAULT_PARTITION__"]]


def test_pages_hold_at_most_max_results_and_the_last_has_no_token(glue):
    pages = list(glue.get_paginator("get_partitions").paginate(**TABLE, PaginationConfig={"PageSize": 10}))
    assert [(len(page["Partitions"]), "NextToken" in page) for page in pages] == [(10, True), (10, False)]


def test_the_default_page_is_a_thousand(glue):
    add_partitions(glue, (["east", str(year)] for year in range(1000)))
    assert len(glue.get_partitions(**TABLE)["Partitions"]) == 1000


def test_segments_are_disjoint_and_complete(glue):
    parts = [listed(glue, Segment={"SegmentNumber": number, "TotalSegments": 3}) for number in range(3)]
    assert all(parts)
    assert sorted(row for part in parts for row in part) == ROWS
    with refused("InvalidInputException"):
        listed(glue, Segment={"SegmentNumber": 3, "TotalSegments": 3})


def test_exclude_column_schema_leaves_out_only_the_columns(glue):
    whole = glue.get_partitions(**TABLE)["Partitions"]
    for partition in whole:
        del partition["StorageDescriptor"]["Columns"]
    assert glue.get_partitions(**TABLE, ExcludeColumnSchema=True)["Partitions"] == whole


def test_a_token_is_good_only_for_its_own_listing(glue):
    token = glue.get_partitions(**TABLE, MaxResults=1)["NextToken"]
    for change in ({"Expression": "yr > 1"}, {"Segment": {"SegmentNumber": 0, "TotalSegments": 2}}):
        with refused("InvalidInputException", "Invalid token value"):
            glue.get_partitions(**TABLE, NextToken=token, **change)
    glue.delete_table(DatabaseName="db", Name="t")
    create_table(glue, "shop:string", "yr:int")
    with refused("InvalidInputException", "Invalid token value"):
        glue.get_partitions(**TABLE, NextToken=token)
