"""Runs the examples of docs/testing.md."""

from checks import run_pytest
from pages import examples, run_shell

PAGE = "docs/testing.md"


def test_the_python_examples_pass(python_package, tmp_path):
    tests = "\n\n".join(examples(PAGE, "python"))
    assert f"{tests.count('def test_')} passed" in run_pytest(tmp_path, tests)


def test_the_commands_leave_the_sample_in_two_regions(start_server, tmp_path):
    server = start_server("--sample")
    run_shell("".join(examples(PAGE, "sh")), server, tmp_path)
    for region in ("us-east-1", "eu-west-1"):
        assert len(server.cli("partitions", "analytics.orders", "--region", region).stdout.splitlines()) == 1 + 1488
