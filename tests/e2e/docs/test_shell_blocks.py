"""Runs every `sh` block of the README, and of the pages that it lists under "Getting started" and "Guides".

A page's blocks run in one shell, as if typed into one terminal, in a folder that starts with only the sample's files.
A `text` block right after an `sh` block shows its output. Each of its lines must be a line of the real output, where
`...` stands for anything and the width of a gap does not matter. `-k NAME` runs one page.
"""

import os
import re
import subprocess

import pytest
from markdown_pages import links, shell_blocks

from programs import BIN_DIR, ROOT

README = ROOT / "README.md"
END_OF_BLOCK = "--- end of a block ---"
PAGE_TIMEOUT_SECONDS = 300


def pages_under(heading):
    section = re.search(rf"^### {heading}\n(.*?)^#", README.read_text(), flags=re.MULTILINE | re.DOTALL)
    pages = [ROOT / link for link in links(section[1])]
    assert pages, f"The README lists no page under {heading}."
    return pages


PAGES = [README, *pages_under("Getting started"), *pages_under("Guides")]


def text_for(server, page):
    """The page with this server's addresses. tests/platforms runs the README's lines that build and test."""
    text = page.read_text().replace("http://127.0.0.1:4570", server.url).replace("127.0.0.1:4571", server.endpoint)
    return re.sub(r"^scripts/(run|test)\b.*", "", text, flags=re.MULTILINE) if page == README else text


def lines_not_printed(shown, printed):
    printed_lines = [" ".join(line.split()) for line in printed.splitlines()]

    def is_printed(line):
        pattern = ".*".join(re.escape(part) for part in " ".join(line.split()).split("..."))
        return any(re.fullmatch(pattern, printed_line) for printed_line in printed_lines)

    return [line for line in shown.splitlines() if line.strip() and not is_printed(line)]


def follow(page, server, folder):
    """Asserts that each of the page's blocks succeeds, and prints what the page shows."""
    blocks = shell_blocks(text_for(server, page))
    script = "".join(f"{block.commands}\necho '{END_OF_BLOCK}'\n" for block in blocks)
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"GLUEPOT_ENDPOINT": server.endpoint, "PATH": f"{BIN_DIR}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=PAGE_TIMEOUT_SECONDS,
        check=False,
    )
    *outputs, after_last_finished = done.stdout.split(END_OF_BLOCK + "\n")
    for block, output in zip(blocks, outputs, strict=False):
        missing = lines_not_printed(block.shown_output, output)
        assert not missing, f"The block at {page.name}:{block.line} did not print {missing}, but:\n{output}"
    unfinished = blocks[len(outputs) :]
    assert not unfinished, f"The block at {page.name}:{unfinished[0].line} failed:\n{after_last_finished}"


def shared_state(server):
    """What a page must leave as it found it, since the reader goes on to other pages."""
    replies = [server.cli(*command.split()) for command in ("export --database analytics", "fault list", "policy list")]
    assert all(reply.returncode == 0 for reply in replies), replies
    return [reply.stdout for reply in replies]


@pytest.fixture
def follow_pages(start_server, tmp_path):
    server = start_server("--sample-lake", tmp_path / "lake")

    def follow_in_order(pages):
        at_start = shared_state(server)
        for page in pages:
            follow(page, server, tmp_path)
            assert shared_state(server) == at_start, f"{page.name} changed the sample, or left a fault or a policy."

    return follow_in_order


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_alone(follow_pages, page):
    follow_pages([page])


def test_all_pages_in_order_on_one_server(follow_pages):
    follow_pages(PAGES)


@pytest.mark.parametrize(
    ("shown", "matches"),
    [("Matched 48 of 96", True), ("Matched ... 96", True), ("Matched 48 of 9", False), ("Matched 4. of 96", False)],
)
def test_shown_output_is_compared_by_whole_lines(shown, matches):
    assert lines_not_printed(shown, "Plan\n  Matched    48 of 96\n") == ([] if matches else [shown])
