"""A reader who pastes an `aws` command from the manual must not reach a real account."""

import re

import pytest

from programs import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
LOOPBACK = re.compile(r"--endpoint-url[ =]http://(127\.0\.0\.1|localhost):\d+(\s|$)")
# A command goes on past a backslash and within quotes.
COMMAND = re.compile(r"""(?<![\w./-])aws +(?:[a-z0-9-]+ +[a-z-]+|--)(?:\\\n|'[^']*'|"[^"]*"|[^\n|;&#])*""")
CODE = re.compile(r"^ *```.*?^ *```|^    [^\n]*(?:\n    [^\n]*)*", flags=re.MULTILINE | re.DOTALL)


def remote_commands(text):
    """Those without a loopback endpoint. In a sentence, a command with an option counts, and a mere name does not."""
    commands = [command for block in CODE.findall(text) for command in COMMAND.findall(block)]
    commands += [span for span in re.findall(r"`(aws [^`]*)`", CODE.sub("", text)) if " --" in span]
    return [command for command in commands if not LOOPBACK.search(command)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_names_a_loopback_endpoint(page):
    assert remote_commands(page.read_text()) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("```sh\naws glue create-database --x y\n```", 1),
        ("```sh\naws --region r s3 ls\n```", 1),
        ("```sh\nid=$(aws glue get-x) && aws glue get-y --endpoint-url http://127.0.0.1:4570\n```", 1),
        ("```sh\naws glue get-x --endpoint-url http://127.0.0.1.example.com:80\n```", 1),
        ("```sh\naws glue get-x\naws glue get-y --endpoint-url http://127.0.0.1:4570\n```", 1),
        ("```sh\naws glue get-x --json '{\n}' \\\n  --endpoint-url http://127.0.0.1:4570\n```", 0),
        ("Run:\n\n    aws glue delete-database --name db\n", 1),
        ("Run `aws glue delete-database --name db`, or see what `aws iam get-policy` prints.", 1),
    ],
)
def test_the_search_finds_what_it_should(text, count):
    assert len(remote_commands(text)) == count
