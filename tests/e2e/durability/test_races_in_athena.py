"""Calls of Athena's API that overlap."""

import uuid

import pytest

from checks import wait_until
from plain_client import PlainClient
from racing import RACERS, meanwhile, race
from shapes import TABLE

CREATE = "CREATE EXTERNAL TABLE db.t (id int) PARTITIONED BY (k string) LOCATION 's3://lake/{}'"


@pytest.fixture
def server(checked_server):
    PlainClient(checked_server)("CreateDatabase", DatabaseInput={"Name": "db"})
    return checked_server


def start(client, statement, token=None):
    request = {"ClientRequestToken": token or str(uuid.uuid4()), "ResultConfiguration": {"OutputLocation": "s3://out/"}}
    return client.athena("StartQueryExecution", QueryString=statement, **request)["QueryExecutionId"]


def state(client, execution):
    return client.athena("GetQueryExecution", QueryExecutionId=execution)["QueryExecution"]["Status"]["State"]


def rows(client, statement):
    results = client.athena("GetQueryResults", QueryExecutionId=start(client, statement))
    return {row["Data"][0]["VarCharValue"] for row in results["ResultSet"]["Rows"]}


def test_of_racing_creates_exactly_one_wins(server):
    client = PlainClient(server)
    for _ in range(5):
        states = race(server, lambda client, racer: state(client, start(client, CREATE.format(racer))))
        assert sorted(states) == ["FAILED"] * (RACERS - 1) + ["SUCCEEDED"]
        table = client("GetTable", DatabaseName="db", Name="t")["Table"]
        assert table["StorageDescriptor"]["Location"] == f"s3://lake/{states.index('SUCCEEDED')}"
        assert state(client, start(client, "DROP TABLE db.t")) == "SUCCEEDED"


def test_racing_starts_with_one_token_run_once(server):
    client = PlainClient(server)
    start(client, CREATE.format("t"))
    for number in range(5):
        request = (f"ALTER TABLE db.t ADD PARTITION (k = '{number}')", str(uuid.uuid4()))
        [execution] = set(race(server, lambda client, _, request=request: start(client, *request)))
        wait_until(lambda execution=execution: state(client, execution) not in ("QUEUED", "RUNNING"))
        assert state(client, execution) == "SUCCEEDED"
    assert len(client.athena("ListQueryExecutions")["QueryExecutionIds"]) == 1 + 5
    assert len(client("GetPartitions", **TABLE)["Partitions"]) == 5


def test_racing_statements_lose_nothing_and_readers_never_go_back(server):
    client = PlainClient(server)
    start(client, CREATE.format("t"))
    seen = [set()]

    def show(client, _):
        seen.append(rows(client, "SHOW PARTITIONS db.t"))
        assert seen[-2] <= seen[-1]

    def list_executions(client, _):
        listed = client.athena("ListQueryExecutions")["QueryExecutionIds"]
        assert len(set(listed)) == len(listed) > 0

    def alter(client, racer):
        for number in range(5):
            for change in (f"ADD PARTITION (k = '{racer}.{number}')", f"SET TBLPROPERTIES ('{racer}.{number}' = 'x')"):
                if state(client, start(client, f"ALTER TABLE db.t {change}")) == "SUCCEEDED":
                    acknowledged[change[:3]].add(f"{racer}.{number}")

    acknowledged = {"ADD": set(), "SET": set()}
    with meanwhile(server, show, list_executions) as let_them_run:
        let_them_run()
        race(server, alter)
    assert len(acknowledged["ADD"]) == RACERS * 5
    assert rows(client, "SHOW PARTITIONS db.t") == {f"k={value}" for value in acknowledged["ADD"]}
    parameters = client("GetTable", DatabaseName="db", Name="t")["Table"]["Parameters"]
    assert {name for name, value in parameters.items() if value == "x"} == acknowledged["SET"] != set()
