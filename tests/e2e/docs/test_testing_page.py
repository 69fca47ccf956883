"""Runs the Python examples of the testing guide, and those of its reference, which use the guide's helpers."""

from checks import run_pytest
from pages import examples


def test_the_python_examples_pass(python_package, tmp_path):
    tests = "\n\n".join(examples("docs/testing.md", "python") + examples("docs/reference/testing.md", "python"))
    assert f"{tests.count('def test_')} passed" in run_pytest(tmp_path, tests)
