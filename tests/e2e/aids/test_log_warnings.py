"""The warnings of `explain`, in the request log."""

import dataclasses
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from checks import refused
from lakes import create_crawler
from principals import client_as
from raw_calls import Http
from shapes import TABLE, add_partitions, columns, create_table, listed


@pytest.fixture(autouse=True)
def _table(glue, catalog):
    catalog.call("SaveSnapshot", Name="empty")
    create_table(glue, "dt:string", "hour:string")
    add_partitions(glue, [["2026-07-10", "09"], ["2026-07-11", "10"]])
    catalog.call("ClearRequestLog")


def logged(catalog, member, default):
    calls = catalog.call("GetRequestLog")["Calls"]
    return [call.get(member, default) for call in calls if call["Operation"] == "GetPartitions"]


def test_a_call_has_the_warnings_that_explain_gives(glue, catalog):
    filters = ["dt LIKE '2026.*'", "hour = '9'", "hour < '9'", "dt IS NULL", "dt LIKE '2026%'", "hour = '11'", ""]
    explained = [catalog.call("ExplainPartitions", **TABLE, Expression=text).get("Warnings", []) for text in filters]
    for text in filters:
        listed(glue, text)
    assert logged(catalog, "Warnings", []) == explained
    assert [len(warnings) for warnings in explained] == [1, 1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("awkward", [False, True])
def test_only_a_listings_first_page_warns(glue, catalog, awkward):
    catalog.set_awkward(awkward)
    listed(glue, "hour < '9'", MaxResults=1)
    first, *later = zip(map(len, logged(catalog, "Warnings", [])), logged(catalog, "NextPage", False), strict=True)
    assert (first, set(later)) == ((1, False), {(0, True)})


def test_a_wildcard_that_matched_nothing_still_shows_when_the_table_is_gone(glue, catalog):
    assert listed(glue, "dt LIKE '2026.*'") == []
    glue.delete_table(DatabaseName="db", Name="t")
    ((warning,),) = logged(catalog, "Warnings", [])
    assert "Write % for any run of characters" in warning


def test_a_spelling_that_matched_nothing_still_shows_when_the_partitions_are_gone(glue, catalog):
    assert listed(glue, "hour = '9'") == []
    glue.batch_delete_partition(**TABLE, PartitionsToDelete=[{"Values": values} for values in listed(glue)])
    assert ["Write '09'" in warning for warning in catalog.warnings()] == [True]


def test_one_odd_value_is_found_wherever_it_lies(glue, catalog):
    days = [f"2026-08-{day:02}" for day in range(1, 21)]
    add_partitions(glue, [[day, str(hour)] for day in days for hour in range(10, 24)])
    add_partitions(glue, [["2026-8-21", "12"], [days[-1], "7"], [days[-1], "9"]])
    filters = {"dt >= '2026-08-01'": "'2026-8-21'", "hour = '07'": "Write '7'", "hour = '9'": None}
    for text, odd in filters.items():
        warnings = catalog.call("ExplainPartitions", **TABLE, Expression=text).get("Warnings", [])
        assert [odd in warning for warning in warnings] == ([True] if odd else [])
        listed(glue, text)
    assert [len(warnings) for warnings in logged(catalog, "Warnings", [])][:2] == [1, 1]


def drop_partitions_and_table(glue):
    for values in listed(glue):
        glue.delete_partition(**TABLE, PartitionValues=values)
    glue.delete_table(DatabaseName="db", Name="t")


def import_another_table(server, catalog):
    table = {"DatabaseName": "db", "Name": "t", "PartitionKeys": columns("other:int")}
    lines = json.dumps({"Database": {"Name": "db"}}) + "\n" + json.dumps({"Table": table})
    done = server.cli("--account", catalog.account, "import", "--replace", "-", stdin=lines)
    assert done.returncode == 0, done.stderr


DELETIONS = {
    "table": lambda glue, *_: glue.delete_table(DatabaseName="DB", Name="T"),
    "batch": lambda glue, *_: glue.batch_delete_table(DatabaseName="db", TablesToDelete=["absent", "t"]),
    "database": lambda glue, *_: glue.delete_database(Name="db"),
    "partitions": lambda glue, *_: glue.batch_delete_partition(
        **TABLE, PartitionsToDelete=[{"Values": values} for values in listed(glue)]
    ),
    "partitions and table": lambda glue, *_: drop_partitions_and_table(glue),
    "sql": lambda _, catalog, __: catalog.sql("ALTER TABLE db.t DROP PARTITION (hour = '09'), PARTITION (hour = '10')"),
    "new keys": lambda glue, *_: glue.update_table(
        DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": columns("dt:string", "hour:int")}
    ),
    "new values": lambda glue, *_: [
        glue.update_partition(**TABLE, PartitionValueList=old, PartitionInput={"Values": [old[0], "1"]})
        for old in listed(glue)
    ],
    "import": lambda _, catalog, server: import_another_table(server, catalog),
    "restore": lambda _, catalog, __: catalog.call("RestoreSnapshot", Name="empty"),
}


@pytest.mark.parametrize("deletion", DELETIONS)
def test_the_warning_of_a_filter_that_matched_outlasts_the_values(glue, catalog, server, deletion):
    (warning,) = catalog.call("ExplainPartitions", **TABLE, Expression="hour < '9'")["Warnings"]
    assert len(listed(glue, "hour < '9'")) == 2
    DELETIONS[deletion](glue, catalog, server)
    assert catalog.warnings() == [f"db.t where hour < '9': {warning}"]


@pytest.mark.parametrize("region", ["us-east-1", "eu-west-1"])
def test_the_warning_of_a_filter_through_a_link_outlasts_the_target(server, account, glue, catalog, region):
    other = server.client(account, region=region)
    other.create_database(DatabaseInput={"Name": "links"})
    target = {"DatabaseName": "db", "Name": "t", "Region": "us-east-1"}
    other.create_table(DatabaseName="links", TableInput={"Name": "link", "TargetTable": target})
    assert len(other.get_partitions(DatabaseName="links", TableName="link", Expression="hour < '9'")["Partitions"]) == 2
    glue.delete_table(DatabaseName="db", Name="t")
    assert [len(warnings) for warnings in logged(dataclasses.replace(catalog, region=region), "Warnings", [])] == [1]


def test_a_guests_log_names_the_catalog_and_has_the_warning(server, account, glue, catalog):
    guest = dataclasses.replace(catalog, account=f"9{account[1:]}")
    allow = {"Effect": "Allow", "Principal": {"AWS": guest.account}, "Action": "glue:*"}
    statement = allow | {"Resource": f"arn:aws:glue:us-east-1:{account}:*"}
    glue.put_resource_policy(PolicyInJson=json.dumps({"Version": "2012-10-17", "Statement": [statement]}))
    listed(server.client(guest.account), "hour < '9'", CatalogId=account)
    assert [(call.catalog_id, len(call.warnings)) for call in guest.calls()] == [(account, 1)]
    assert logged(catalog, "CatalogId", None) == [None]


def test_a_call_for_a_catalog_that_is_not_found_names_it(glue, catalog):
    with refused("EntityNotFoundException"):
        listed(glue, CatalogId="999999999998")
    assert logged(catalog, "CatalogId", None) == ["999999999998"]


def test_deleting_the_one_odd_partition_of_many_keeps_its_warning(glue, catalog):
    add_partitions(glue, [["2026-07-12", f"{hour}"] for hour in range(1000, 3100)] + [["2026-7-13", "10"]])
    assert len(listed(glue, "dt >= '2026-07-12'")) == 2101
    glue.delete_partition(**TABLE, PartitionValues=["2026-7-13", "10"])
    assert ["'2026-7-13'" in warning for warning in catalog.warnings()] == [True]


@pytest.mark.parametrize("text", ["hour < '9'", "hour = '9'"])
def test_a_key_that_may_not_read_the_table_is_told_only_that_there_is_a_warning(server, glue, catalog, text):
    listed(glue, text)
    glue.delete_table(DatabaseName="db", Name="t")
    assert [len(warnings) for warnings in logged(catalog, "Warnings", [])] == [1]
    reader = Http(server, catalog.role("reader"))
    with reader.connection:
        calls = reader.ask("GetRequestLog", {}).body["Calls"]
    ((warning,),) = [call["Warnings"] for call in calls if call["Operation"] == "GetPartitions"]
    assert warning.startswith("The filter has a warning that this key may not see.")


def test_the_root_is_warned_about_a_table_that_lake_formation_hides_from_it(server, glue, catalog):
    admin = catalog.role("admin")
    settings = {"DataLakeAdmins": [{"DataLakePrincipalIdentifier": admin}], "CreateTableDefaultPermissions": []}
    catalog.client(service="lakeformation").put_data_lake_settings(DataLakeSettings=settings)
    governing = client_as(server, admin)
    governing.update_database(Name="db", DatabaseInput={"Name": "db", "CreateTableDefaultPermissions": []})
    create_table(governing, "hour:string", name="governed")
    add_partitions(governing, [["1"], ["10"]], table="governed")
    with refused("AccessDeniedException"):
        listed(glue, table="governed")
    listed(governing, "hour < '9'", table="governed")
    assert ["also matches '10'" in warning for warning in catalog.warnings()] == [True]


def test_a_reading_beside_deletions_lacks_no_warning(glue, catalog):
    def filter_and_drop(name):
        create_table(glue, "hour:string", name=name)
        add_partitions(glue, [["1"], ["10"]], table=name)
        listed(glue, "hour < '9'", table=name)
        glue.delete_table(DatabaseName="db", Name=name)

    with ThreadPoolExecutor(4) as pool:
        jobs = [pool.submit(filter_and_drop, f"t{number}") for number in range(60)]
        while not jobs[-1].done():
            assert all(logged(catalog, "Warnings", []))
    assert [job.result() for job in jobs] == [None] * len(catalog.warnings())


def test_a_warning_outlasts_a_crawl_that_was_running(glue, catalog, cli, bucket):
    for hour in ("1", "10"):
        (bucket / f"c/hour={hour}").mkdir(parents=True)
        (bucket / f"c/hour={hour}/a.json").write_text('{"id": 1}')
    create_crawler(glue, f"s3://{bucket.name}/c", SchemaChangePolicy={"DeleteBehavior": "DELETE_FROM_DATABASE"})
    assert cli("crawl", "c").returncode == 0
    shutil.rmtree(bucket / "c/hour=10")
    catalog.add_fault("HOLD_CRAWL")
    glue.start_crawler(Name="c")
    assert len(glue.get_partitions(DatabaseName="lake", TableName="c", Expression="hour < '9'")["Partitions"]) == 2
    catalog.clear_faults()
    assert cli("crawl", "c").returncode == 0
    assert len(glue.get_partitions(DatabaseName="lake", TableName="c")["Partitions"]) == 1
    assert [len(warnings) for warnings in logged(catalog, "Warnings", [])] == [1, 0]


def test_a_new_table_of_the_same_name_changes_no_earlier_warning(glue, catalog):
    listed(glue, "hour < '9'")
    listed(glue, "hour = '09'")
    glue.delete_database(Name="db")
    create_table(glue, "dt:string", "hour:string")
    add_partitions(glue, [["2026-07-10", "9"]])
    listed(glue, "hour = '09'")
    assert [len(warnings) for warnings in logged(catalog, "Warnings", [])] == [1, 0, 1]
