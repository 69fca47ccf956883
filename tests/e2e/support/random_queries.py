"""Seeded random queries, drawn from query_grammar, for an engine to judge `explain --sql` by."""

import os
import random
import re
import string

from programs import ROOT
from query_grammar import COLUMNS, RULES, Form, From
from query_lake import TABLES

ENGINES = Form._fields
# How often a rule may be nested within itself before only its first form is taken.
DEPTHS = {"query": 2, "select": 3, "relation": 2, "condition": 2, "subquery": 1}
EXPRESSION_DEPTH = 2
LONGEST_QUERY = 1500
ATTEMPTS = 1000
FORMS = [(rule, position) for rule, forms in RULES.items() for position in range(len(forms))]


def seeds(count):
    """Set GLUEPOT_FIRST_SEED to try others."""
    first = int(os.environ.get("GLUEPOT_FIRST_SEED", "0"))
    return range(first, first + count)


class RandomQuery:
    """One query, as the texts `athena`, `duckdb` and `trino`. `drawn` has the rule and position of each form in it."""

    def __init__(self, seed, database):
        self._rng = random.Random(seed)
        self._database = database
        # Seeds take turns to insist on a form, so that the rare ones are drawn too.
        self._wanted = FORMS[seed % len(FORMS)]
        for _ in range(ATTEMPTS):
            self.athena, self.duckdb, self.trino = self._draw_statement()
            if self._wanted in self.drawn:
                break

    def _draw_statement(self):
        # A condition must be simple to get far through joins and subqueries, and a function needs a simple query.
        self._is_about_structure = self._rng.random() < 0.5
        while True:
            self.drawn = set()
            self._tables = 0
            texts = self._draw("statement", _scope(From("")), ())
            if self._tables <= len(TABLES) and len(texts[0]) <= LONGEST_QUERY:
                return texts

    def _plainness(self, rule):
        """The chance that the rule's first form is taken without a draw."""
        if rule == "test":
            return 0.9 if self._is_about_structure else 0
        if rule in ("query", "select", "from", "relation", "condition", "statement"):
            return 0.35 if self._is_about_structure else 0.6
        return 0.3 if rule in ("text", "integer", "date") else 0

    def _choose(self, rule, path):
        forms = RULES[rule]
        is_deep = path.count(rule) >= DEPTHS.get(rule, EXPRESSION_DEPTH) or self._tables > len(TABLES) or len(path) > 14
        is_plain = is_deep or self._rng.random() < self._plainness(rule)
        position = 0 if is_plain else self._rng.randrange(len(forms))
        if rule == self._wanted[0] and self._wanted not in self.drawn:
            position = self._wanted[1]
        self.drawn.add((rule, position))
        return forms[position]

    def _draw(self, rule, scope, path):
        if rule in COLUMNS:
            return [self._rng.choice(scope[rule])] * len(ENGINES)
        if rule == "database":
            return [self._database] * len(ENGINES)
        if rule == "table":
            self._tables += 1
            return [TABLES[(self._tables - 1) % len(TABLES)]] * len(ENGINES)
        return self._fill(self._choose(rule, path), scope, (*path, rule))

    def _fill(self, form, scope, path):
        form = Form(form) if isinstance(form, str) else form
        names = dict.fromkeys(name for _, name, _, _ in string.Formatter().parse(form.athena) if name)
        parts = {}
        if path[-1] in ("query", "with", "select"):
            source = self._choose("from", path) if "from" in names else From("")
            scope = _scope(source)
            parts["from"] = self._fill(source.form, scope, (*path, "from"))
        for name in names:
            if name not in parts:
                parts[name] = self._draw(name.rstrip(string.digits), scope, path)
        return [
            (text or form.athena).format(**{name: texts[engine] for name, texts in parts.items()})
            for engine, text in enumerate(form)
        ]


def _scope(source):
    """For each column, the ways to name it."""
    return {
        column: [column] if column in source.shared else [f"{alias}.{column}" for alias in source.aliases]
        for column in COLUMNS
    }


def never_drawn(queries):
    """The forms of the grammar that none of the queries has."""
    drawn = set().union(*(query.drawn for query in queries))
    return [RULES[rule][position] for rule, position in FORMS if (rule, position) not in drawn]


def _spaced(text):
    return " " + " ".join(re.findall(r"'[^']*'|\w+|<[=>]|[>!]=|\|\||->|\S", text.lower())) + " "


def accepted_phrases():
    """The keywords, operators and functions that the server's sources for queries spell out."""
    folder = ROOT / "server/sql"
    # Not change_reader.cc, since MERGE, UPDATE and DELETE are no queries.
    parts = ("statement_frame", "query", "expression", "operand")
    readers = "".join((folder / f"query/{part}_reader.cc").read_text() for part in parts)
    functions = "".join(path.read_text() for path in folder.glob("values/*functions.cc"))
    phrases = set(re.findall(r'"(\(? ?[A-Z][A-Z_ ]+\(?|ARRAY \[)"', readers))
    phrases |= {symbol for text in re.findall(r'"([-+*/%|<>=!?;.\[ ]+)"', readers) for symbol in text.split()}
    phrases |= set(re.findall(r'(?:word|function) == "(\w+)"', readers))
    phrases |= set(re.findall(r"\w+", re.search(r"kWithoutBrackets = \{(.*?)\}", readers, re.DOTALL)[1]))
    return phrases | set(re.findall(r'\{"([^"%]+)", "[a-z*]+", \'', functions))


def never_written(phrases, queries):
    text = "".join(_spaced(query.athena) for query in queries)
    return sorted(phrase for phrase in phrases if _spaced(phrase) not in text)
