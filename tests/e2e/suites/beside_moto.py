"""A suite that uses moto and has added the `glue` fixture."""

import contextlib
import os
import unittest

import boto3
import pytest
import requests
from botocore.config import Config
from moto import mock_aws
from moto.server import ThreadedMotoServer

from checks import refused
from gluepot import GluepotError
from lakes import crawl, create_crawler, last_crawl, parquet_bytes
from programs import BIN_DIR, run

ACCOUNT = os.environ.get("MOTO_ACCOUNT_ID", "123456789012")
# No such name can resolve.
REMOTE = "https://service.amazonaws.invalid"
EARLY = {service: boto3.client(service) for service in ("glue", "s3")}


@pytest.fixture
def aws():
    with mock_aws():
        yield


@pytest.fixture
def moto_server():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture(autouse=True)
def _nothing_is_left_behind():
    before = os.environ | {"PYTEST_CURRENT_TEST": ""}, boto3.DEFAULT_SESSION
    yield
    assert before == (os.environ | {"PYTEST_CURRENT_TEST": ""}, boto3.DEFAULT_SESSION)


def create_bucket(s3):
    s3.create_bucket(Bucket="lake", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})


def create_job(glue):
    glue.create_job(Name="job", Role="r", Command={"Name": "glueetl"})


def assert_each_has_its_part(catalog, client=boto3.client):
    create_bucket(client("s3"))
    client("s3").put_object(Bucket="lake", Key="k", Body=b"data")
    assert client("s3").get_object(Bucket="lake", Key="k")["Body"].read() == b"data"
    client("glue").create_database(DatabaseInput={"Name": "db"})
    create_job(client("glue"))
    assert catalog.client().list_jobs()["JobNames"] == ["job"]
    assert [(call.operation, call.account, call.region) for call in catalog.calls()] == [
        ("CreateDatabase", ACCOUNT, "eu-west-1")
    ]
    assert (catalog.account, catalog.region) == (ACCOUNT, "eu-west-1")


@mock_aws
def test_a_decorator(glue_catalog):
    assert_each_has_its_part(glue_catalog)


def test_a_block(glue_catalog):
    with mock_aws():
        assert_each_has_its_part(glue_catalog)


def test_a_fixture_before(aws, glue_catalog):
    assert_each_has_its_part(glue_catalog)


def test_a_fixture_after(glue_catalog, aws):
    assert_each_has_its_part(glue_catalog)


@mock_aws
def test_clients_made_at_import(glue_catalog):
    assert_each_has_its_part(glue_catalog, EARLY.get)


def test_clients_made_before_the_block(glue_catalog):
    clients = {service: boto3.Session().client(service, config=Config(read_timeout=5)) for service in EARLY}
    with mock_aws():
        assert_each_has_its_part(glue_catalog, clients.get)
    assert clients["s3"].meta.config.read_timeout == 5


@mock_aws
@pytest.mark.usefixtures("glue")
class TestAClass(unittest.TestCase):
    def setUp(self):
        create_bucket(boto3.resource("s3"))
        boto3.client("glue").create_database(DatabaseInput={"Name": "DB"})

    def test_it(self):
        assert [bucket.name for bucket in boto3.resource("s3").buckets.all()] == ["lake"]
        assert boto3.client("glue").get_database(Name="db")["Database"]["Name"] == "db"


@pytest.fixture
def filled(aws):
    boto3.client("glue").create_database(DatabaseInput={"Name": "Early"})


def test_a_fixture_that_fills_the_catalog_first(filled, glue):
    assert [database["Name"] for database in glue.get_databases()["DatabaseList"]] == ["early"]


def test_a_client_that_outlasts_the_guard_reaches_nothing(gluepot_server):
    with gluepot_server.catalog().activate():
        session = boto3.Session()._session
        sqs = session.create_client("sqs", None, None, True, None, None, None, None, None, Config(read_timeout=5))
    assert sqs.meta.config.read_timeout == 5
    with pytest.raises(GluepotError, match="was stopped"):
        sqs.list_queues()
    with mock_aws():
        assert "QueueUrls" not in sqs.list_queues()


def test_urls_are_aws_own(glue, aws):
    s3, sqs = boto3.client("s3"), boto3.client("sqs")
    create_bucket(s3)
    s3.put_object(Bucket="lake", Key="k", Body=b"data")
    assert requests.get(s3.generate_presigned_url("get_object", {"Bucket": "lake", "Key": "k"})).content == b"data"
    assert sqs.create_queue(QueueName="q")["QueueUrl"] == f"https://sqs.eu-west-1.amazonaws.com/{ACCOUNT}/q"


def test_sts_is_motos(glue, aws):
    identity = boto3.client("sts").get_caller_identity()
    assert identity["Arn"] == f"arn:aws:sts::{ACCOUNT}:user/moto"
    assert boto3.client("glue").get_databases(CatalogId=identity["Account"])["DatabaseList"] == []


def test_a_role_reaches_its_accounts_catalog(glue, aws, gluepot_server, monkeypatch):
    monkeypatch.delenv("MOTO_ACCOUNT_ID", raising=False)
    role = boto3.client("sts").assume_role(RoleArn="arn:aws:iam::999999999999:role/r", RoleSessionName="session")
    keys = [role["Credentials"][name] for name in ("AccessKeyId", "SecretAccessKey", "SessionToken")]
    boto3.Session(*keys).client("glue").create_database(DatabaseInput={"Name": "db"})
    gluepot_server.catalog("999999999999").client().get_database(Name="db")
    assert glue.get_databases()["DatabaseList"] == []


def test_tags_are_kept_with_their_resource(glue, glue_catalog, aws):
    glue.create_database(DatabaseInput={"Name": "db"})
    create_job(glue)
    for resource in ("job/job", "database/db"):
        arn = f"arn:aws:glue:eu-west-1:{ACCOUNT}:{resource}"
        glue.tag_resource(ResourceArn=arn, TagsToAdd={"of": resource, "gone": ""})
        glue.untag_resource(ResourceArn=arn, TagsToRemove=["gone"])
        assert glue.get_tags(ResourceArn=arn)["Tags"] == {"of": resource}
    assert [call.operation for call in glue_catalog.calls()[1:]] == ["TagResource", "UntagResource", "GetTags"]


def test_connections_and_their_tags_are_gluepots(glue, glue_catalog, aws):
    glue.create_connection(ConnectionInput={"Name": "c", "ConnectionType": "NETWORK", "ConnectionProperties": {}})
    for resource in ("connection/c", "connectionType/REST-nope"):
        with contextlib.suppress(glue.exceptions.EntityNotFoundException):
            glue.get_tags(ResourceArn=f"arn:aws:glue:eu-west-1:{ACCOUNT}:{resource}")
    assert [call.operation for call in glue_catalog.calls()] == ["CreateConnection", "GetTags", "GetTags"]


def test_jobs_keep_their_region_and_motos_errors(glue, aws):
    create_job(boto3.client("glue", region_name="sa-east-1"))
    with refused("EntityNotFoundException"):
        glue.get_job(JobName="job")


def test_jobs_need_the_mock(glue):
    with pytest.raises(glue.exceptions.ClientError, match="NotImplemented"):
        create_job(glue)


def test_what_moto_does_not_answer_is_stopped(glue):
    sqs = boto3.client("sqs", endpoint_url=REMOTE)
    with pytest.raises(GluepotError, match="SQS's ListQueues was stopped.* Call it under moto's mock_aws"):
        sqs.list_queues()
    with mock_aws(), pytest.raises(GluepotError, match="SQS's ListQueues was stopped.* moto did not answer it"):
        sqs.list_queues()


def write_orders(*days):
    for day in days:
        boto3.client("s3").put_object(
            Bucket="lake", Key=f"orders/dt={day}/a b.parquet", Body=parquet_bytes({"id": [1]})
        )


def assert_the_lake_is_seen(catalog):
    glue, table = catalog.client(), {"DatabaseName": "lake", "TableName": "orders"}
    create_bucket(boto3.client("s3"))
    write_orders("1", "é+2")
    create_crawler(glue, "s3://lake/orders")
    assert crawl(glue)["orders"]["StorageDescriptor"]["Columns"] == [{"Name": "id", "Type": "bigint"}]
    write_orders("3")
    done = run(BIN_DIR / "gluepot", "repair", "lake.orders")
    assert done.returncode == 0, done.stderr
    assert [partition["Values"] for partition in glue.get_partitions(**table)["Partitions"]] == [["1"], ["3"], ["é+2"]]


def test_the_lake_is_motos(aws, glue_catalog):
    assert_the_lake_is_seen(glue_catalog)


@pytest.mark.parametrize("variable", ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"])
def test_the_lake_is_a_local_servers(glue_catalog, moto_server, monkeypatch, variable):
    monkeypatch.setenv(variable, moto_server)
    try:
        assert_the_lake_is_seen(glue_catalog)
    finally:
        mock_aws().reset()


def test_a_crawl_reads_past_the_first_page_of_a_listing(glue, aws):
    s3 = boto3.client("s3")
    create_bucket(s3)
    for number in range(1000):
        s3.put_object(Bucket="lake", Key=f"orders/dt=0/_{number}")
    write_orders("1")
    create_crawler(glue, "s3://lake/orders")
    assert crawl(glue).keys() == {"orders"}


def test_a_missing_bucket_fails_the_crawl(glue, aws):
    create_crawler(glue, "s3://lake/orders")
    glue.start_crawler(Name="c")
    assert "NoSuchBucket" in last_crawl(glue)["ErrorMessage"]


def test_a_crawl_can_be_held(glue, glue_catalog, aws):
    create_bucket(boto3.client("s3"))
    create_crawler(glue, "s3://lake/orders")
    create_crawler(glue, "s3://lake/orders", name="later")
    write_orders("1")
    glue_catalog.add_fault("HOLD_CRAWL", count=1)
    glue.start_crawler(Name="c")
    crawl(glue, "later")
    assert glue.get_crawler(Name="c")["Crawler"]["State"] == "RUNNING"
    glue_catalog.clear_faults()
    assert last_crawl(glue)["Status"] == "SUCCEEDED"
