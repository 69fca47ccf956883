"""Our limits on filters leave room for all that a client can send within Glue's 2,048 characters."""

import pytest

from shapes import TABLE, add_partitions, create_table, listed
from support import refused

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
