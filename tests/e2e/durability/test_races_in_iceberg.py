"""Calls of Iceberg's REST API that overlap each other, and Glue's."""

import itertools

import pytest

from iceberg_rest import NEW_TABLE, TABLE, TABLES, Rest, append_updates, set_properties
from plain_client import PlainClient, assert_consistent
from programs import DEFAULT_ACCOUNT
from racing import RACERS, meanwhile, race

PLACED = NEW_TABLE | {"location": "s3://lake/t"}


@pytest.fixture
def server(start_server, tmp_path):
    (tmp_path / "s3/lake").mkdir(parents=True)
    server = start_server("--data-dir", tmp_path / "data", "--s3-dir", tmp_path / "s3")
    yield server
    assert_consistent(server)


@pytest.fixture
def rest(server):
    rest = Rest(server, DEFAULT_ACCOUNT)
    rest("POST", "namespaces", {"namespace": ["db"]})
    return rest


def only_winner(statuses, success, failure):
    assert sorted(statuses) == [success] + [failure] * (RACERS - 1)
    return str(statuses.index(success))


def test_of_racing_creates_exactly_one_wins(server, rest):
    def create(_, racer):
        return rest.send("POST", TABLES, PLACED | {"properties": {"by": racer}})[0]

    for _ in range(5):
        winner = only_winner(race(server, create), 200, 409)
        assert rest("GET", TABLE)["metadata"]["properties"]["by"] == winner
        rest("DELETE", TABLE)


def test_of_racing_appends_to_one_snapshot_exactly_one_wins(server, rest):
    rest("POST", TABLES, PLACED)
    for number in range(1, 6):

        def append(_, racer, number=number):
            parent = {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": number - 1 or None}
            updates = [*append_updates(number), set_properties(by=racer)]
            return rest.send("POST", TABLE, {"requirements": [parent], "updates": updates})[0]

        winner = only_winner(race(server, append), 200, 409)
        metadata = rest("GET", TABLE)["metadata"]
        assert (metadata["properties"]["by"], len(metadata["snapshots"])) == (winner, number)


def test_commits_without_a_conflict_all_land_and_readers_never_go_back(server, rest):
    rest("POST", TABLES, PLACED)
    seen = []

    def load(*_):
        seen.append({name for name in rest("GET", TABLE)["metadata"].get("properties", {}) if "/" in name})

    def describe(client, _):
        table = client("GetTable", DatabaseName="db", Name="t")["Table"]
        assert table["Parameters"]["metadata_location"].startswith("s3://lake/t/metadata/")

    def commit(_, racer):
        for number in range(5):
            rest.commit(set_properties(**{f"{racer}/{number}": ""}))

    with meanwhile(server, load, describe) as let_them_run:
        let_them_run()
        race(server, commit)
    load()
    assert all(earlier <= later for earlier, later in itertools.pairwise(seen))
    assert (len(seen[0]), len(seen[-1])) == (0, RACERS * 5)


def test_a_commit_that_races_a_drop_does_not_bring_the_table_back(server, rest):
    def drop_or_commit(_, racer):
        if racer == "0":
            return rest.send("DELETE", TABLE)[0]
        return rest.send("POST", TABLE, {"requirements": [], "updates": [set_properties(by=racer)]})[0]

    for _ in range(5):
        rest("POST", TABLES, PLACED)
        drop, *commits = race(server, drop_or_commit)
        assert drop == 204
        assert set(commits) <= {200, 404}
        assert PlainClient(server)("GetTables", DatabaseName="db")["TableList"] == []
