"""The two programs: those that came with this package, or those in GLUEPOT_BIN_DIR."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from gluepot.errors import GluepotError

SERVER = "gluepot-server"
CLI = "gluepot"


def path_of(program: str) -> Path:
    """Raises if the program is not there, as in the wheel without programs."""
    path = Path(os.environ.get("GLUEPOT_BIN_DIR") or Path(__file__).parent / "bin").absolute() / program
    if not path.exists():
        raise GluepotError(
            f"The program {program} is not in {path.parent}.",
            hint="Install the wheel for your system, set GLUEPOT_BIN_DIR to a folder with the programs,"
            " or have pytest use a running server with --gluepot-url=URL.",
        )
    return path


def neutral_environment() -> dict[str, str]:
    """Without the user's gluepot settings, which would turn a private server to their own data or ports."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GLUEPOT_")}


def _become(program: str) -> NoReturn:
    try:
        path = path_of(program)
    except GluepotError as error:
        sys.exit(str(error))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited.
    os.execv(path, [program, *sys.argv[1:]])


def server_main() -> NoReturn:
    _become(SERVER)


def cli_main() -> NoReturn:
    _become(CLI)
