"""Resource links. The table db.t is reached as link.t through a database link, and as home.l through a table link."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import refused, wait_until
from column_statistics import entry
from gluepot import GluepotError
from lakes import create_crawler, json_of, last_crawl, write_parquet
from resource_links import link_database, link_table
from shapes import TABLE, add_partitions, columns, create_table, index_states, listed

INVALID = "InvalidInputException"
NOT_FOUND = "EntityNotFoundException"
BY_DATABASE_LINK = {"DatabaseName": "link", "TableName": "t"}
BY_TABLE_LINK = {"DatabaseName": "home", "TableName": "l"}
either_link = pytest.mark.parametrize("linked", [BY_DATABASE_LINK, BY_TABLE_LINK], ids=["database", "table"])


def table_at(glue, name):
    database, table = name.split(".")
    return glue.get_table(DatabaseName=database, Name=table)["Table"]


def values_at(glue, table):
    return [partition["Values"] for partition in glue.get_partitions(**table)["Partitions"]]


@pytest.fixture(params=["us-east-1", "eu-west-1"])
def target(request, glue, server, account):
    """A client in the region of db.t. The links are in that of `glue`."""
    there = server.client(account=account, region=request.param)
    there.create_database(DatabaseInput={"Name": "db", "Description": "Sales", "LocationUri": "s3://sales/"})
    create_table(there, "k:string", StorageDescriptor={"Columns": columns("id:int")})
    add_partitions(there, [["1"]])
    link_database(glue, "link", "DB", CatalogId=account, Region=request.param)
    glue.create_database(DatabaseInput={"Name": "home"})
    link_table(glue, "home.l", "db.T", CatalogId=account, Region=request.param)
    return there


def test_a_database_link_shows_and_updates_its_target(glue, target):
    link = glue.get_database(Name="link")["Database"]
    assert (link["Name"], link["LocationUri"], link["TargetDatabase"]["DatabaseName"]) == ("link", "s3://sales/", "DB")
    assert glue.get_databases()["DatabaseList"][-1] == link
    glue.update_database(Name="link", DatabaseInput={"Name": "link", "Description": "New"})
    assert target.get_database(Name="db")["Database"]["Description"] == "New"
    again = {"Name": "link", "Parameters": {"a": "b"}, "TargetDatabase": link["TargetDatabase"]}
    glue.update_database(Name="link", DatabaseInput=again)
    updated = target.get_database(Name="db")["Database"]
    assert (updated["Name"], updated["Parameters"], "TargetDatabase" in updated) == ("db", {"a": "b"}, False)


def test_altering_a_database_link_adds_to_its_targets_properties(target, catalog):
    before = target.get_database(Name="db")["Database"]
    catalog.sql("ALTER DATABASE link SET DBPROPERTIES ('a' = '1'); ALTER DATABASE link SET DBPROPERTIES ('b' = '2')")
    assert target.get_database(Name="db")["Database"] == before | {"Parameters": {"a": "1", "b": "2"}}


def test_statements_on_a_table_link_change_its_target_and_need_it(glue, catalog):
    descriptor = {"Location": "s3://b/t", "Columns": [{"Name": "id", "Type": "int"}]}
    create_table(glue, "k:string", Parameters={"a": "1"}, StorageDescriptor=descriptor)
    link_table(glue, "db.alias", "db.t")
    catalog.sql("ALTER TABLE db.alias SET TBLPROPERTIES ('b' = '2'); ALTER TABLE db.alias ADD COLUMNS (added int)")
    table = glue.get_table(DatabaseName="db", Name="t")["Table"]
    assert table["Parameters"].items() >= {"a": "1", "b": "2"}.items()
    assert [column["Name"] for column in table["StorageDescriptor"]["Columns"]] == ["id", "added"]
    assert (table["Name"], "TargetTable" in table) == ("t", False)

    glue.delete_table(DatabaseName="db", Name="t")
    with pytest.raises(GluepotError, match="EntityNotFound"):
        catalog.sql("MSCK REPAIR TABLE db.alias")
    catalog.sql("DROP TABLE db.alias")


def test_updating_a_link_with_its_own_definition_leaves_the_target_whole(glue, catalog, python_package, tmp_path):
    create_table(glue, "k:string", Owner="etl")
    glue.update_database(Name="db", DatabaseInput={"Name": "db", "Description": "Sales", "LocationUri": "s3://sales/"})
    database = {"Name": "link", "TargetDatabase": {"DatabaseName": "db"}}
    table = {"Name": "l", "TargetTable": {"DatabaseName": "db", "Name": "t"}}
    glue.create_database(DatabaseInput=database)
    glue.create_table(DatabaseName="db", TableInput=table)
    before = glue.get_database(Name="db")["Database"]

    def update_both():
        glue.update_database(Name="link", DatabaseInput=database)
        glue.update_table(DatabaseName="db", TableInput=table)
        assert glue.get_database(Name="db")["Database"] == before
        target = table_at(glue, "db.t")
        assert (target["Owner"], target["PartitionKeys"]) == ("etl", [{"Name": "k", "Type": "string"}])

    update_both()
    (tmp_path / "own.json").write_text('{"Table": {"DatabaseName": "link", "Name": "own"}}')
    catalog.import_files(tmp_path / "own.json")
    update_both()
    assert glue.get_database(Name="link")["Database"]["TargetDatabase"]["DatabaseName"] == "db"


def test_a_database_link_has_no_description_or_location(glue):
    link = {"Name": "link", "TargetDatabase": {"CatalogId": "111122223333", "DatabaseName": "db"}}
    with refused(INVALID, "Description and resource link cannot exist together in a database!"):
        glue.create_database(DatabaseInput=link | {"Description": "Sales"})
    with refused(INVALID, "Resource path and resource link cannot exist together in a database!"):
        glue.create_database(DatabaseInput=link | {"LocationUri": "s3://sales/"})
    glue.create_database(DatabaseInput=link | {"Description": ""})
    stored = glue.get_database(Name="link")["Database"]
    assert (stored["TargetDatabase"], "Description" in stored) == (link["TargetDatabase"], False)


def test_tables_and_functions_are_in_the_target_database(glue, target):
    for name in "uv":
        glue.create_table(DatabaseName="link", TableInput={"Name": name})
    glue.create_user_defined_function(DatabaseName="link", FunctionInput={"FunctionName": "f"})
    glue.update_user_defined_function(DatabaseName="link", FunctionName="f", FunctionInput={"FunctionName": "g"})
    for method, member, options, count in (
        ("get_tables", "TableList", {}, 3),
        ("get_user_defined_functions", "UserDefinedFunctions", {"Pattern": "g"}, 1),
    ):
        items = getattr(glue, method)(DatabaseName="link", **options)[member]
        assert items == getattr(target, method)(DatabaseName="db", **options)[member]
        assert [item["DatabaseName"] for item in items] == ["db"] * count
    assert table_at(glue, "link.u") == table_at(target, "db.u")
    function = glue.get_user_defined_function(DatabaseName="link", FunctionName="g")["UserDefinedFunction"]
    assert function["DatabaseName"] == "db"
    glue.delete_user_defined_function(DatabaseName="link", FunctionName="g")
    glue.delete_table(DatabaseName="link", Name="u")
    assert glue.batch_delete_table(DatabaseName="link", TablesToDelete=["v"])["Errors"] == []
    assert [table["Name"] for table in target.get_tables(DatabaseName="db")["TableList"]] == ["t"]
    assert target.get_user_defined_functions(Pattern=".*")["UserDefinedFunctions"] == []


def test_a_table_link_shows_its_target_except_in_a_search(glue, target):
    link_table(glue, "home.m", "nowhere.t")
    link = table_at(glue, "home.l")
    assert (link["DatabaseName"], link["Name"], link["TargetTable"]["Name"]) == ("home", "l", "T")
    assert (link["PartitionKeys"], link["StorageDescriptor"]["Columns"]) == (columns("k:string"), columns("id:int"))
    assert glue.get_tables(DatabaseName="home")["TableList"] == [link, table_at(glue, "home.m")]
    assert glue.get_table_version(**BY_TABLE_LINK)["TableVersion"]["Table"] == link
    (found,) = glue.search_tables(Filters=[{"Key": "Name", "Value": "l"}])["TableList"]
    assert "StorageDescriptor" not in found


@either_link
def test_an_update_makes_a_version_of_the_target(glue, target, linked):
    shown = table_at(glue, ".".join(linked.values()))
    changed = {member: shown[member] for member in shown.keys() & {"Name", "TargetTable"}} | {"Owner": "etl"}
    glue.update_table(DatabaseName=linked["DatabaseName"], TableInput=changed, VersionId=shown["VersionId"])
    table = table_at(target, "db.t")
    assert (table["DatabaseName"], table["Name"], table["Owner"], "TargetTable" in table) == ("db", "t", "etl", False)
    versions = glue.get_table_versions(**linked)["TableVersions"]
    assert [(each["VersionId"], each["Table"]["Name"]) for each in versions] == [(v, shown["Name"]) for v in "10"]


@either_link
def test_partitions_indexes_and_statistics_are_the_targets(glue, target, linked):
    glue.create_partition(**linked, PartitionInput={"Values": ["2"]})
    glue.update_partition(**linked, PartitionValueList=["2"], PartitionInput={"Values": ["3"]})
    glue.delete_partition(**linked, PartitionValues=["1"])
    assert values_at(glue, linked) == listed(target) == [["3"]]
    partition = target.get_partition(**TABLE, PartitionValues=["3"])["Partition"]
    assert (partition["DatabaseName"], partition["TableName"]) == ("db", "t")
    assert glue.get_partition(**linked, PartitionValues=["3"])["Partition"] == partition
    assert glue.batch_get_partition(**linked, PartitionsToGet=[{"Values": ["3"]}])["Partitions"] == [partition]
    glue.create_partition_index(**linked, PartitionIndex={"IndexName": "i", "Keys": ["k"]})
    assert index_states(target) == ["ACTIVE"]
    assert len(glue.get_partition_indexes(**linked)["PartitionIndexDescriptorList"]) == 1
    glue.delete_partition_index(**linked, IndexName="i")
    assert index_states(target) == []
    glue.update_column_statistics_for_table(**linked, ColumnStatisticsList=[entry("id")])
    for client, table in ((glue, linked), (target, TABLE)):
        assert client.get_column_statistics_for_table(**table, ColumnNames=["id"])["Errors"] == []


def test_a_backfill_through_a_link_goes_on_in_the_background(glue, target):
    add_partitions(target, ([f"p{number}"] for number in range(10_000)))
    glue.create_partition_index(**BY_TABLE_LINK, PartitionIndex={"IndexName": "i", "Keys": ["k"]})
    wait_until(lambda: index_states(target) == ["ACTIVE"])


def test_of_racing_creates_by_any_name_one_wins(glue, target):
    def create(way):
        client, table = way
        return len(inputs) - len(client.batch_create_partition(**table, PartitionInputList=inputs)["Errors"])

    with ThreadPoolExecutor(3) as pool:
        for round_number in range(20):
            inputs = [{"Values": [f"{round_number}-{number}"]} for number in range(100)]
            assert sum(pool.map(create, [(glue, BY_DATABASE_LINK), (glue, BY_TABLE_LINK), (target, TABLE)])) == 100


def test_deleting_a_link_spares_its_target(glue, target):
    target.update_table(DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": columns("k:string")})
    with refused(INVALID):
        glue.delete_table_version(**BY_TABLE_LINK, VersionId="0")
    glue.delete_table(DatabaseName="home", Name="l")
    glue.delete_database(Name="link")
    assert glue.get_tables(DatabaseName="home")["TableList"] == []
    assert (listed(target), len(target.get_table_versions(**TABLE)["TableVersions"])) == ([["1"]], 2)


@either_link
def test_a_dangling_link_is_not_found_until_its_target_is_back(glue, target, linked):
    target.delete_database(Name="db")
    assert "LocationUri" not in glue.get_database(Name="link")["Database"]
    assert "StorageDescriptor" not in table_at(glue, "home.l")
    with refused(NOT_FOUND) as refusal:
        glue.create_partition(**linked, PartitionInput={"Values": ["2"]})
    assert "is a resource link to db" in refusal.hint
    create_table(target, "k:string")
    add_partitions(target, [["3"]])
    assert values_at(glue, linked) == [["3"]]


def test_another_accounts_target_is_refused(glue):
    link_database(glue, "link", "db", CatalogId="111122223333")
    create_table(glue, "k:string")
    link_table(glue, "db.l", "db.t", CatalogId="111122223333")
    assert not table_at(glue, "db.l").get("PartitionKeys")
    for call in (
        lambda: glue.get_tables(DatabaseName="link"),
        lambda: glue.create_table(DatabaseName="link", TableInput={"Name": "u"}),
        lambda: glue.get_partitions(DatabaseName="db", TableName="l"),
    ):
        with refused("AccessDeniedException") as refusal:
            call()
        assert "111122223333" in refusal.message


def test_a_call_follows_one_link_at_most(glue):
    create_table(glue, "k:string")
    add_partitions(glue, [["1"]])
    for name, to in (("link", "db"), ("a", "b"), ("b", "a"), ("itself", "itself")):
        link_database(glue, name, to)
    for name, to in (("db.l", "db.t"), ("db.chain", "db.l"), ("db.loop", "db.loop"), ("db.far", "link.t")):
        link_table(glue, name, to)
    for name in ("a.t", "itself.t", "db.chain", "db.loop", "db.far", "link.l"):
        database, table = name.split(".")
        with refused(INVALID) as refusal:
            glue.create_partition(DatabaseName=database, TableName=table, PartitionInput={"Values": ["2"]})
        assert "leads to another" in refusal.message
    assert [
        table["Name"] for table in glue.get_tables(DatabaseName="db")["TableList"] if table.get("PartitionKeys")
    ] == [
        "l",
        "t",
    ]
    assert not table_at(glue, "link.l").get("PartitionKeys")
    assert values_at(glue, {"DatabaseName": "link", "TableName": "l"}) == []
    with refused(INVALID):
        link_table(glue, "link.new", "db.t")


def test_a_link_is_made_whole_and_never_by_an_update(glue):
    create_table(glue, "k:string")
    link_database(glue, "link", "db")
    link_table(glue, "db.l", "db.t")
    for database, table in (("db", "t"), ("link", "l")):
        with refused(INVALID):
            glue.update_database(
                Name=database, DatabaseInput={"Name": database, "TargetDatabase": {"DatabaseName": "x"}}
            )
        with refused(INVALID):
            glue.update_table(
                DatabaseName="db", TableInput={"Name": table, "TargetTable": {"DatabaseName": "db", "Name": "x"}}
            )
    with refused(INVALID):
        glue.create_database(DatabaseInput={"Name": "new", "TargetDatabase": {}})
    with refused(INVALID):
        glue.create_table(DatabaseName="db", TableInput={"Name": "new", "TargetTable": {"DatabaseName": "db"}})


def test_a_crawl_into_a_link_fails(glue, bucket):
    write_parquet(bucket / "t/a.parquet", {"a": [1]})
    create_table(glue, name="other")
    link_database(glue, "lake", "db")
    create_crawler(glue, f"s3://{bucket.name}/t")
    glue.start_crawler(Name="c")
    assert "lake is a resource link to db" in last_crawl(glue)["ErrorMessage"]


@pytest.mark.parametrize("name", ["link.t", "home.l"])
def test_the_tools_work_on_the_target(target, cli, bucket, name):
    write_parquet(bucket / "t/k=2/a.parquet", {"id": [1]})
    descriptor = {"Location": f"s3://{bucket.name}/t", "Columns": columns("id:bigint")}
    table = {"Name": "t", "PartitionKeys": columns("k:string"), "StorageDescriptor": descriptor}
    target.update_table(DatabaseName="db", TableInput=table)
    target.delete_partition(**TABLE, PartitionValues=["1"])
    json_of(cli, "repair", name)
    assert listed(target) == [["2"]]
    assert json_of(cli, "explain", name, "--where", "k = '2'")["Matched"] == 1
    assert "k=2/a.parquet" in cli("manifest", name).stdout


def test_links_within_an_account_move_with_it(glue, server, account, cli):
    create_table(glue, "k:string")
    link_database(glue, "link", "db", CatalogId=account)
    link_table(glue, "db.l", "db.t", CatalogId=account)
    link_table(glue, "db.foreign", "db.t", CatalogId="111122223333")
    other = f"9{account[1:]}"
    assert server.cli("import", "-", account=other, stdin=cli("export").stdout).returncode == 0
    moved = server.client(account=other)
    assert table_at(moved, "link.t")["CatalogId"] == other
    assert table_at(moved, "db.l")["PartitionKeys"] == columns("k:string")
    assert table_at(moved, "db.foreign")["TargetTable"]["CatalogId"] == "111122223333"


def test_links_that_glue_printed_move_with_their_account(glue, cli):
    create_table(glue, "k:string")
    ours = {"CatalogId": "111122223333", "DatabaseName": "db"}
    records = [
        {"Database": {"CatalogId": "111122223333", "Name": "link", "TargetDatabase": ours}},
        {"Table": ours | {"Name": "l", "TargetTable": ours | {"Name": "t"}}},
    ]
    assert cli("import", "-", stdin="\n".join(map(json.dumps, records))).returncode == 0
    assert table_at(glue, "link.t")["PartitionKeys"] == table_at(glue, "db.l")["PartitionKeys"] == columns("k:string")


def test_links_survive_an_export(glue, target, cli):
    exported = cli("export").stdout
    assert cli("reset", "--yes").returncode == 0
    assert cli("import", "-", stdin=exported).returncode == 0
    assert values_at(glue, BY_DATABASE_LINK) == values_at(glue, BY_TABLE_LINK) == [["1"]]


def test_what_an_import_puts_into_a_link_is_not_hidden(glue, cli):
    own = {"DatabaseName": "link", "Name": "t", "PartitionKeys": columns("k:string")}
    records = [
        {"Database": {"Name": "link", "Description": "Kept", "TargetDatabase": {"DatabaseName": "db"}}},
        {"Table": own | {"TargetTable": {"DatabaseName": "db", "Name": "t"}}},
        {"Partition": BY_DATABASE_LINK | {"Values": ["own"]}},
    ]
    create_table(glue, "k:string")
    assert cli("import", "-", stdin="\n".join(map(json.dumps, records))).returncode == 0
    assert values_at(glue, BY_DATABASE_LINK) == [["own"]]
