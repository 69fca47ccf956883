"""Runs the `gluepot` command, for the work that it does on the client's side."""

import dataclasses
import datetime
import json
import os
import re
import subprocess
from collections.abc import Iterator

from gluepot import programs
from gluepot.errors import GluepotError
from gluepot.results import Reply

_REFUSAL = re.compile(r"^gluepot: (?P<code>\w+Exception): (?P<message>.*?)(?:\nhint: (?P<hint>.*))?\n\Z", re.M | re.S)


@dataclasses.dataclass(frozen=True)
class Command:
    """The command, pointed at one catalog."""

    grpc_endpoint: str
    account: str
    region: str

    def _finished(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        options = [f"--endpoint={self.grpc_endpoint}", f"--account={self.account}", f"--region={self.region}"]
        try:
            program = programs.path_of(programs.CLI)
        except GluepotError as missing:
            name = next(word for word in arguments if not word.startswith("-"))
            raise GluepotError(
                f"This needs the command `gluepot {name}`, which is not installed.",
                hint="Install the wheel that has the programs, or set GLUEPOT_BIN_DIR.",
            ) from missing
        command = [os.fspath(program), *options, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    def run(self, *arguments: str) -> str:
        """Returns the command's output."""
        done = self._finished(*arguments)
        if done.returncode != 0:
            raise _error_of(done)
        return done.stdout

    def report(self, *arguments: str) -> tuple[Reply, str]:
        """The command's JSON, and why it failed if it did. Raises if it did not get as far as a whole document."""
        done = self._finished("--format=json", *arguments)
        try:
            return json.loads(done.stdout), str(_error_of(done)) if done.returncode != 0 else ""
        except json.JSONDecodeError:
            raise _error_of(done) from None


def _error_of(done: subprocess.CompletedProcess[str]) -> GluepotError:
    if refusal := _REFUSAL.search(done.stderr):
        return GluepotError(refusal["message"], refusal["code"], refusal["hint"] or "")
    return GluepotError(done.stderr.strip() or f"gluepot ended with the code {done.returncode}.")


def target_of(database: str, table: str | None) -> str:
    """As the command takes DB.TABLE. The quotes let the database's name hold a dot."""
    return f'"{database}"' if table is None else f'"{database}".{table}'


def options_of(**values: str | bool | datetime.date | None) -> Iterator[str]:
    for name, value in values.items():
        option = "--" + name.replace("_", "-")
        if value:
            yield option if value is True else f"{option}={value}"
