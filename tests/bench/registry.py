"""The Schema Registry: what a call costs as a schema gains versions, and what registering costs other writers."""

import itertools
import json
import threading
from functools import partial

from driver import interleave, load, replay
from lab import SMALL, WARM_CONNECTION, create_database
from report import Row, at_most, duration
from servers import glue

FEW, MANY = 10, 1000
CALLS = 50
_numbers = itertools.count()


def new_definition():
    """Each may follow each other in every mode."""
    columns = [{"name": f"f{index}", "type": "long"} for index in range(20)]
    return json.dumps({"type": "record", "name": "R", "doc": str(next(_numbers)), "fields": columns})


def register(name):
    return glue("RegisterSchemaVersion", SchemaId={"SchemaName": name}, SchemaDefinition=new_definition())


def fill(server, name, mode, versions):
    """Returns the first definition. The mode is set last, so that filling judges nothing."""
    first = new_definition()
    create = glue("CreateSchema", SchemaName=name, DataFormat="AVRO", Compatibility="NONE", SchemaDefinition=first)
    set_mode = glue(
        "UpdateSchema", SchemaId={"SchemaName": name}, Compatibility=mode, SchemaVersionNumber={"VersionNumber": 1}
    )
    replay(server, [create, *(register(name) for _ in range(versions - 1)), set_mode])
    return first


def median_read(server, call, items):
    return replay(server, [call], items, WARM_CONNECTION, laps=CALLS).p50


def median_registration(server, mode, versions):
    """On a schema of its own, which gains a few versions."""
    name = f"s{next(_numbers)}"
    fill(server, name, mode, versions)
    return replay(server, [register(name) for _ in range(FEW)], 0, WARM_CONNECTION).p50


def reads(name, first):
    schema = {"SchemaId": {"SchemaName": name}}
    latest = {"SchemaVersionNumber": {"LatestVersion": True}}
    yield glue("GetSchema", **schema), 0
    yield glue("GetSchemaVersion", **schema, **latest), 0
    yield glue("GetSchemaByDefinition", **schema, SchemaDefinition=first), 0
    yield glue("ListSchemaVersions", **schema, MaxResults=FEW - 1), FEW - 1
    yield glue("QuerySchemaVersionMetadata", **schema, **latest), 0


def beside_partitions(lab, server):
    """The registrations are of an _ALL mode, so that they spend their time on judging."""
    fill(server, "busy", "FULL_ALL", MANY)
    firsts = itertools.count(0, SMALL)
    done = threading.Event()

    def keep_registering():
        while not done.is_set():
            server.exchange(register("busy"))

    def alone():
        return load(server, next(firsts), SMALL)

    def beside():
        done.clear()
        thread = threading.Thread(target=keep_registering)
        thread.start()
        try:
            return alone()
        finally:
            done.set()
            thread.join()

    quiet, busy = interleave(lab.rounds, alone, beside)
    yield Row(f"Loading {SMALL:,} partitions beside registrations", duration, busy, "alone", quiet, at_most(2))


def run(lab):
    base = f"of {FEW}"
    with lab.empty_server() as server:
        create_database(server)
        few, many = (reads(f"of{count}", fill(server, f"of{count}", "FULL", count)) for count in (FEW, MANY))
        for sides in zip(few, many, strict=True):
            small, large = interleave(lab.rounds, *(partial(median_read, server, *side) for side in sides))
            yield Row(f"{sides[0][0].operation}, {MANY:,} versions", duration, large, base, small, at_most(1.5))
        for mode, target in [("FULL", at_most(1.5)), ("FULL_ALL", None)]:
            small, large = interleave(
                lab.rounds, *(partial(median_registration, server, mode, count) for count in (FEW, MANY))
            )
            yield Row(f"RegisterSchemaVersion, {mode}, {MANY:,} versions", duration, large, base, small, target)
        yield from beside_partitions(lab, server)
