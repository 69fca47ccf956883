"""The sample table gives the same 48 of 1,488 partitions to every client, also after a crash."""

import json
import sys

import pytest

from programs import run

FILTER = "dt BETWEEN '2026-07-10' AND '2026-07-11' AND region = 'ap-northeast-2'"
REQUEST = {"DatabaseName": "analytics", "TableName": "orders", "Expression": FILTER}
EXPECTED = [[dt, "ap-northeast-2", f"{hour:02}"] for dt in ("2026-07-10", "2026-07-11") for hour in range(24)]


def output_of(process):
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def ask_boto3(server):
    return server.client().get_paginator("get_partitions").paginate(**REQUEST).build_full_result()


def ask_aws_cli(server):
    aws = [sys.executable, "-m", "awscli", "--endpoint-url", server.url, "--output", "json"]
    table = ["--database-name", "analytics", "--table-name", "orders"]
    return output_of(run(*aws, "glue", "get-partitions", *table, "--expression", FILTER, "--page-size", 20))


def ask_grpcurl(server):
    method = "gluepot.v1.Glue/GetPartitions"
    return output_of(run("grpcurl", "-plaintext", "-d", json.dumps(REQUEST), server.endpoint, method))


def ask_gluepot(server):
    return output_of(server.cli("partitions", "analytics.orders", "--where", FILTER, "--format", "json"))


def values_of(reply):
    return sorted(partition["Values"] for partition in reply["Partitions"])


def explain(server, expression):
    return output_of(server.cli("explain", "analytics.orders", "--where", expression, "--format", "json"))


@pytest.fixture(params=["fresh", "after kill -9"])
def sample(request, start_server, tmp_path):
    server = start_server("--sample", "--data-dir", tmp_path / "data")
    if request.param == "fresh":
        return server
    server.kill()
    return start_server("--data-dir", tmp_path / "data")  # Without --sample, which would put back what was lost.


@pytest.mark.parametrize("ask", [ask_boto3, ask_aws_cli, ask_grpcurl, ask_gluepot])
def test_every_client_gets_the_same_48_partitions(sample, ask):
    assert values_of(ask(sample)) == EXPECTED


def test_the_index_reads_only_what_it_returns(sample):
    plan = explain(sample, FILTER)
    assert (plan["Access"], plan["IndexName"], plan["GlueIndexName"]) == ("INDEX", "by_region_dt", "by_region_dt")
    assert (plan["Examined"], plan["Matched"], plan["Total"]) == (48, 48, 1488)
    assert plan["Warnings"] == []


def test_a_filter_on_no_leading_key_is_a_full_scan(sample):
    plan = explain(sample, "hour = '09'")
    assert plan["Access"] == "FULL_SCAN"
    assert (plan["Examined"], plan["Matched"], plan["Total"]) == (218, 62, 1488)
    assert plan["SkippedBy"] == ["hour"]
    assert "GlueIndexName" not in plan


def test_an_existing_sample_is_left_as_it_is(start_server, tmp_path):
    flags = ["--sample", "--data-dir", tmp_path / "data"]
    server = start_server(*flags)
    server.client().delete_partition(DatabaseName="analytics", TableName="orders", PartitionValues=EXPECTED[0])
    server.kill()
    assert values_of(ask_boto3(start_server(*flags))) == EXPECTED[1:]
