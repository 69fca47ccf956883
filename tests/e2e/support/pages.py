"""Reads examples out of the manual, so that it holds what the tests run."""

import re

from programs import BIN_DIR, ROOT, run


def code_blocks(text, language=r"\w+"):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, flags=re.MULTILINE | re.DOTALL)


def examples(page, language):
    return code_blocks((ROOT / page).read_text(), language)


def run_shell(script, server, folder):
    """Runs a page's commands in `folder` against `server`, asserts that all succeed, and returns their output."""
    prelude = 'cd "$0"; PATH=$1:$PATH; set -euo pipefail\n'
    done = run("bash", "-c", prelude + script, folder, BIN_DIR, env={"GLUEPOT_ENDPOINT": server.endpoint})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
