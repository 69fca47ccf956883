"""gluepot import of what the AWS CLI prints for kinds other than databases, tables and partitions."""

import json
import sys

import pytest

from cli_output import lines, succeeded
from programs import run
from shapes import TABLE, add_partitions, create_table

ELSEWHERE = "--region=eu-west-1"
CRAWLER = {"Role": "r", "DatabaseName": "db", "Targets": {"S3Targets": [{"Path": "s3://b"}]}}
SCHEMA = "--schema-id=RegistryName=r,SchemaName=s"


@pytest.fixture
def aws(server, account):
    env = {"AWS_ACCESS_KEY_ID": account, "AWS_ENDPOINT_URL": server.url}
    return lambda *words: succeeded(run(sys.executable, "-m", "awscli", "glue", *words, "--output=json", env=env))


def check_copy(cli, *printed):
    succeeded(cli("import", "-", ELSEWHERE, stdin="".join(printed)))
    assert succeeded(cli("export", ELSEWHERE)) == succeeded(cli("export"))


def test_classifiers_and_a_crawler_that_names_them(glue, cli, aws):
    glue.create_classifier(CsvClassifier={"Name": "csv", "Delimiter": ";"})
    glue.create_classifier(JsonClassifier={"Name": "json", "JsonPath": "$[*]"})
    glue.create_classifier(XMLClassifier={"Name": "xml", "Classification": "x", "RowTag": "row"})
    glue.create_classifier(GrokClassifier={"Name": "grok", "Classification": "g", "GrokPattern": "%{WORD:w}"})
    glue.create_crawler(Name="c", Classifiers=["json", "csv"], **CRAWLER)
    check_copy(cli, aws("get-classifiers"), aws("get-crawler", "--name=c", "--query=Crawler"))


def read_registry(glue):
    schema = {"SchemaId": {"RegistryName": "r", "SchemaName": "s"}}
    replies = [
        glue.get_registry(RegistryId={"RegistryName": "r"}),
        glue.get_schema(**schema),
        glue.get_schema_version(**schema, SchemaVersionNumber={"LatestVersion": True}),
    ]
    varying = ("ResponseMetadata", "RegistryArn", "SchemaArn")
    return [{name: value for name, value in reply.items() if name not in varying} for reply in replies]


def test_a_registry_with_a_schema(server, account, glue, cli, aws):
    glue.create_registry(RegistryName="r", Description="Ours")
    glue.create_schema(
        RegistryId={"RegistryName": "r"},
        SchemaName="s",
        DataFormat="AVRO",
        Compatibility="NONE",
        SchemaDefinition='"int"',
    )
    version = aws("get-schema-version", SCHEMA, "--schema-version-number=VersionNumber=1")
    succeeded(cli("import", "-", ELSEWHERE, stdin=version + aws("get-schema", SCHEMA) + aws("list-registries")))
    assert read_registry(server.client(account, "eu-west-1")) == read_registry(glue)


def test_the_replies_of_batch_calls(glue, cli, bucket, account):
    create_table(glue, "k:int")
    add_partitions(glue, [["1"]])
    glue.create_crawler(Name="c", **CRAWLER)
    table = {"Name": "ice", "TableType": "EXTERNAL_TABLE", "StorageDescriptor": {"Location": f"s3://{bucket.name}/t"}}
    glue.create_table(
        DatabaseName="db", TableInput=table, OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}}
    )
    role = {"roleArn": "arn:aws:iam::123456789012:role/r", "enabled": True}
    glue.create_table_optimizer(
        CatalogId=account, DatabaseName="db", TableName="ice", Type="compaction", TableOptimizerConfiguration=role
    )
    replies = [
        glue.get_databases(),
        glue.search_tables(),
        glue.batch_get_partition(**TABLE, PartitionsToGet=[{"Values": ["1"]}]) | {"UnprocessedKeys": []},
        glue.batch_get_crawlers(CrawlerNames=["c"]),
        glue.batch_get_table_optimizer(Entries=[{"databaseName": "db", "tableName": "ice", "type": "compaction"}]),
        glue.get_classifiers(),
    ]
    check_copy(cli, *(json.dumps(reply, default=str) for reply in replies))


def test_a_registry_and_a_classifier_need_no_wrapper(cli, glue):
    bare = lines({"RegistryName": "r"}, {"JsonClassifier": {"Name": "j", "JsonPath": "$"}})
    assert "Added 2 and" in succeeded(cli("import", "-", stdin=bare))
    assert glue.get_registry(RegistryId={"RegistryName": "r"})["Status"] == "AVAILABLE"
    assert glue.get_classifier(Name="j")["Classifier"]["JsonClassifier"]["JsonPath"] == "$"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"CrawlerNames": ["c"]}, "get-crawlers"),
        ({"Schemas": [{"SchemaName": "s"}]}, "get-schema-version"),
        ({"ConnectionTypes": []}, "RegisteredConnectionType"),
        ({"ConnectionType": "REST-a", "Capabilities": {}}, "RegisteredConnectionType"),
        ({"Partitions": [], "UnprocessedKeys": [{"Values": ["1"]}]}, 'it has "UnprocessedKeys"'),
        ({"Crawlers": [], "CrawlersNotFound": ["c"]}, 'it has "CrawlersNotFound"'),
        ({"TableOptimizers": [], "Failures": [{}]}, 'it has "Failures"'),
        ({"Classifiers": [], "NextToken": "x"}, "only one page"),
        ({"Classifiers": ["name"]}, "holds nothing that can be imported"),
    ],
)
def test_a_reply_that_is_not_whole_is_refused(cli, reply, cause):
    done = cli("import", "-", stdin=lines(reply))
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
