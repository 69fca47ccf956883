"""Our own limits. Those on filters leave room for all that a client can send within Glue's 2,048 characters."""

import json

import pytest

from checks import refused
from plain_client import PlainClient, Refused
from shapes import TABLE, add_partitions, create_table, listed

MAX_FILTER = 2048


@pytest.fixture
def digits(glue):
    create_table(glue, "a:int", "b:int", indexes={"both": ["a", "b"]})
    add_partitions(glue, [["1", "1"], ["1", "99"], ["2", "1"]])


@pytest.mark.parametrize("join", ["({} or a = 1)", "({} or (a = 1))", "(a=1 or {})", "({}or(a=1))", "({} and a < 2)"])
def test_a_bracket_for_each_term_never_nests_too_deep(glue, digits, join):
    expression = "(a=1)"
    while len(join.format(expression)) <= MAX_FILTER:
        expression = join.format(expression)
    assert listed(glue, expression) == [["1", "1"], ["1", "99"]]


def test_deeper_nesting_is_refused_on_both_protocols_and_the_limit_named(glue, cli, digits):
    expression = "(" * 257 + "a = 1" + ")" * 257
    with refused("InvalidInputException") as refusal:
        glue.get_partitions(**TABLE, Expression=expression)
    assert "nest over 256 deep" in refusal.hint
    assert "nest over 256 deep" in cli("partitions", "db.t", "--where", expression).stderr


def test_too_many_ranges_cost_a_wider_read_and_refuse_nothing(glue, cli, digits):
    odd = ",".join(map(str, range(1, 99, 2)))
    expression = f"a IN ({odd}) AND b IN ({odd})"
    assert listed(glue, expression) == [["1", "1"]]
    assert '"Examined":2,' in cli("explain", "db.t", "--where", expression, "--format", "json").stdout


def columns(count):
    return [{"Name": f"c{number}"} for number in range(count)]


@pytest.mark.parametrize(
    ("limit", "place", "make"),
    [
        (100_000, "StorageDescriptor.Columns", lambda size: {"StorageDescriptor": {"Columns": columns(size)}}),
        (100_000, "Parameters", lambda size: {"Parameters": dict.fromkeys(map(str, range(size)), "")}),
        (1000, "PartitionKeys", lambda size: {"PartitionKeys": columns(size)}),
    ],
)
def test_a_list_or_map_may_reach_its_limit_but_not_pass_it(start_server, limit, place, make):
    call = PlainClient(start_server())
    call("CreateDatabase", DatabaseInput={"Name": "db"})
    with pytest.raises(Refused, match=f"TableInput.{place} is over gluepot's limit of {limit} items"):
        call("CreateTable", DatabaseName="db", TableInput={"Name": "t", **make(limit + 1)})
    call("CreateTable", DatabaseName="db", TableInput={"Name": "t", **make(limit)})


def test_what_is_stored_past_the_limits_imports_reads_and_exports(start_server):
    server = start_server()
    wide = [{"Name": "c"}] * 120_000
    record = {"Table": {"DatabaseName": "db", "Name": "t", "StorageDescriptor": {"Columns": wide}}}
    assert server.cli("import", "-", stdin=json.dumps(record)).returncode == 0
    exported = server.cli("export").stdout
    other = start_server()
    assert other.cli("import", "-", stdin=exported).returncode == 0
    assert PlainClient(other)("GetTable", DatabaseName="db", Name="t")["Table"]["StorageDescriptor"]["Columns"] == wide


def test_a_record_of_empty_objects_is_refused(cli):
    record = {"Table": {"DatabaseName": "db", "Name": "t", "StorageDescriptor": {"Columns": [{}] * 200_000}}}
    assert "past the limit of 100000 objects" in cli("import", "-", stdin=json.dumps(record)).stderr


def test_no_refusal_quotes_a_whole_large_request(glue, digits):
    with refused("InvalidInputException") as refusal:
        glue.create_partition(**TABLE, PartitionInput={"Values": ["x" * 1000] * 1000})
    assert refusal.hint.startswith("The partition keys of db.t are")
    assert len(refusal.hint) <= 32 << 10
