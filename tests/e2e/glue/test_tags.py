"""Tags."""

import pytest

from checks import refused
from shapes import create_table


@pytest.fixture
def arn(glue, account):
    glue.create_database(DatabaseInput={"Name": "db"}, Tags={"team": "data"})
    return lambda resource="database/db": f"arn:aws:glue:us-east-1:{account}:{resource}"


def test_tags_are_added_replaced_and_removed(glue, arn):
    glue.tag_resource(ResourceArn=arn(), TagsToAdd={"Team": "", "team": "lake", "old": "1"})
    glue.untag_resource(ResourceArn=arn(), TagsToRemove=["old", "absent"])
    glue.update_database(Name="db", DatabaseInput={"Name": "db"})
    assert glue.get_tags(ResourceArn=arn())["Tags"] == {"Team": "", "team": "lake"}


def test_an_arn_without_an_account_is_the_callers(glue, arn):
    assert glue.get_tags(ResourceArn="arn:aws:glue:us-east-1::database/db")["Tags"] == {"team": "data"}


def test_tags_go_with_their_database(glue, arn):
    glue.delete_database(Name="db")
    with refused("EntityNotFoundException", "Database db not found."):
        glue.get_tags(ResourceArn=arn())
    glue.create_database(DatabaseInput={"Name": "db"})
    assert glue.get_tags(ResourceArn=arn())["Tags"] == {}


@pytest.mark.parametrize("tags", [{f"k{n}": "" for n in range(50)}, {"ok": "", "aws:owner": "x"}])
def test_a_51st_tag_or_a_reserved_key_changes_nothing(glue, arn, tags):
    with refused("InvalidInputException"):
        glue.tag_resource(ResourceArn=arn(), TagsToAdd=tags)
    assert glue.get_tags(ResourceArn=arn())["Tags"] == {"team": "data"}


def test_a_new_database_cannot_have_a_reserved_key(glue):
    with refused("InvalidInputException"):
        glue.create_database(DatabaseInput={"Name": "db"}, Tags={"aws:owner": "x"})


@pytest.mark.parametrize(
    "bad", ["db", "arn:aws:glue:us-east-1", "arn:aws:glue:us-east-1::thing/x", "arn:aws:glue:eu-west-1::database/db"]
)
def test_a_malformed_or_foreign_arn_is_refused_with_no_message(glue, arn, bad):
    with refused("InvalidInputException", "") as refusal:
        glue.get_tags(ResourceArn=bad)
    assert refusal.hint


@pytest.mark.parametrize("resource", ["job/etl", "table/db/nope", "userDefinedFunction/db/f"])
def test_other_absent_resources_are_not_found(glue, arn, resource):
    with refused("EntityNotFoundException", "Entity Not Found"):
        glue.get_tags(ResourceArn=arn(resource))


def test_tables_and_the_root_catalog_take_no_tags(glue, arn):
    create_table(glue)
    with refused("InvalidInputException"):
        glue.tag_resource(ResourceArn=arn("table/db/t"), TagsToAdd={"a": "b"})
    with refused("InvalidInputException", "Tag operations not supported on root catalog"):
        glue.get_tags(ResourceArn=arn("catalog"))
