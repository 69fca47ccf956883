"""A boto3 client for Athena that neither retries nor validates."""

import boto3
from botocore.config import Config


def client_of(server, key="123456789012"):
    config = Config(retries={"total_max_attempts": 1}, parameter_validation=False)
    session = boto3.Session(key, "dummy", region_name="us-east-1")
    return session.client("athena", endpoint_url=server.url, config=config)


def run(athena, statement, output="s3://absent/results", **more):
    started = athena.start_query_execution(
        QueryString=statement, ResultConfiguration={"OutputLocation": output}, **more
    )
    return athena.get_query_execution(QueryExecutionId=started["QueryExecutionId"])["QueryExecution"]
