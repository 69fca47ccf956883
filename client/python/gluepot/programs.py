"""The two programs: those that came with this package, or those in GLUEPOT_BIN_DIR."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

SERVER = "gluepot-server"
CLI = "gluepot"


def path_of(program: str) -> Path:
    return Path(os.environ.get("GLUEPOT_BIN_DIR") or Path(__file__).parent / "bin").absolute() / program


def neutral_environment() -> dict[str, str]:
    """Without the user's gluepot settings, which would turn a private server to their own data or ports."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GLUEPOT_")}


def _become(program: str) -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited.
    os.execv(path_of(program), [program, *sys.argv[1:]])


def server_main() -> NoReturn:
    _become(SERVER)


def cli_main() -> NoReturn:
    _become(CLI)
