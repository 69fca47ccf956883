"""Makes calls overlap. They go over HTTP, where ThreadSanitizer checks them."""

import contextlib
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from plain_client import PlainClient
from programs import TIMEOUT_SECONDS

RACERS = 6


def race(server, run):
    """The results of run(client, racer), started together."""
    start = threading.Barrier(RACERS)

    def racer(number):
        client = PlainClient(server)
        client("GetDatabases")
        start.wait(TIMEOUT_SECONDS)
        return run(client, str(number))

    with ThreadPoolExecutor(RACERS) as pool:
        return list(pool.map(racer, range(RACERS)))


@contextlib.contextmanager
def meanwhile(server, *steps):
    """Repeats each step(client, count) on a thread of its own. Yields a function that waits for more of each."""
    stop = threading.Event()
    stepped = [threading.Event() for _ in steps]

    def repeat(step, done):
        client = PlainClient(server)
        for count in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            step(client, count)
            done.set()

    def let_them_run():
        for done in stepped:
            done.clear()
            assert done.wait(TIMEOUT_SECONDS)

    with ThreadPoolExecutor(len(steps)) as pool:
        runs = [pool.submit(repeat, *pair) for pair in zip(steps, stepped, strict=True)]
        try:
            yield let_them_run
        finally:
            stop.set()
            for run in runs:
                run.result()
