"""Awkward mode: legal for a correct client, and fatal to a careless one."""

import itertools

import pytest

from checks import refused, wait_until
from descriptors import pool_of
from gluepot import Gluepot
from lakes import create_crawler, last_crawl
from registries import LATEST, SCHEMA, create_schema, record
from shapes import TABLE, add_partitions, create_table, index_states, listed

VALUES = [[f"{number:02}"] for number in range(40)]
LISTINGS = {
    "GetDatabases": {},
    "GetTables": {"DatabaseName": "db"},
    "SearchTables": {},
    "GetTableVersions": TABLE,
    "GetPartitions": TABLE,
    "GetPartitionIndexes": TABLE,
    "GetUserDefinedFunctions": {"Pattern": ".*"},
    "ListRegistries": {},
    "ListSchemas": {},
    "ListSchemaVersions": SCHEMA,
    "QuerySchemaVersionMetadata": SCHEMA | LATEST,
    "GetResourcePolicies": {},
    "GetCrawlers": {},
    "ListCrawlers": {},
    "GetCrawlerMetrics": {},
    "ListCrawls": {"CrawlerName": "c"},
    "GetClassifiers": {},
    "GetConnections": {},
    "ListConnectionTypes": {},
}
ONE_PAGE = {"GetCatalogs", "ListTableOptimizerRuns"}
ALWAYS_REFUSED = {"ListEntities", "DescribeEntity", "GetEntityRecords"}


@pytest.fixture(autouse=True)
def _table(glue):
    create_table(glue, "k:string", indexes={"by_k": ["k"]})
    add_partitions(glue, VALUES)


def pages_of(glue, operation, **request):
    method = next(name for name, mapped in glue.meta.method_to_api_mapping.items() if mapped == operation)
    pages = []
    while len(pages) < 200:
        reply = getattr(glue, method)(**request)
        if "MetadataInfoMap" in reply:
            reply["MetadataInfoMap"] = list(reply["MetadataInfoMap"].items())
        pages.append(next(member for member in reply.values() if isinstance(member, list)))
        if "NextToken" not in reply:
            return pages
        request["NextToken"] = reply["NextToken"]
    pytest.fail(f"{operation} does not end")


def items_of(pages):
    return list(itertools.chain.from_iterable(pages))


def test_every_listing_gives_each_item_once(server, glue, catalog):
    methods = pool_of(server).FindServiceByName("gluepot.v1.Glue").methods
    paged = {method.name for method in methods if "next_token" in method.input_type.fields_by_name}
    assert LISTINGS.keys() == paged - ALWAYS_REFUSED - ONE_PAGE
    create_schema(glue, record())
    create_crawler(glue, "s3://absent/t")
    for _ in range(2):
        glue.start_crawler(Name="c")
        last_crawl(glue)
    for name in "abcdefg":
        glue.put_schema_version_metadata(
            **SCHEMA, **LATEST, MetadataKeyValue={"MetadataKey": name, "MetadataValue": "v"}
        )
        glue.create_database(DatabaseInput={"Name": name})
        glue.create_classifier(JsonClassifier={"Name": name, "JsonPath": "$"})
        glue.create_table(DatabaseName="db", TableInput={"Name": name})
        glue.create_user_defined_function(DatabaseName="db", FunctionInput={"FunctionName": name})
        glue.update_table(
            DatabaseName="db", TableInput={"Name": "t", "PartitionKeys": [{"Name": "k", "Type": "string"}]}
        )
    plain = {operation: items_of(pages_of(glue, operation, **request)) for operation, request in LISTINGS.items()}
    for seed, (operation, request) in itertools.product(range(4), LISTINGS.items()):
        catalog.set_awkward(seed=seed)
        pages = pages_of(glue, operation, **request)
        assert pages[0] == []
        assert sorted(items_of(pages), key=repr) == sorted(plain[operation], key=repr), (operation, seed)
    assert items_of(pages_of(glue, "GetTableVersions", **TABLE)) == plain["GetTableVersions"]
    by_name = items_of(pages_of(glue, "SearchTables", SortCriteria=[{"FieldName": "Name", "Sort": "DESC"}]))
    assert [table["Name"] for table in by_name] == list("tgfedcba")


def test_a_one_page_reader_is_caught(glue, catalog):
    assert len(glue.get_partitions(**TABLE)["Partitions"]) == len(VALUES)
    catalog.set_awkward()
    assert glue.get_partitions(**TABLE)["Partitions"] == []
    assert listed(glue) == VALUES


def test_pages_are_short_shuffled_and_follow_the_seed(glue, catalog):
    def pages(seed, **options):
        catalog.set_awkward(seed=seed)
        return [[item["Values"] for item in page] for page in pages_of(glue, "GetPartitions", **TABLE, **options)]

    assert pages(1) == pages(1) != pages(2)
    assert items_of(pages(1)) != VALUES
    assert max(map(len, pages(1))) < len(VALUES)
    assert max(map(len, pages(1, MaxResults=3))) == 3
    assert items_of(pages(1, MaxResults=1)) == VALUES
    assert {pages(seed)[-1] == [] for seed in range(8)} == {True, False}


def test_a_listing_survives_the_switch(glue, catalog):
    plain = glue.get_partitions(**TABLE, MaxResults=10)["NextToken"]
    catalog.set_awkward()
    awkward = glue.get_partitions(**TABLE)["NextToken"]
    assert len(items_of(pages_of(glue, "GetPartitions", **TABLE, NextToken=plain))) == 30
    catalog.set_awkward(False)
    assert len(items_of(pages_of(glue, "GetPartitions", **TABLE, NextToken=awkward))) == 40
    for token in ("~", awkward[:-2]):
        with refused("InvalidInputException"):
            glue.get_partitions(**TABLE, NextToken=token)
    with refused("InvalidInputException"):
        glue.get_tables(DatabaseName="db", NextToken=awkward)


def test_an_empty_page_hides_no_error(glue, catalog):
    catalog.set_awkward()
    with refused("InvalidInputException", "Invalid partition expression!"):
        glue.get_partitions(**TABLE, Expression="nope = 1")
    with refused("EntityNotFoundException"):
        glue.get_tables(DatabaseName="nope")


def test_unprocessed_keys_come_to_an_end(glue, catalog):
    catalog.set_awkward()
    wanted, got, rounds = [{"Values": values} for values in [*VALUES, *VALUES, ["missing"]]], [], 0
    while wanted and rounds < 10:
        reply = glue.batch_get_partition(**TABLE, PartitionsToGet=wanted)
        got += [partition["Values"] for partition in reply["Partitions"]]
        wanted, rounds = reply["UnprocessedKeys"], rounds + 1
    assert (sorted(got), wanted) == (VALUES, [])
    assert rounds > 1


def test_the_command_line_keeps_working(cli, glue, catalog):
    commands = [["databases"], ["tables", "db"], ["describe", "db.t"], ["partitions", "db.t"], ["indexes", "db.t"]]

    def words():
        return [sorted(cli(*command).stdout.split()) for command in commands]

    before = words()
    assert all(before)
    assert cli("awkward", "on", "--seed=5").returncode == 0
    assert "Awkward mode is on, with seed 5." in cli("fault", "list").stdout
    assert words() == before
    assert cli("indexes", "drop", "db.t", "by_k").returncode == 0
    assert cli("indexes", "create", "db.t", "again", "k").stdout == "Index again is ACTIVE.\n"
    assert cli("awkward", "maybe").returncode == 2
    assert cli("awkward", "off").returncode == 0
    assert "AwkwardSeed" not in catalog.call("ListFaults")


def test_an_index_stays_creating_for_a_while(glue, catalog):
    glue.delete_partition_index(**TABLE, IndexName="by_k")
    catalog.set_awkward()
    glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": "again", "Keys": ["k"]})
    assert index_states(glue) == ["CREATING"]
    wait_until(lambda: index_states(glue) == ["ACTIVE"])


def test_the_flag_sets_the_default_that_a_reset_returns_to(python_package):
    with Gluepot(awkward=True) as pot:
        catalog = pot.catalog()
        glue = catalog.client()
        for reset in (catalog.reset, pot.reset):
            assert "NextToken" in glue.get_databases()
            catalog.set_awkward(False)
            assert "NextToken" not in glue.get_databases()
            reset()
        assert "NextToken" in glue.get_databases()
