"""Each relative link in a Markdown page leads to a file, and to a heading if it names one."""

from urllib.parse import unquote, urlsplit

import pytest
from markdown_pages import anchors, links

from programs import ROOT

SOURCE_FOLDERS = ["client", "docs", "proto", "scripts", "server", "storage", "tests"]
PAGES = sorted([*ROOT.glob("*.md"), *(page for folder in SOURCE_FOLDERS for page in (ROOT / folder).rglob("*.md"))])


def is_broken(link, page):
    url = urlsplit(link)
    if url.scheme:
        return False
    target = page.parent / unquote(url.path) if url.path else page
    if not target.exists():
        return True
    return bool(url.fragment) and unquote(url.fragment) not in anchors(target.read_text())


def broken_links(page):
    return [link for link in links(page.read_text()) if is_broken(link, page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# Glue's `explain`\n\n```sh\n# comment\n```\n\n"
        "[a](#glues-explain) [b](page.md#comment) ![c](gone.png)\n\n| Table |\n|---|\n| [d](gone.md) |\n"
    )
    assert broken_links(page) == ["page.md#comment", "gone.png", "gone.md"]
