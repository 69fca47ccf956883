"""The structure of the project's Markdown pages: their links, anchors and shell examples."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt


@dataclass
class ShellBlock:
    line: int
    commands: str
    shown_output: str  # The `text` block that comes right after the commands, or "".


def _tokens(text):
    return MarkdownIt("commonmark").enable("table").parse(text)


def _is_fence(token, language):
    return token is not None and token.type == "fence" and token.info.strip() == language


def shell_blocks(text):
    return [
        ShellBlock(token.map[0] + 1, token.content, following.content if _is_fence(following, "text") else "")
        for token, following in pairwise([*_tokens(text), None])
        if _is_fence(token, "sh")
    ]


def links(text):
    """The targets of links and images."""
    inlines = [child for token in _tokens(text) for child in token.children or []]
    return [child.attrs[name] for child in inlines for name in ("href", "src") if name in child.attrs]


def anchors(text):
    """The names that GitHub gives to the headings. It numbers a repeated name from its second use."""
    uses = Counter()
    names = set()
    for token, inline in pairwise(_tokens(text)):
        if token.type == "heading_open":
            title = "".join(child.content for child in inline.children)
            name = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            names.add(f"{name}-{uses[name]}" if uses[name] else name)
            uses[name] += 1
    return names
