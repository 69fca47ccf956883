"""gluepot generate, and its progress bar."""

import json
import os
import pty
import subprocess

import pytest

from programs import BIN_DIR, TIMEOUT_SECONDS

TABLE = {"DatabaseName": "bench", "TableName": "events"}


def partitions(glue):
    return glue.get_paginator("get_partitions").paginate(**TABLE).build_full_result()["Partitions"]


def test_makes_an_indexed_table_of_distinct_partitions(cli, glue):
    done = cli("generate", "bench.events", "--partitions", 1234)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Created bench.events with 1234 partitions.\n", "")

    made = partitions(glue)
    assert len({partition["StorageDescriptor"]["Location"] for partition in made}) == len(made) == 1234
    assert {len(partition["StorageDescriptor"]["Columns"]) for partition in made} == {20}
    assert made[0]["Values"] == ["2000-01-01", "ap-northeast-1", "00"]
    assert made[-1]["Values"] == ["2000-01-04", "ap-southeast-1", "09"]
    (index,) = glue.get_partition_indexes(**TABLE)["PartitionIndexDescriptorList"]
    assert (index["IndexName"], index["IndexStatus"]) == ("by_region_dt", "ACTIVE")
    assert [key["Name"] for key in index["Keys"]] == ["region", "dt"]


@pytest.mark.parametrize("count", [0, 1, 100])
def test_uses_a_database_that_exists(cli, glue, count):
    glue.create_database(DatabaseInput={"Name": "bench", "Description": "Mine"})
    done = cli("generate", "bench.events", "--partitions", count, "--format", "json")
    assert json.loads(done.stdout) == {"Partitions": count}
    assert len(partitions(glue)) == count
    assert glue.get_database(Name="bench")["Database"]["Description"] == "Mine"


def test_leaves_an_existing_table_alone(cli, glue):
    cli("generate", "bench.events", "--partitions", 3)
    before = partitions(glue)
    done = cli("generate", "bench.events", "--partitions", 500)
    assert done.returncode == 1
    assert "bench.events already exists" in done.stderr
    assert partitions(glue) == before
    assert len(before) == 3


@pytest.mark.parametrize("flags", [[], *([f"--partitions={text}"] for text in ["-1", "1e6", "1,000", "1000000001"])])
def test_a_bad_count_creates_nothing(cli, glue, flags):
    done = cli("generate", "bench.events", *flags)
    assert done.returncode == 2
    assert "--partitions" in done.stderr
    assert glue.get_databases()["DatabaseList"] == []


def test_a_terminal_gets_a_bar_that_is_erased_at_the_end(server, account):
    screen, terminal = pty.openpty()
    command = [BIN_DIR / "gluepot", "--endpoint", server.endpoint, "--account", account, "generate", "bench.events"]
    subprocess.run([*command, "--partitions=200"], stderr=terminal, timeout=TIMEOUT_SECONDS, check=True)
    os.write(terminal, b"end\n")
    with open(screen, "rb") as output:
        shown = output.readline()
    os.close(terminal)
    assert shown.startswith(b"\r[##########          ] 100 of 200 partitions, ")
    assert shown.endswith(b"\r\x1b[Kend\r\n")
