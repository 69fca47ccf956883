"""Table versions, and deleting several tables at once."""

import pytest

from checks import refused
from shapes import TABLE, create_table, item_errors


def update(glue, description, **options):
    glue.update_table(DatabaseName="db", TableInput={"Name": "t", "Description": description}, **options)


def versions(glue, page_size=100):
    pages = glue.get_paginator("get_table_versions").paginate(**TABLE, PaginationConfig={"PageSize": page_size})
    return [(v["VersionId"], v["Table"]["Description"]) for page in pages for v in page["TableVersions"]]


@pytest.fixture(autouse=True)
def _three_versions(glue):
    create_table(glue, Description="a")
    update(glue, "b")
    update(glue, "c")


@pytest.mark.parametrize("page_size", [1, 2, 100])
def test_versions_are_listed_newest_first_with_the_current_one(glue, page_size):
    assert versions(glue, page_size) == [("2", "c"), ("1", "b"), ("0", "a")]


def test_versions_are_ordered_as_numbers(glue):
    for n in range(3, 12):
        update(glue, str(n))
    assert [int(version) for version, _ in versions(glue)] == list(range(11, -1, -1))


def test_one_version_is_the_table_as_it_was(glue):
    current = glue.get_table(DatabaseName="db", Name="t")["Table"]
    assert glue.get_table_version(**TABLE)["TableVersion"] == {"Table": current, "VersionId": "2"}
    update(glue, "d")
    assert glue.get_table_version(**TABLE, VersionId="2")["TableVersion"] == {"Table": current, "VersionId": "2"}


def test_skip_archive_advances_the_id_and_drops_the_replaced_version(glue):
    update(glue, "d", SkipArchive=True, VersionId="2")
    assert versions(glue) == [("3", "d"), ("1", "b"), ("0", "a")]


def test_a_refused_update_archives_nothing(glue):
    with refused("ConcurrentModificationException"):
        update(glue, "d", VersionId="1")
    assert len(versions(glue)) == 3


def test_a_deleted_version_is_worded_unlike_one_never_issued(glue):
    glue.delete_table_version(**TABLE, VersionId="1")
    assert versions(glue) == [("2", "c"), ("0", "a")]
    with refused("EntityNotFoundException", "Table version not found."):
        glue.get_table_version(**TABLE, VersionId="1")
    with refused("EntityNotFoundException", "Version not found."):
        glue.get_table_version(**TABLE, VersionId="3")
    with refused("InvalidInputException"):
        glue.get_table_version(**TABLE, VersionId="one")


def test_the_current_version_cannot_be_deleted(glue):
    with refused("InvalidInputException", "VersionId cannot be equal to the latest."):
        glue.delete_table_version(**TABLE, VersionId="2")


def test_a_batch_deletes_the_versions_that_it_can(glue):
    reply = glue.batch_delete_table_version(**TABLE, VersionIds=["0", "9", "2", "0"])
    assert item_errors(reply, "VersionId") == [
        ("9", "EntityNotFoundException", "Version not found."),
        ("2", "InvalidInputException", "VersionId cannot be equal to the latest."),
        ("0", "EntityNotFoundException", "Version not found."),
    ]
    assert {error["TableName"] for error in reply["Errors"]} == {"t"}
    assert glue.batch_delete_table_version(**TABLE, VersionIds=["1"])["Errors"] == []
    assert versions(glue) == [("2", "c")]


def test_a_table_created_again_has_no_history(glue):
    glue.delete_table(DatabaseName="db", Name="t")
    with refused("EntityNotFoundException", "Table t not found."):
        glue.get_table_versions(**TABLE)
    create_table(glue, Description="new")
    assert versions(glue) == [("0", "new")]


def test_a_batch_deletes_the_tables_that_exist(glue):
    create_table(glue, name="kept")
    reply = glue.batch_delete_table(DatabaseName="db", TablesToDelete=["T", "nope", "t"])
    assert item_errors(reply, "TableName") == [
        ("nope", "EntityNotFoundException", "Table nope not found"),
        ("t", "EntityNotFoundException", "Table t not found"),
    ]
    assert [table["Name"] for table in glue.get_tables(DatabaseName="db")["TableList"]] == ["kept"]
    assert glue.batch_delete_table(DatabaseName="db", TablesToDelete=["kept"])["Errors"] == []
    with refused("ValidationException"):
        glue.batch_delete_table(DatabaseName="db", TablesToDelete=["t"] * 101)
