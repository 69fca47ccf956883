"""The README's commands, run in a Chroot."""

import json
import os
import select
import signal
import subprocess

from chroots import TIMEOUT_SECONDS
from pages import examples
from programs import READY_LINE, run


def commands():
    """Returns the lines that start the server, run the tests, query it and explain a filter."""
    first_steps, questions = examples("README.md", "sh")[:2]
    return *first_steps.splitlines(), *questions.strip().split("\n\n")


def assert_the_sample_answers(system):
    """Starts the server as the README does, but on free ports. The AWS CLI is the host's."""
    start, _, query, explain = commands()
    line = system.command("sh", "-c", f"exec {start}", env={"GLUEPOT_HTTP_PORT": 0, "GLUEPOT_GRPC_PORT": 0})
    with subprocess.Popen(
        line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            assert select.select([server.stdout], [], [], TIMEOUT_SECONDS)[0], "The build did not end in time."
            ready = READY_LINE.fullmatch(server.stdout.readline())
            assert ready, "The server's ready line must be the first on standard output."
            reply = run("sh", "-c", query.replace("http://127.0.0.1:4570", ready["url"]))
            assert reply.returncode == 0, reply.stderr
            assert len(json.loads(reply.stdout)["Partitions"]) == 48
            plan = system.run("sh", "-c", explain, env={"GLUEPOT_ENDPOINT": ready["endpoint"]})
            assert "1488" in plan, plan
        finally:
            os.killpg(server.pid, signal.SIGTERM)
    assert server.returncode == 0


def run_the_tests(system):
    """Asserts that they pass, and returns their output."""
    _, test, _, _ = commands()
    output = system.run("sh", "-c", test)
    assert "100% tests passed" in output
    print(output[-2000:])
    return output
