"""Glue's operations on crawlers."""

import json
import threading

import pytest

from checks import refused, wait_until
from gluepot.catalog import Catalog
from lakes import create_crawler, last_crawl, parquet_bytes, write
from mock_s3 import MockS3
from policy_documents import document, passing, statement
from programs import DEFAULT_ACCOUNT, TIMEOUT_SECONDS

TARGETS = {"S3Targets": [{"Path": "s3://lake/t"}]}


def get(glue, name="c"):
    return glue.get_crawler(Name=name)["Crawler"]


@pytest.fixture
def stalled(start_server, tmp_path):
    """A server whose crawler c is running, and waits for S3 until `server.release` is set. Then it finds a table.

    The server outwaits the test, so only a stop ends that wait.
    """
    with MockS3() as s3:
        s3.keys, s3.content = ["t/k=1/f"], parquet_bytes({"a": [1]})
        release = threading.Event()
        s3.interfere = lambda request: request.stall(release)
        flags = ["--s3-endpoint", s3.url, "--s3-timeout", 10 * TIMEOUT_SECONDS, "--data-dir", tmp_path / "data"]
        server = start_server(*flags)
        server.s3, server.release, server.again = s3, release, lambda: start_server(*flags)
        create_crawler(server.client(), "s3://lake/t")
        server.client().start_crawler(Name="c")
        wait_until(lambda: s3.requests)
        yield server
        release.set()


def await_hang_up(server):
    """Waits until the crawl of `stalled` has given up its request."""
    wait_until(lambda: server.s3.requests[0]["abandoned"])


def import_record(server, record):
    done = server.cli("import", "--replace", "-", stdin=json.dumps(record))
    assert done.returncode == 0, done.stderr


def test_it_comes_back_with_glues_defaults(glue):
    create_crawler(glue, "s3://lake/t", Role="arn:aws:iam::123456789012:role/service-role/Crawl")
    crawler = get(glue)
    assert crawler.pop("CreationTime") == crawler.pop("LastUpdated")
    assert crawler.pop("Targets")["S3Targets"] == [{"Path": "s3://lake/t", "Exclusions": []}]
    assert crawler == {
        "Name": "c",
        "Role": "service-role/Crawl",
        "DatabaseName": "lake",
        "Classifiers": [],
        "SchemaChangePolicy": {"UpdateBehavior": "UPDATE_IN_DATABASE", "DeleteBehavior": "DEPRECATE_IN_DATABASE"},
        "RecrawlPolicy": {"RecrawlBehavior": "CRAWL_EVERYTHING"},
        "LineageConfiguration": {"CrawlerLineageSettings": "DISABLE"},
        "State": "READY",
        "CrawlElapsedTime": 0,
        "Version": 1,
    }
    with refused("AlreadyExistsException"):
        create_crawler(glue, "s3://lake/u")


def test_an_update_changes_only_what_it_sends(glue):
    create_crawler(glue, "s3://lake/a", "s3://lake/b", Description="d", Classifiers=["x"], Schedule="cron(0 1 * * ? *)")
    assert get(glue)["Schedule"] == {"ScheduleExpression": "cron(0 1 * * ? *)", "State": "SCHEDULED"}
    glue.update_crawler(Name="c", Targets=TARGETS, Classifiers=[], Schedule="")
    crawler = get(glue)
    assert [target["Path"] for target in crawler["Targets"]["S3Targets"]] == ["s3://lake/t"]
    assert [crawler.get(name) for name in ("Description", "Classifiers", "Schedule", "Version")] == ["d", [], None, 2]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"Targets": {}}, "Targets are not defined"),
        ({"DatabaseName": ""}, "needs a DatabaseName"),
        ({"Schedule": "0 1 * * *"}, "Invalid schedule"),
        ({"Configuration": "{"}, "configuration not valid"),
        ({"Configuration": "{}"}, "Version must be 1.0"),
        ({"Configuration": '{"Version": 1, "Groupping": {}}'}, "contains unsupported keys: Groupping"),
        (
            {"Configuration": '{"Version": 1, "CrawlerOutput": {"Partitions": {"UpdateBehavior": "LOG"}}}'},
            r"CrawlerOutput\.Partitions contains unsupported keys: UpdateBehavior\.",
        ),
        ({"Configuration": '{"Version": 1, "Grouping": {"TableGroupingPolicy": "All"}}'}, "CombineCompatibleSchemas"),
        (
            {"RecrawlPolicy": {"RecrawlBehavior": "CRAWL_NEW_FOLDERS_ONLY"}},
            'The SchemaChangePolicy for "Crawl new folders only" Amazon S3 target can have only LOG DeleteBehavior '
            "value and LOG UpdateBehavior value",
        ),
    ],
)
def test_refusals(glue, members, cause):
    with pytest.raises(glue.exceptions.InvalidInputException, match=cause):
        create_crawler(glue, "s3://lake/t", **members)
    create_crawler(glue, "s3://lake/t")
    with pytest.raises(glue.exceptions.InvalidInputException, match=cause):
        glue.update_crawler(Name="c", **members)
    assert get(glue)["Version"] == 1


def test_listings_tags_and_deletion(glue, account):
    for name in ["b", "C", "a"]:
        create_crawler(glue, "s3://lake/t", name=name, Tags={"team": name})
    glue.tag_resource(ResourceArn=f"arn:aws:glue:us-east-1:{account}:crawler/C", TagsToAdd={"team": "a"})
    assert glue.list_crawlers(Tags={"team": "a"})["CrawlerNames"] == ["C", "a"]
    glue.delete_crawler(Name="a")
    pages = glue.get_paginator("get_crawlers").paginate(PaginationConfig={"PageSize": 1})
    assert list(pages.search("Crawlers[].Name")) == ["C", "b"]
    batch = glue.batch_get_crawlers(CrawlerNames=["b", "a", "c"])
    assert (batch["Crawlers"], batch["CrawlersNotFound"]) == ([get(glue, "b")], ["a", "c"])
    for call in (glue.get_crawler, glue.update_crawler, glue.delete_crawler):
        with refused("EntityNotFoundException", "Crawler entry with name a does not exist"):
            call(Name="a")
    with refused("EntityNotFoundException", "Crawler with name a does not exist"):
        glue.start_crawler(Name="a")


def test_a_running_crawler_can_only_be_stopped(stalled):
    glue = stalled.client()
    assert get(glue)["State"] == "RUNNING"
    for call in (glue.start_crawler, glue.delete_crawler):
        with refused("CrawlerRunningException"):
            call(Name="c")
    with refused("InvalidInputException"):
        glue.update_crawler(Name="c")
    glue.stop_crawler(Name="c")
    assert last_crawl(glue)["Status"] == "CANCELLED"
    with refused("CrawlerNotRunningException"):
        glue.stop_crawler(Name="c")


def test_a_crawl_that_a_crash_cut_off_has_failed(stalled):
    stalled.kill()
    stalled.release.set()
    glue = stalled.again().client()
    assert "cut off" in last_crawl(glue)["ErrorMessage"]
    glue.start_crawler(Name="c")
    assert last_crawl(glue)["Status"] == "SUCCEEDED"


def test_a_crawl_does_not_hold_up_the_servers_stop(stalled):
    assert stalled.stop() == 0
    assert last_crawl(stalled.again().client())["Status"] == "CANCELLED"


@pytest.mark.parametrize(("account", "all_catalogs"), [(DEFAULT_ACCOUNT, False), ("000000000002", True)])
def test_a_crawl_does_not_outlive_a_reset(stalled, account, all_catalogs):
    glue = stalled.client()
    Catalog(stalled.url, stalled.endpoint, account).call("ResetCatalog", AllCatalogs=all_catalogs)
    await_hang_up(stalled)
    create_crawler(glue, "s3://lake/t")
    stalled.release.set()
    assert stalled.stop() == 0
    glue = stalled.again().client()
    assert (len(stalled.s3.requests), glue.get_databases()["DatabaseList"]) == (1, [])
    assert "LastCrawl" not in get(glue)


def test_a_crawl_outlives_what_leaves_its_crawler_alone(stalled):
    glue = stalled.client()
    assert stalled.cli("reset", "--yes", account="000000000002").returncode == 0
    assert stalled.cli("snapshot", "restore", "absent").returncode == 1
    import_record(stalled, {"Database": {"Name": "other"}})
    stalled.release.set()
    assert last_crawl(glue)["Status"] == "SUCCEEDED"
    assert glue.get_table(DatabaseName="lake", Name="t")


def test_restoring_a_snapshot_cuts_off_a_crawl_that_was_running_when_it_was_saved(stalled):
    for action in ("save", "restore"):
        assert stalled.cli("snapshot", action, "s").returncode == 0
    last = get(stalled.client())["LastCrawl"]
    assert (last["Status"], "snapshot was restored" in last["ErrorMessage"]) == ("FAILED", True)
    await_hang_up(stalled)


def test_importing_its_crawler_ends_a_crawl(stalled):
    import_record(stalled, {"Crawler": {"Name": "c", "Role": "r", "DatabaseName": "lake", "Targets": TARGETS}})
    await_hang_up(stalled)
    assert get(stalled.client())["State"] == "READY"


def test_a_crawl_fails_if_an_import_replaces_a_table_that_it_has_written(stalled):
    glue = stalled.client()
    stalled.release.set()
    last_crawl(glue)
    # After it has written t, the next crawl looks whether the files of u are gone.
    old = {"Location": "s3://lake/t/u/"}
    glue.create_table(
        DatabaseName="lake",
        TableInput={"Name": "u", "StorageDescriptor": old, "Parameters": {"UPDATED_BY_CRAWLER": "c"}},
    )

    def replace(request):
        if request.query.get("prefix") == "t/u/":
            import_record(stalled, {"Table": {"DatabaseName": "lake", "Name": "t"}})

    stalled.s3.interfere = replace
    glue.start_crawler(Name="c")
    assert last_crawl(glue)["ErrorMessage"] == "lake.t was deleted, moved or replaced during the crawl."


def test_each_account_and_region_may_run_150_crawls(stalled):
    def start(glue, name):
        create_crawler(glue, "s3://lake/t", name=name)
        glue.start_crawler(Name=name)

    glue = stalled.client()
    for number in range(149):
        start(glue, str(number))
    with refused("ResourceNumberLimitExceededException"):
        start(glue, "one too many")
    start(stalled.client(account="000000000002"), "c")
    start(stalled.client(region="eu-west-1"), "c")
    assert stalled.cli("reset", "--yes").returncode == 0
    start(glue, "c")


@pytest.mark.usefixtures("python_package")
def test_export_and_import_keep_it(glue, catalog, account, tmp_path):
    create_crawler(glue, "s3://lake/t", Tags={"team": "a"}, Schedule="cron(0 1 * * ? *)")
    glue.start_crawler(Name="c")
    last_crawl(glue)
    before = get(glue)
    catalog.export(tmp_path / "catalog.jsonl")
    (tmp_path / "aws.json").write_text(json.dumps({"Crawlers": [before]}, default=lambda time: time.isoformat()))
    for file, tags in [("catalog.jsonl", {"team": "a"}), ("aws.json", {})]:
        catalog.reset()
        catalog.import_files(tmp_path / file)
        assert get(glue) == before
        assert glue.get_tags(ResourceArn=f"arn:aws:glue:us-east-1:{account}:crawler/c").get("Tags", {}) == tags


def test_a_policy_names_crawlers_by_arn(glue, catalog, account):
    policy = document(statement("CreateCrawler BatchGetCrawlers ListCrawlers", "crawler/mine-*"), passing(resource="*"))
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(policy))
    create_crawler(glue, "s3://lake/t", name="mine-1")
    assert len(glue.batch_get_crawlers(CrawlerNames=["mine-1"])["Crawlers"]) == 1
    with refused("AccessDeniedException"):
        glue.batch_get_crawlers(CrawlerNames=["mine-1", "theirs"])
    with refused("AccessDeniedException"):
        glue.list_crawlers()


def test_a_report_needs_the_right_to_get_its_crawler(glue, cli, catalog, account, bucket, root):
    write(bucket / "t/f", "id,name\n1,x\n")
    for name in ["mine", "theirs"]:
        create_crawler(glue, f"{root}t", name=name)
    policy = document(statement("StartCrawler", "crawler/*"), statement("GetCrawler", "crawler/mine"))
    catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=json.dumps(policy))
    assert cli("crawl", "mine", "--access-key", account).returncode == 0
    assert "not authorized to perform: glue:GetCrawler" in cli("crawl", "theirs", "--access-key", account).stderr
