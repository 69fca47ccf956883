"""Filters that no index serves. Each part yields rows of the report."""

import string
import time
from functools import partial

from driver import DATABASE, TABLE, interleave, replay
from lab import HUGE, MEDIUM, WARM_CONNECTION, create_database
from parts import floor_latency, median_latency
from report import Row, at_most, duration, faster
from servers import BenchError, glue
from table_shapes import Shape, day

PARTITIONS_PER_DAY = 384
DROP_SECONDS = 60


def _beside_iterator(lab, partitions, measure):
    """The two times, as the arguments of a Row."""
    server = lab.table(partitions)
    floor = partial(floor_latency, lab, "scan", partitions, server)
    ours, theirs = interleave(3 if partitions == HUGE else lab.rounds, partial(measure, server), floor)
    return duration, ours, "bare iterator", theirs


def _latency(expressions, matches, server, laps=1, **members):
    request = {"DatabaseName": DATABASE, "TableName": TABLE} | members
    script = [glue("GetPartitions", **request, Expression=expression) for expression in expressions]
    return replay(server, script, matches * len(script), WARM_CONNECTION, laps, all_pages=True).p50


def _sizes(lab):
    return [count for count in lab.sizes if count in (MEDIUM, HUGE)]


def scan(lab):
    for count in _sizes(lab):
        times = _beside_iterator(lab, count, partial(median_latency, lab, "scan", count))
        yield Row(f"Skipping scan of {count:,}", *times, faster(10))


def unskippable(lab):
    times = _beside_iterator(lab, MEDIUM, partial(_latency, ["hour LIKE '%99'"], 0, laps=15))
    yield Row(f"Full scan of {MEDIUM:,}, which can skip no key", *times, at_most(1.5))

    # The key's name is short so that the ORs fit Glue's 2,048 characters. The values fall between the stored ones.
    shape = Shape(TABLE, {"dt": "string", "id": "string"}, lambda n: [day(n // 100), f"{n % 100:02}"], columns=1)
    values = [f"'{digit}{letter}'" for digit in string.digits for letter in string.ascii_lowercase[:18]]
    expressions = [" OR ".join(f"id={value}" for value in values), f"id IN ({','.join(values)})"]
    with lab.empty_server() as server:
        create_database(server)
        shape.create(server, MEDIUM)
        server.call("CreatePartition", **shape.where, PartitionInput=shape.partition([day(500), "5a"]))
        server.restart()
        server.settle()
        ors, in_list = interleave(lab.rounds, *(partial(_latency, [each], 1, server, laps=5) for each in expressions))
    yield Row(f"{len(values)} ORed equalities over {MEDIUM:,}", duration, ors, "IN", in_list, at_most(1.5))


def date_key(lab):
    for count in _sizes(lab):
        _make_first_key_a_date(lab.table(count))
        days = count // PARTITIONS_PER_DAY
        expressions = [f"dt = '{day(days * variant // 8)}'" for variant in range(8)]
        measure = partial(_latency, expressions, PARTITIONS_PER_DAY, laps=5, ExcludeColumnSchema=True)
        yield Row(f"One day of {count:,} by a date key, no index", *_beside_iterator(lab, count, measure), faster(10))


def _make_first_key_a_date(server):
    """It drops the index too. That spares loading a second table of each size."""
    where = {"DatabaseName": DATABASE, "TableName": TABLE}
    server.call("DeletePartitionIndex", **where, IndexName="by_region_dt")
    deadline = time.monotonic() + DROP_SECONDS
    while server.call("GetPartitionIndexes", **where)["PartitionIndexDescriptorList"]:
        if time.monotonic() > deadline:
            raise BenchError(f"the index is still there after {DROP_SECONDS} s")
        time.sleep(0.02)
    table = server.call("GetTable", DatabaseName=DATABASE, Name=TABLE)["Table"]
    table["PartitionKeys"][0]["Type"] = "date"
    definition = {member: table[member] for member in ("Name", "PartitionKeys", "StorageDescriptor")}
    server.call("UpdateTable", DatabaseName=DATABASE, TableInput=definition)
