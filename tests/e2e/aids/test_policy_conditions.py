"""Conditions and variables in policies. tests/aids/permission_test.cc has the operators."""

import json

import pytest

from checks import refused
from gluepot import GluepotError
from lakes import create_crawler
from policy_documents import DENIED, WITH_MFA, document, statement

UNDECIDED = "InvalidInputException"


@pytest.fixture
def attach(glue, catalog, account):
    """Attaches statements to the key of `glue`, whose catalog has the databases ours (team=a) and theirs (team=b)."""
    glue.create_database(DatabaseInput={"Name": "ours"}, Tags={"Team": "a"})
    glue.create_database(DatabaseInput={"Name": "theirs"}, Tags={"Team": "b"})
    create_crawler(glue, "s3://bucket/t", Tags={"Team": "b"})
    return lambda *statements: catalog.call(
        "SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(document(*statements))
    )


def when(rule, comparison, key, value):
    return rule | {"Condition": {comparison: {key: value}}}


def test_resource_tags_decide_calls_and_listings(glue, attach):
    attach(statement("*", "catalog"), when(statement("*"), "StringEquals", "aws:ResourceTag/team", "a"))
    assert [database["Name"] for database in glue.get_databases()["DatabaseList"]] == ["ours"]
    glue.get_database(Name="ours")
    for denied in (lambda: glue.get_database(Name="theirs"), lambda: glue.get_crawler(Name="c")):
        with refused(DENIED):
            denied()
    attach(when(statement("*"), "StringEquals", "aws:ResourceTag/Team", "b"))
    glue.get_crawler(Name="c")


def test_request_tags_and_tag_keys(glue, attach):
    arn = "arn:aws:glue:us-east-1::database/ours"
    attach(
        statement("*"),
        when(statement("CreateDatabase", effect="Deny"), "StringNotEquals", "aws:RequestTag/Team", "a"),
        when(statement("*agResource", effect="Deny"), "ForAnyValue:StringLike", "aws:TagKeys", "cost-*"),
    )
    glue.create_database(DatabaseInput={"Name": "new"}, Tags={"Team": "a"})
    glue.tag_resource(ResourceArn=arn, TagsToAdd={"x": "1"})
    for denied in (
        lambda: glue.create_database(DatabaseInput={"Name": "untagged"}),
        lambda: glue.tag_resource(ResourceArn=arn, TagsToAdd={"x": "1", "cost-centre": "2"}),
        lambda: glue.untag_resource(ResourceArn=arn, TagsToRemove=["cost-centre"]),
    ):
        with refused(DENIED):
            denied()


def test_account_region_and_transport(server, glue, attach, account):
    own = statement("*") | {"Resource": "arn:aws:glue:*:${aws:PrincipalAccount}:*"}
    attach(
        when(own, "StringEquals", "aws:ResourceAccount", "${aws:PrincipalAccount}"),
        when(statement("*", effect="Deny"), "StringNotEquals", "aws:RequestedRegion", "us-east-1"),
        when(statement("*", effect="Deny"), "Bool", "aws:SecureTransport", "false"),
    )
    glue.get_database(Name="ours")
    with refused(DENIED):
        server.client(account, "eu-west-1").get_databases()


def test_an_unknown_key_refuses_only_the_calls_that_it_would_decide(glue, attach):
    attach(
        statement("Get*"),
        statement("DeleteDatabase") | {"Condition": WITH_MFA},
        statement("Update*", effect="Deny") | {"Condition": WITH_MFA},
    )
    glue.get_database(Name="ours")
    with refused(UNDECIDED) as refusal:
        glue.delete_database(Name="ours")
    assert "Statement 2 decides glue:DeleteDatabase" in refusal.message
    assert "aws:multifactorauthpresent" in refusal.message
    with refused(DENIED):
        glue.update_database(Name="ours", DatabaseInput={"Name": "ours"})


def test_a_listing_leaves_out_nothing_that_may_be_allowed(glue, attach):
    attach(statement("*", "catalog", "database/ours", "database/t${aws:username}"))
    with refused(UNDECIDED):
        glue.get_databases()


def test_a_policy_may_be_several_times_as_large_as_read_only_access(glue, attach):
    others = {"Effect": "Allow", "Action": [f"service{n}:DescribeSomething" for n in range(20_000)], "Resource": "*"}
    attach(others, statement("Get*"))
    glue.get_databases()
    with pytest.raises(GluepotError, match="larger than 1 MiB"):
        attach(others, others)


@pytest.mark.parametrize(
    ("comparison", "value"),
    [("DateGreaterThan", "10/07/2026"), ("NumericLessThan", "ten"), ("Bool", "yes"), ("Null", "0")],
)
def test_a_value_that_could_never_match_is_refused(attach, comparison, value):
    with pytest.raises(GluepotError, match=f"that {comparison} cannot compare"):
        attach(when(statement("*"), comparison, "aws:CurrentTime", value))


def test_a_listings_filter_is_no_request_tag(glue, attach):
    attach(when(statement("*"), "StringEquals", "aws:RequestTag/Team", "b"))
    with refused(DENIED):
        glue.list_crawlers(Tags={"Team": "b"})
