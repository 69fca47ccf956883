"""The build that a user without root gets, which several tests share."""

import shutil

import pytest

from chroots import Chroot


@pytest.fixture(scope="session")
def system_without_root():
    """A bare Debian 12, with micromamba and a user who has no sudo."""
    micromamba = shutil.which("micromamba")
    assert micromamba, "These tests need micromamba on the PATH."
    system = Chroot("without-root", "bookworm", as_user=True)
    system.lend(micromamba, "/usr/local/bin/micromamba")
    return system


@pytest.fixture(scope="session")
def conda_programs(system_without_root):
    """The folder of the programs that were built with conda-forge's libraries. They run on the host too."""
    system_without_root.run("scripts/run", "--version")
    return system_without_root.checkout / "build/release/bin"
