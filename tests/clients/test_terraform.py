"""Terraform's AWS provider, run by OpenTofu."""

import shutil
from pathlib import Path

import pytest

from checks import refused
from installed import CONDA
from manual import exported, snippets
from programs import DEFAULT_ACCOUNT, DEFAULT_REGION, run


@pytest.fixture
def tofu(tmp_path):
    """tofu(command, *flags) runs in `tmp_path` and must succeed. It finds no provider but the installed one."""
    settings = tmp_path / "tofurc"
    settings.write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{CONDA}/plugins" }}\n}}\n')
    env = {"TF_CLI_CONFIG_FILE": str(settings), "CHECKPOINT_DISABLE": "1"}

    def tofu(command, *flags):
        result = run(CONDA / "bin/tofu", f"-chdir={tmp_path}", command, "-no-color", "-input=false", *flags, env=env)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return tofu


def stored(glue):
    """What the catalog holds of each resource."""
    database = {"DatabaseName": "sales"}
    partition = glue.get_partition(**database, TableName="orders", PartitionValues=["north", "2024"])["Partition"]
    return {
        "tags": glue.get_tags(ResourceArn=f"arn:aws:glue:{DEFAULT_REGION}:{DEFAULT_ACCOUNT}:database/sales")["Tags"],
        "table": glue.get_table(**database, Name="orders")["Table"]["Description"],
        "partition": partition["StorageDescriptor"]["Location"],
        "function": glue.get_user_defined_function(**database, FunctionName="twice")["UserDefinedFunction"][
            "ClassName"
        ],
        "crawler": glue.get_crawler(Name="orders")["Crawler"]["Description"],
        "indexes": [
            (index["IndexName"], index["IndexStatus"])
            for table in ("orders", "returns")
            for index in glue.get_partition_indexes(**database, TableName=table)["PartitionIndexDescriptorList"]
        ],
    }


def expected(revision, tags):
    return {
        "tags": tags,
        "table": revision,
        "partition": f"s3://bucket/orders/{revision}",
        "function": f"example.{revision}.Twice",
        "crawler": revision,
        "indexes": [("by_yr", "ACTIVE"), ("by_dt", "ACTIVE")],
    }


def test_apply_update_destroy(tofu, server, glue, tmp_path, monkeypatch):
    provider, database, export = snippets("Terraform and OpenTofu", server)
    (tmp_path / "provider.tf").write_text(provider)
    (tmp_path / "database.tf").write_text(database)
    shutil.copy(Path(__file__).with_name("catalog.tf"), tmp_path)
    tofu("init")

    assert "7 added, 0 changed, 0 destroyed" in tofu("apply", "-auto-approve", "-var=revision=one")
    assert stored(glue) == expected("one", {"team": "billing"})
    assert "No changes." in tofu("plan", "-detailed-exitcode", "-var=revision=one")

    # From here on the environment alone points the provider at the server.
    (tmp_path / "provider.tf").write_text('provider "aws" {}\n')
    for name, value in exported(export).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "database.tf").write_text(database.replace('team = "billing"', 'stage = "test"'))
    assert "0 added, 5 changed, 0 destroyed" in tofu("apply", "-auto-approve", "-var=revision=two")
    assert stored(glue) == expected("two", {"stage": "test"})
    assert "No changes." in tofu("plan", "-detailed-exitcode", "-var=revision=two")

    assert "7 destroyed" in tofu("destroy", "-auto-approve", "-var=revision=two")
    with refused("EntityNotFoundException"):
        glue.get_database(Name="sales")
