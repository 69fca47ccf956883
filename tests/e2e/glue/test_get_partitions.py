import pytest

from checks import refused
from shapes import TABLE, add_partitions, columns, create_table, listed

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


@pytest.mark.parametrize("expression", ["shop =", "nope = 1", "amount = 1", "dt >= 2026-02-02"])
def test_a_filter_is_checked_even_without_partitions(glue, expression):
    create_table(glue, "shop:string", "dt:date", name="empty", StorageDescriptor={"Columns": columns("amount:int")})
    with refused("InvalidInputException", "Invalid partition expression!"):
        listed(glue, expression, table="empty")


def test_a_filter_has_at_most_2048_characters(glue):
    assert len(listed(glue, "yr = 9".ljust(2048))) == 2
    with refused("ValidationException") as refusal:
        listed(glue, "yr = 9".ljust(2049))
    assert "at 'expression'" in refusal.message


def test_null_partitions_are_plain_text(glue):
    add_partitions(glue, [["__HIVE_DEFAULT_PARTITION__", "1"], ["null", "1"]])
    assert listed(glue, "shop IS NULL") == []
    assert listed(glue, "shop IS NOT NULL") == listed(glue)
    for text in ("__HIVE_DEFAULT_PARTITION__", "null"):
        assert listed(glue, f"(shop = '{text}')") == [[text, "1"]]


@pytest.mark.parametrize("kind", ["double", "float", "boolean", "binary"])
def test_a_key_of_another_type_is_refused_only_when_named(glue, kind):
    create_table(glue, "year:int", f"odd:{kind}", name="odd")
    add_partitions(glue, [["1", "1"]], table="odd")
    assert listed(glue, "year = 1", table="odd") == [["1", "1"]]
    with refused("InvalidInputException", f"Unknown type : '{kind}'"):
        listed(glue, "odd = 1", table="odd")


def test_upper_bounds_of_paging(glue):
    assert listed(glue, Segment={"SegmentNumber": 0, "TotalSegments": 1}, MaxResults=1000) == ROWS
    assert sum(len(listed(glue, Segment={"SegmentNumber": n, "TotalSegments": 10})) for n in range(10)) == len(ROWS)
    for options in ({"Segment": {"SegmentNumber": 0, "TotalSegments": 11}}, {"MaxResults": 1001}):
        with refused("ValidationException"):
            glue.get_partitions(**TABLE, **options)
