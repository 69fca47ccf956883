"""The manual's lines for the clients whose journeys are in tests/e2e."""

import json
import sys

import pytest

from manual import snippets
from programs import run


@pytest.mark.parametrize(
    ("heading", "create"),
    [
        ("boto3", "glue.create_database(DatabaseInput=dict(Name={!r}))"),
        ("awswrangler", "wr.catalog.create_database({!r})"),
        ("PyIceberg", "catalog.create_namespace({!r})"),
    ],
)
def test_python_client_reaches_the_server(server, glue, database, tmp_path, heading, create):
    [setup] = snippets(heading, server, tmp_path)
    result = run(sys.executable, "-", stdin=setup + create.format(database))
    assert result.returncode == 0, result.stderr
    assert glue.get_database(Name=database)["Database"]["Name"] == database


def test_aws_cli_reaches_the_server(server, glue, database):
    glue.create_database(DatabaseInput={"Name": database})
    [command] = snippets("AWS CLI", server)
    result = run(sys.executable, "-m", "awscli", *command.removeprefix("aws ").split())
    assert result.returncode == 0, result.stderr
    assert database in [found["Name"] for found in json.loads(result.stdout)["DatabaseList"]]
