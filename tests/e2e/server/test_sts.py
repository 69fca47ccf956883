"""STS GetCallerIdentity, on Glue's port."""

import boto3
import pytest
from botocore.exceptions import ClientError


def sts(server, key, region="us-east-1"):
    return boto3.Session().client(
        "sts", region, endpoint_url=server.url, aws_access_key_id=key, aws_secret_access_key="dummy"
    )


def identity(client):
    reply = client.get_caller_identity()
    return reply["Account"], reply["Arn"], reply["UserId"]


def test_a_caller_is_its_accounts_root(server, account):
    assert identity(sts(server, account)) == (account, f"arn:aws:iam::{account}:root", account)
    assert identity(sts(server, "any", "cn-north-1"))[:2] == ("123456789012", "arn:aws-cn:iam::123456789012:root")


def test_a_key_with_a_policy_is_a_user_and_needs_no_permission(server, catalog, account):
    key = f"<job&{account}>"
    catalog.call("SetAccessPolicy", AccessKey=key, PolicyInJson='{"Statement": []}')
    assert identity(sts(server, key)) == ("123456789012", f"arn:aws:iam::123456789012:user/{key}", key)


def test_other_actions_are_refused_by_name(server):
    with pytest.raises(ClientError, match="InvalidAction.*only GetCallerIdentity, not AssumeRole"):
        sts(server, "any").assume_role(RoleArn="arn:aws:iam::123456789012:role/etl", RoleSessionName="test")
