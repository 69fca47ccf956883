"""Schedules, metrics and the history of crawls."""

import time

import pytest

from checks import refused
from lakes import crawl, create_crawler, last_crawl, write

DAILY = "cron(15 12 * * ? *)"


def schedule(glue):
    return glue.get_crawler(Name="c")["Crawler"].get("Schedule")


def metrics(glue):
    [found] = glue.get_crawler_metrics(CrawlerNameList=["c", "absent"])["CrawlerMetricsList"]
    return found


def test_a_schedule_is_switched_and_keeps_its_expression(glue):
    create_crawler(glue, "s3://b/t")
    assert schedule(glue) is None
    with refused("NoScheduleException", "No schedule found."):
        glue.start_crawler_schedule(CrawlerName="c")
    with refused("SchedulerNotRunningException", "Scheduler is already stopped."):
        glue.stop_crawler_schedule(CrawlerName="c")
    glue.update_crawler_schedule(CrawlerName="c", Schedule=DAILY)
    for call, state in [(glue.stop_crawler_schedule, "NOT_SCHEDULED"), (glue.start_crawler_schedule, "SCHEDULED")]:
        for _ in range(2):
            call(CrawlerName="c")
            assert schedule(glue) == {"ScheduleExpression": DAILY, "State": state}
        with refused("EntityNotFoundException", "Crawler with name x does not exist not found."):
            call(CrawlerName="x")


@pytest.mark.parametrize(
    "fields", ["0/5 8-17 ? * MON-FRI *", "0 0 L * ? 2030", "0 0 ? JAN,jul 6#3 *", "0 0 15W * ? *", "0 22-2 ? * 6L *"]
)
def test_good_schedules(glue, fields):
    create_crawler(glue, "s3://b/t", Schedule=f"cron({fields})")
    assert schedule(glue)["State"] == "SCHEDULED"


@pytest.mark.parametrize(
    "fields", ["0 0 * * *", "0 0 * * * *", "0 0 ? * ? *", "60 0 * * ? *", "0 0 ? * 0 *", "* * * * ? *", "0/4 * * * ? *"]
)
def test_bad_schedules(glue, fields):
    create_crawler(glue, "s3://b/t", Schedule=DAILY)
    with refused("InvalidInputException", f"Invalid schedule cron expression: cron({fields})"):
        glue.update_crawler_schedule(CrawlerName="c", Schedule=f"cron({fields})")
    assert schedule(glue)["ScheduleExpression"] == DAILY


def test_metrics_count_the_last_run(glue, bucket, root):
    write(bucket / "t/f", "id,name\n1,x\n")
    create_crawler(glue, f"{root}t")
    before = metrics(glue)
    assert (before["TablesCreated"], repr(before["LastRuntimeSeconds"]), before["StillEstimating"]) == (0, "0.0", False)
    crawl(glue)
    assert (metrics(glue)["TablesCreated"], metrics(glue)["TablesUpdated"]) == (1, 0)
    assert metrics(glue)["LastRuntimeSeconds"] > 0
    write(bucket / "t/f", "id,name,new\n1,x,y\n")
    assert crawl(glue)["t"]["VersionId"] == "1"
    assert (metrics(glue)["TablesCreated"], metrics(glue)["TablesUpdated"]) == (0, 1)


def test_a_crawl_of_nothing_still_takes_200_ms(glue, root):
    create_crawler(glue, f"{root}t")
    began = time.monotonic()
    glue.start_crawler(Name="c")
    assert last_crawl(glue)["Status"] == "SUCCEEDED"
    assert time.monotonic() - began >= 0.2


def test_every_accepted_start_is_listed_newest_first(glue, catalog, root):
    create_crawler(glue, f"{root}t")
    glue.start_crawler(Name="c")
    last_crawl(glue)
    glue.update_crawler(Name="c", Classifiers=["absent"])
    glue.start_crawler(Name="c")
    last_crawl(glue)
    catalog.call("AddFault", Kind="HOLD_CRAWL")
    glue.start_crawler(Name="c")
    glue.stop_crawler(Name="c")
    last_crawl(glue)
    glue.start_crawler(Name="c")
    with refused("CrawlerRunningException"):
        glue.start_crawler(Name="c")
    crawls = glue.list_crawls(CrawlerName="c")["Crawls"]
    assert [each["State"] for each in crawls] == ["RUNNING", "STOPPED", "FAILED", "COMPLETED"]
    failed = {"FieldName": "STATE", "FilterOperator": "EQ", "FieldValue": "FAILED"}
    assert glue.list_crawls(CrawlerName="c", Filters=[failed])["Crawls"] == [crawls[2]]
    assert "absent" in crawls[2]["ErrorMessage"]
    first = glue.list_crawls(CrawlerName="c", MaxResults=3)
    assert glue.list_crawls(CrawlerName="c", NextToken=first["NextToken"])["Crawls"] == crawls[3:]
    glue.stop_crawler(Name="c")
