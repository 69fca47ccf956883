"""User-defined functions."""

import pytest

from checks import refused

DEFINITION = {
    "ClassName": "example.Twice",
    "OwnerName": "analysts",
    "OwnerType": "GROUP",
    "ResourceUris": [{"ResourceType": "JAR", "Uri": "s3://jars/twice.jar"}],
}


def create(glue, name, database="db", **members):
    glue.create_user_defined_function(DatabaseName=database, FunctionInput={"FunctionName": name, **members})


def get(glue, name):
    return glue.get_user_defined_function(DatabaseName="db", FunctionName=name)["UserDefinedFunction"]


def listed(glue, pattern=".*", **options):
    paginator = glue.get_paginator("get_user_defined_functions")
    pages = paginator.paginate(Pattern=pattern, PaginationConfig={"PageSize": 2}, **options)
    return [f"{f['DatabaseName']}.{f['FunctionName']}" for page in pages for f in page["UserDefinedFunctions"]]


@pytest.fixture(autouse=True)
def _databases(glue):
    for name in ("db", "other"):
        glue.create_database(DatabaseInput={"Name": name})


def test_a_function_comes_back_with_its_name_folded(glue, account):
    create(glue, "Twice", **DEFINITION)
    function = get(glue, "TWICE")
    assert function.pop("CreateTime").year >= 2026
    assert function == DEFINITION | {"FunctionName": "twice", "DatabaseName": "db", "CatalogId": account}
    with refused("AlreadyExistsException"):
        create(glue, "twice")


def test_an_update_replaces_the_definition_and_may_rename(glue):
    create(glue, "f", **DEFINITION)
    create(glue, "taken")
    with refused("AlreadyExistsException"):
        glue.update_user_defined_function(DatabaseName="db", FunctionName="f", FunctionInput={"FunctionName": "taken"})
    glue.update_user_defined_function(
        DatabaseName="db", FunctionName="f", FunctionInput={"FunctionName": "g", "ClassName": "G"}
    )
    assert listed(glue) == ["db.g", "db.taken"]
    assert (get(glue, "g")["ClassName"], "OwnerName" in get(glue, "g")) == ("G", False)


def test_missing_things_are_not_found(glue):
    create(glue, "f")
    glue.delete_user_defined_function(DatabaseName="db", FunctionName="F")
    with refused("EntityNotFoundException"):
        get(glue, "f")
    with refused("EntityNotFoundException"):
        glue.delete_user_defined_function(DatabaseName="db", FunctionName="f")
    with refused("EntityNotFoundException"):
        glue.update_user_defined_function(DatabaseName="db", FunctionName="f", FunctionInput={"FunctionName": "f"})
    with refused("EntityNotFoundException", "Database nope not found."):
        create(glue, "f", database="nope")


def test_a_listing_spans_all_databases_unless_one_is_named(glue):
    for database, name in [("other", "b"), ("db", "z"), ("other", "a"), ("db", "trino__twice__1"), ("db", "a")]:
        create(glue, name, database)
    assert listed(glue) == ["db.a", "db.trino__twice__1", "db.z", "other.a", "other.b"]
    assert listed(glue, DatabaseName="other") == ["other.a", "other.b"]
    assert listed(glue, r"trino__\Qtwice\E__.*") == ["db.trino__twice__1"]
    assert listed(glue, "none") == []


def test_pages_resume_among_names_that_begin_alike(glue):
    glue.create_database(DatabaseInput={"Name": "db2"})
    names = [(database, name) for database in ("db", "db2", "other") for name in ("f", "f1", "f10", "f2", "g")]
    for database, name in reversed(names):
        create(glue, name, database)
    assert listed(glue) == [f"{database}.{name}" for database, name in names]
    assert listed(glue, "f.", DatabaseName="db2") == ["db2.f1", "db2.f2"]


def test_a_listing_can_keep_one_type(glue):
    create(glue, "plain")
    create(glue, "total", FunctionType="AGGREGATE_FUNCTION")
    assert listed(glue, FunctionType="AGGREGATE_FUNCTION") == ["db.total"]
    assert listed(glue, FunctionType="REGULAR_FUNCTION") == ["db.plain"]


def test_the_pattern_is_a_regex_and_no_glob(glue):
    with refused("InvalidInputException") as refusal:
        listed(glue, "*")
    assert refusal.message.startswith("Invalid pattern syntax: error parsing regexp:")


def test_functions_go_with_their_database(glue):
    create(glue, "f")
    glue.delete_database(Name="db")
    glue.create_database(DatabaseInput={"Name": "db"})
    assert listed(glue) == []


@pytest.mark.parametrize("members", [{}, {"FunctionName": "f", "GovernanceMode": "LAKE_FORMATION"}])
def test_a_definition_that_cannot_be_honoured_is_refused(glue, members):
    with refused("InvalidInputException"):
        glue.create_user_defined_function(DatabaseName="db", FunctionInput=members)
