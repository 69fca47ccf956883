"""Asks Trino itself what has become of a query."""

import json
import urllib.request

_NUMBERS = "UNNEST(sequence(1, 10000))"
# It runs until it is stopped. Its format takes a name for the column.
ENDLESS = f"SELECT max(a + b + c) {{}} FROM {_NUMBERS} x(a), {_NUMBERS} y(b), {_NUMBERS} z(c)"


def ask_trino(url, statement=None):
    request = urllib.request.Request(url, statement and statement.encode(), {"X-Trino-User": "test"})
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def states_in_trino(url, text):
    return [query["state"] for query in ask_trino(f"{url}/v1/query") if text in query["query"]]
