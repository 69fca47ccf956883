"""IAM policy documents."""

DENIED = "AccessDeniedException"


def statement(actions, *resources, effect="Allow"):
    arns = [f"arn:aws:glue:*:*:{resource}" for resource in resources]
    return {"Effect": effect, "Action": [f"glue:{action}" for action in actions.split()], "Resource": arns or "*"}


def document(*statements):
    return {"Version": "2012-10-17", "Statement": list(statements)}


def passing(effect="Allow", resource="arn:aws:iam::*:role/etl", **more):
    return {"Effect": effect, "Action": "iam:PassRole", "Resource": resource, **more}


WITH_MFA = {"Bool": {"aws:MultiFactorAuthPresent": "true"}}
