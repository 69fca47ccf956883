"""kill -9 under concurrent writes, again and again on one data folder."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from crash_writers import KEYS, LARGE, BatchWriter, Dropper, Indexer, TableUpdater
from plain_client import PlainClient, assert_consistent
from programs import TIMEOUT_SECONDS

ROUNDS = int(os.environ.get("GLUEPOT_CRASH_ROUNDS", "8"))
SEED = int(os.environ.get("GLUEPOT_CRASH_SEED", random.randrange(2**32)))
LASTING_PARTITIONS = 35_000  # Four steps of a backfill.


def crash(server, writers, wait):
    with ThreadPoolExecutor(len(writers)) as pool:
        runs = [pool.submit(writer.run_until_crash, PlainClient(server)) for writer in writers]
        try:
            wait()
        finally:
            status = server.kill()
    for run in runs:
        run.result()
    assert status == -signal.SIGKILL, server.log()


def test_a_crash_loses_nothing_acknowledged_and_halves_no_call(start_server, tmp_path):
    print(f"GLUEPOT_CRASH_SEED={SEED}")
    chance = random.Random(SEED)

    def own_chance():
        """For one thread, so that its choices do not depend on the others' pace."""
        return random.Random(chance.random())

    server = start_server("--data-dir", tmp_path)
    glue = PlainClient(server)
    glue("CreateDatabase", DatabaseInput={"Name": "db"})
    glue("CreateTable", DatabaseName="db", TableInput={"Name": "updated"})
    glue("CreateTable", DatabaseName="db", TableInput={"Name": "large", "PartitionKeys": KEYS})
    glue.fill(LARGE, [["lasting", str(n)] for n in range(LASTING_PARTITIONS)])

    # One owner sorts before the lasting partitions and one after: behind the backfill's cursor, and ahead of it.
    indexer = Indexer(own_chance())
    writers = [
        indexer,
        BatchWriter(own_chance(), "a"),
        BatchWriter(own_chance(), "z"),
        TableUpdater(own_chance()),
        Dropper(own_chance()),
    ]
    for writer in writers:
        writer.start(glue)

    def any_moment():
        time.sleep(chance.uniform(0, 0.3))

    def early_in_a_backfill():
        assert indexer.backfill_began.wait(TIMEOUT_SECONDS)
        time.sleep(chance.uniform(0, 0.03))

    rounds = in_backfill = 0
    while rounds < ROUNDS or in_backfill < ROUNDS / 4 or min(writer.acknowledged for writer in writers) < ROUNDS / 2:
        assert rounds < 10 * ROUNDS, f"too little was done, with {in_backfill} kills during a backfill"
        indexer.backfill_began.clear()
        crash(server, writers, early_in_a_backfill if rounds % 2 else any_moment)
        rounds += 1

        server = start_server("--data-dir", tmp_path)
        glue = PlainClient(server)
        in_backfill += glue.index_status(LARGE) == "CREATING"
        for writer in writers:
            writer.verify(glue)
        assert_consistent(server)

    assert sum(map(len, glue.pages(**LARGE, Expression="owner = 'lasting'"))) == LASTING_PARTITIONS
    writes = sum(writer.acknowledged for writer in writers)
    print(f"{rounds} kills, at least {in_backfill} during a backfill, {writes} acknowledged writes")
