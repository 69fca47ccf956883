"""Glue's calls on catalogs and on table optimizers."""

import pytest

from checks import refused

ROLE = {"roleArn": "arn:aws:iam::123456789012:role/r", "enabled": True}


@pytest.fixture
def names(account, create):
    create()
    return {"CatalogId": account, "DatabaseName": "db", "TableName": "t", "Type": "compaction"}


def test_only_the_root_catalog(glue, account):
    root = glue.get_catalog(CatalogId=account)["Catalog"]
    assert root["CatalogId"] == account
    assert (glue.get_catalogs()["CatalogList"], glue.get_catalogs(IncludeRoot=True)["CatalogList"]) == ([], [root])
    for call in (glue.get_catalog, glue.delete_catalog):
        with refused("EntityNotFoundException", "Catalog not found."):
            call(CatalogId="other")
    with refused("InvalidInputException", "Create glue native catalog is not supported."):
        glue.create_catalog(Name="mine", CatalogInput={})
    with refused("InvalidInputException") as refusal:
        glue.create_catalog(Name="Mine", CatalogInput={})
    assert refusal.message.startswith("Only lowercase letters")


def test_an_optimizer_is_stored_and_never_runs(glue, names):
    glue.create_table_optimizer(**names, TableOptimizerConfiguration=ROLE)
    with refused("AlreadyExistsException"):
        glue.create_table_optimizer(**names, TableOptimizerConfiguration=ROLE)
    glue.update_table_optimizer(**names, TableOptimizerConfiguration=ROLE | {"enabled": False})
    optimizer = glue.get_table_optimizer(**names)["TableOptimizer"]
    binpack = {"compactionConfiguration": {"icebergConfiguration": {"strategy": "binpack"}}}
    assert optimizer["configuration"] == ROLE | binpack | {"enabled": False}
    entries = [{"databaseName": "db", "tableName": "t", "type": type_} for type_ in ("compaction", "retention")]
    batch = glue.batch_get_table_optimizer(Entries=entries)
    assert [each["tableOptimizer"] for each in batch["TableOptimizers"]] == [optimizer]
    assert [(each["type"], each["error"]["ErrorCode"]) for each in batch["Failures"]] == [
        ("retention", "EntityNotFoundException")
    ]
    assert glue.list_table_optimizer_runs(**names)["TableOptimizerRuns"] == []
    glue.delete_table_optimizer(**names)
    with refused("EntityNotFoundException") as refusal:
        glue.delete_table_optimizer(**names)
    assert refusal.message.startswith(
        "An optimizer of type compaction does not exist on table t (Service: glue; Status Code: 404;"
    )


@pytest.mark.parametrize(
    ("table", "hours", "start"),
    [
        ("none", 3, "Entity Not Found (Service: Amazon"),
        ("hive", 3, "Glue table metadata filepath is null"),
        ("t", 2, "runRate"),
    ],
)
def test_refusals(glue, names, table, hours, start):
    glue.create_table(DatabaseName="db", TableInput={"Name": "hive"})
    rate = {"retentionConfiguration": {"icebergConfiguration": {"runRateInHours": hours}}}
    with refused("EntityNotFoundException" if table == "none" else "InvalidInputException") as refusal:
        glue.create_table_optimizer(
            **names | {"TableName": table, "Type": "retention"}, TableOptimizerConfiguration=ROLE | rate
        )
    assert refusal.message.startswith(start)


@pytest.mark.usefixtures("python_package")
def test_export_and_import_keep_them(glue, catalog, names, tmp_path):
    each = [names | {"Type": type_} for type_ in ("compaction", "retention", "orphan_file_deletion")]
    for request in each:
        glue.create_table_optimizer(**request, TableOptimizerConfiguration=ROLE)
    before = [glue.get_table_optimizer(**request)["TableOptimizer"] for request in each]
    catalog.export(tmp_path / "catalog.jsonl")
    catalog.reset()
    catalog.import_files(tmp_path / "catalog.jsonl")
    assert [glue.get_table_optimizer(**request)["TableOptimizer"] for request in each] == before
