"""The README's two commands work as root in a bare Debian 13, with apt's packages."""

import pytest

import readme
from chroots import Chroot


@pytest.fixture(scope="module")
def system():
    return Chroot("debian-13", "trixie")


def test_run_serves_the_sample(system):
    readme.assert_the_sample_answers(system)
    assert (system.checkout / "build/release/dependencies").read_text() == "apt\n"


def test_the_tests_pass_with_those_of_the_console(system):
    assert "The console's tests need" not in readme.run_the_tests(system)
