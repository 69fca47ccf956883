"""The archive and `cmake --install`, which lay out the same files."""

import json
import re

import pytest

import programs
from installing import FILTER_OF_48, assert_self_contained, built, step
from programs import ROOT, run


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my tools")
    step("tar", "--extract", "--strip-components=1", "--file", built("*.tar.gz"), "--directory", folder)
    return folder


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    step("cmake", "--install", ROOT / "build/release", "--prefix", folder)
    return folder


@pytest.fixture(params=["unpacked", "installed"])
def prefix(request):
    return request.getfixturevalue(request.param)


def test_the_programs_need_none_of_our_libraries(prefix):
    assert_self_contained(prefix)


def test_the_programs_answer_the_sample_query(prefix, start_server, monkeypatch):
    monkeypatch.setattr(programs, "BIN_DIR", prefix / "bin")
    server = start_server("--sample")
    page = server.client().get_partitions(DatabaseName="analytics", TableName="orders", Expression=FILTER_OF_48)
    assert len(page["Partitions"]) == 48
    listing = server.cli("partitions", "analytics.orders", "--format=json")
    assert len(json.loads(listing.stdout)["Partitions"]) == 1488


def test_notices_cover_static_bundled_and_header_only_libraries(unpacked):
    notices = (unpacked / "share/doc/gluepot/THIRD-PARTY-NOTICES").read_text()
    headings = set(re.findall(r"^======== (\S+).* ========$", notices, flags=re.MULTILINE))
    assert headings >= {"grpc", "protobuf", "abseil", "rocksdb", "libzstd", "simdjson", "fmtlib", "cli11", "boost1.81"}
    assert "/usr/share/common-licenses/Apache-2.0" in headings
    assert "No notice found" not in notices


def test_an_outside_project_calls_the_server_through_the_library(unpacked, start_server, tmp_path):
    step(
        "cmake", "-S", ROOT / "tests/packages/outside_project", "-B", tmp_path, "-GNinja", f"-Dgluepot_ROOT={unpacked}"
    )
    step("cmake", "--build", tmp_path)
    endpoint = start_server("--sample").endpoint
    assert run(tmp_path / "count_orders", endpoint, FILTER_OF_48).stdout == "48\n"
    assert run(tmp_path / "count_orders", endpoint, "dt = ").stderr == "InvalidInputException\n"
