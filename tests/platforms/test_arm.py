"""Cross-builds for 64-bit Arm Linux in a bare Debian 12, and runs the results under qemu-user.

The emulator is always named on the command line, so that the machine's binfmt handlers stay as they are.
"""

import os
import platform
import shlex
import subprocess
import sys

import pytest

from chroots import Chroot
from programs import BIN_DIR, ROOT
from shapes import TABLE, add_partitions, create_table, listed

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="it compares Arm with x86-64")

BUILD = "build/arm64"

# The README's query and explain, and then what leans most on bytes and numbers.
END_TO_END_FILES = [
    "glue/test_sample.py",
    "glue/test_get_partitions.py",
    "glue/test_statistics.py",
    "server/test_users_text.py",
    "lake/test_lint_text.py",
    "lake/test_lint_json.py",
    "lake/test_typed_files.py",
]

# Bytes on both sides of 0x80, in text and in the encoding of numbers.
SHOPS = ["a", "z", "\x7f", "é", "서울", "😀"]
NUMBERS = [-(2**63), -129, -128, -1, 0, 127, 128, 255, 256, 2**63 - 1]
ROWS = sorted([shop, str(number)] for shop in SHOPS for number in NUMBERS)


def packages_for_cross_build(system):
    """The scripts' packages: libraries for Arm, and tools for the build machine."""
    listing = 'source scripts/common.sh; apt_build_packages; echo "${apt_test_libraries[@]}"'
    native = system.run("bash", "-c", listing).split()
    crossed = [f"{name}:arm64" if name.endswith("-dev") else name for name in native]
    return [*crossed, "g++-aarch64-linux-gnu", "pkgconf:arm64", "qemu-user"]


@pytest.fixture(scope="module")
def system():
    """A Debian 12 whose checkout has been built for Arm."""
    system = Chroot("arm", "bookworm")
    system.run("dpkg", "--add-architecture", "arm64")
    system.run("apt-get", "update", "--quiet")
    install = ["apt-get", "install", "--quiet", "--yes", "--no-install-recommends"]
    system.run(*install, *packages_for_cross_build(system), env={"DEBIAN_FRONTEND": "noninteractive"})
    toolchain = system.checkout / "scripts/cmake/DebianArm64.cmake"
    system.run("cmake", "-B", BUILD, "-GNinja", "--toolchain", toolchain, "-DGLUEPOT_TESTS=ON", "-DGLUEPOT_WERROR=ON")
    system.run("cmake", "--build", BUILD)
    return system


@pytest.fixture(scope="module")
def bin_dirs(system, tmp_path_factory):
    """The programs for each processor. Arm's are scripts that run on the host, with the system's emulator."""
    libraries = system.folder / "usr/lib/x86_64-linux-gnu"
    loader = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries]
    emulator = [*loader, system.folder / "usr/bin/qemu-aarch64", "-L", system.folder]
    folder = tmp_path_factory.mktemp("arm")
    for name in ("gluepot-server", "gluepot"):
        command = shlex.join(map(str, [*emulator, system.checkout / BUILD / "bin" / name]))
        (folder / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        (folder / name).chmod(0o755)
    return {"arm": folder, "x86": BIN_DIR}


def test_the_unit_tests_pass(system):
    system.run("ctest", "--test-dir", BUILD, "--no-tests=error", "--output-on-failure", "--parallel", os.cpu_count())


@pytest.mark.parametrize("name", END_TO_END_FILES)
def test_end_to_end_tests_pass(bin_dirs, name, tmp_path):
    command = [sys.executable, "-m", "pytest", "--quiet", "--basetemp", tmp_path, ROOT / "tests/e2e" / name]
    subprocess.run(command, env=os.environ | {"GLUEPOT_BIN_DIR": str(bin_dirs["arm"])}, check=True)


def output_of(server, *args):
    done = server.cli(*args)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def answers_of(server):
    """What rests on stored hashes, checksums and key order."""
    glue = server.client()
    return {
        "export": output_of(server, "export"),
        "check": output_of(server, "check"),
        "by text": listed(glue, "shop > 'z'"),
        "by number": listed(glue, "n BETWEEN -128 AND 128"),
        "segments": [listed(glue, Segment={"SegmentNumber": number, "TotalSegments": 3}) for number in range(3)],
    }


@pytest.mark.parametrize(("writer", "reader"), [("x86", "arm"), ("arm", "x86")])
def test_a_data_folder_moves_to_the_other_processor(bin_dirs, start_server, tmp_path, writer, reader):
    flags = ["--data-dir", tmp_path / "data"]
    descriptor = {"StorageDescriptor": {"Columns": [{"Name": "größe", "Type": "double"}]}}
    server = start_server("--sample", *flags, bin_dir=bin_dirs[writer])
    create_table(server.client(), "shop:string", "n:bigint", indexes={"by_number": ["n"]})
    add_partitions(server.client(), ROWS[::2], **descriptor)
    assert server.stop() == 0

    # The first half is now in table files. The second will be in the log alone.
    server = start_server(*flags, bin_dir=bin_dirs[writer])
    add_partitions(server.client(), ROWS[1::2], **descriptor)
    written = answers_of(server)
    first_page = server.client().get_partitions(**TABLE, MaxResults=25)
    server.kill()
    assert list(tmp_path.glob("data/store/*.sst"))

    server = start_server(*flags, bin_dir=bin_dirs[reader])
    read = answers_of(server)
    assert read == written
    assert read["check"] == f"Tables: 2. Partitions: {1488 + len(ROWS)}. Problems: 0.\n"
    assert read["by text"] == [row for row in ROWS if row[0] > "z"]
    assert read["by number"] == [row for row in ROWS if abs(int(row[1])) <= 128]
    second_page = server.client().get_partitions(**TABLE, NextToken=first_page["NextToken"])
    assert sorted(partition["Values"] for partition in first_page["Partitions"] + second_page["Partitions"]) == ROWS
