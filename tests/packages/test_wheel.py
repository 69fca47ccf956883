"""Each way to install with pip, into a new environment. The git URL installs the last commit."""

import json
import sys

import pytest

import programs
from installing import FILTER_OF_48, assert_self_contained, built, step
from programs import ROOT, run

USERS_TESTS = f"""
import boto3
from gluepot import Gluepot

def test_the_fixture_is_registered(glue):
    boto3.client("glue").create_database(DatabaseInput={{"Name": "sales"}})
    assert [database["Name"] for database in glue.get_databases()["DatabaseList"]] == ["sales"]

def test_the_sample_query():
    with Gluepot(sample=True) as server:
        glue = server.catalog().client()
        page = glue.get_partitions(DatabaseName="analytics", TableName="orders", Expression="{FILTER_OF_48}")
    assert len(page["Partitions"]) == 48
"""


@pytest.fixture(scope="module", params=["wheel with the oldest boto3", "folder", "git URL"])
def venv(request, tmp_path_factory):
    requirements = {
        "wheel with the oldest boto3": [built("*-py3-none-linux_*.whl"), "boto3==1.28.0", "botocore==1.31.0"],
        "folder": [ROOT],
        "git URL": [f"git+{ROOT.as_uri()}"],
    }[request.param]
    folder = tmp_path_factory.mktemp("venv")
    step(sys.executable, "-m", "venv", folder)
    step(folder / "bin/pip", "install", "--no-compile", "--disable-pip-version-check", "pytest", *requirements)
    return folder


def test_the_package_has_all_that_the_programs_need(venv):
    [package] = venv.glob("lib/*/site-packages/gluepot")
    assert_self_contained(package)
    assert "rocksdb" in (package / "share/doc/gluepot/THIRD-PARTY-NOTICES").read_text()


def test_a_users_tests_pass(venv, tmp_path):
    (tmp_path / "test_theirs.py").write_text(USERS_TESTS)
    done = run(venv / "bin/pytest", tmp_path)
    assert "2 passed" in done.stdout, done.stdout + done.stderr


def test_both_commands_are_installed(venv, start_server, monkeypatch):
    monkeypatch.setattr(programs, "BIN_DIR", venv / "bin")
    listing = start_server("--sample").cli("partitions", "analytics.orders", "--where", FILTER_OF_48, "--format=json")
    assert len(json.loads(listing.stdout)["Partitions"]) == 48
