"""gluepot log --follow."""

import json
import signal
import subprocess

import pytest

from checks import wait_until
from programs import BIN_DIR, TIMEOUT_SECONDS


class Follower:
    def __init__(self, server, folder, flags):
        self.output, self.errors = folder / "output", folder / "errors"
        with self.output.open("w") as output, self.errors.open("w") as errors:
            command = [BIN_DIR / "gluepot", "log", "--follow", "--endpoint", server.endpoint, *flags]
            self.process = subprocess.Popen(command, stdout=output, stderr=errors)

    def lines(self, count):
        wait_until(lambda: self.output.read_text().count("\n") >= count)
        return self.output.read_text().splitlines()


@pytest.fixture
def follow(tmp_path):
    followers = []

    def start(server, *flags):
        followers.append(Follower(server, tmp_path, flags))
        return followers[-1]

    yield start
    for follower in followers:
        follower.process.kill()
        follower.process.wait()


def create(glue, *names):
    for name in names:
        glue.create_database(DatabaseInput={"Name": name})


def test_each_call_comes_once_and_in_order(server, account, glue, follow):
    names = [f"d{number}" for number in range(60)]
    create(glue, "too_old", names[0])
    follower = follow(server, "--account", account, "--last=1", "--format=json")
    follower.lines(1)
    create(glue, *names[1:])
    assert [json.loads(line)["DatabaseName"] for line in follower.lines(len(names))] == names
    assert follower.errors.read_text() == ""


def test_calls_that_were_missed_are_counted(server, account, glue, cli, follow):
    follower = follow(server, "--account", account)
    create(glue, "first")
    follower.lines(2)
    follower.process.send_signal(signal.SIGSTOP)
    create(glue, "missed_1", "missed_2")
    cli("log", "--clear")
    create(glue, "last")
    follower.process.send_signal(signal.SIGCONT)
    assert [line.split()[2] for line in follower.lines(3)] == ["ABOUT", "first", "last"]
    assert "2 call(s) were dropped or cleared" in follower.errors.read_text()


def test_it_fails_when_the_server_goes(start_server, follow):
    server = start_server()
    follower = follow(server)
    follower.lines(1)
    server.stop()
    assert follower.process.wait(TIMEOUT_SECONDS) == 1
