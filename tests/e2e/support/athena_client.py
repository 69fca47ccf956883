"""A boto3 client for Athena that neither retries nor validates."""

import boto3
from botocore.config import Config


def client_of(server, key="123456789012"):
    config = Config(retries={"total_max_attempts": 1}, parameter_validation=False)
    session = boto3.Session(key, "dummy", region_name="us-east-1")
    return session.client("athena", endpoint_url=server.url, config=config)
