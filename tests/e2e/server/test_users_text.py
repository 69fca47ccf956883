"""Users' text stays text: it forges no log line or header, and reaches no terminal as a control code."""

import json
import re

import pytest

from checks import refused
from shapes import columns

# Names may hold only these: DEL, the C1 forms of CSI and newline, a line separator and a direction override.
NAME = "a\x7f\x9b2j\x85\u2028\u202ez"
TEXT = NAME + "\x1b[2J\x07\r\n2026-07-01 00:00:00.000 error forged"


def assert_harmless(output):
    assert output.replace("\n", "").isprintable(), ascii(output)
    assert not re.search(r"^2026-07-01", output, re.MULTILINE)


def test_each_call_is_one_printable_line_of_the_log(start_server):
    server = start_server("--verbose")
    glue = server.client()
    before = server.log()
    glue.create_database(DatabaseInput={"Name": NAME})
    glue.create_table(DatabaseName=NAME, TableInput={"Name": NAME, "PartitionKeys": columns("k:string")})
    table = {"DatabaseName": NAME, "TableName": NAME}
    glue.get_partitions(**table, Expression="k = '\r\n2026-07-01 00:00:00.000 error forged'")
    with refused("ValidationException"):
        glue.get_database(Name=TEXT)
    with refused("EntityNotFoundException"):
        glue.get_partition(**table, PartitionValues=[TEXT])
    assert server.cli("describe", f"{TEXT}.t").returncode == 1

    log = server.log().removeprefix(before)
    assert_harmless(log)
    assert len(log.splitlines()) == 6
    assert log.count("forged") >= 4


def test_a_reply_has_only_our_headers(glue):
    with pytest.raises(glue.exceptions.ClientError) as caught:
        glue.get_database(Name="a\r\nSet-Cookie: forged\r\n\r\n")
    assert "forged" in caught.value.response["Error"]["Message"]
    ours = {"date", "content-type", "content-length", "connection", "x-amzn-requestid", "x-amzn-errortype"}
    assert set(caught.value.response["ResponseMetadata"]["HTTPHeaders"]) == ours


@pytest.fixture
def odd_catalog(glue):
    storage = {"Location": NAME, "Columns": [{"Name": NAME, "Type": NAME, "Comment": NAME}]}
    glue.create_database(DatabaseInput={"Name": NAME, "Description": NAME, "LocationUri": NAME})
    table = {"StorageDescriptor": storage, "Parameters": {NAME: TEXT}, "TableType": TEXT, "Owner": NAME}
    keys = [{"Name": "k", "Type": "string"}, {"Name": "n", "Type": "int"}, {"Name": NAME, "Type": "string"}]
    glue.create_table(
        DatabaseName=NAME,
        TableInput={"Name": NAME, "PartitionKeys": keys, **table},
        PartitionIndexes=[{"IndexName": NAME, "Keys": [NAME]}],
    )
    row = {"Values": [TEXT, TEXT, "x"], "StorageDescriptor": storage}
    glue.create_partition(DatabaseName=NAME, TableName=NAME, PartitionInput=row)


TABLE = f"{NAME}.{NAME}"


@pytest.mark.parametrize("output_format", ["text", "json"])
@pytest.mark.parametrize(
    ("status", "words"),
    [
        (0, ["databases"]),
        (0, ["tables", NAME]),
        (0, ["describe", TABLE]),
        (0, ["partitions", TABLE]),
        (0, ["indexes", TABLE]),
        (0, ["indexes", "create", TABLE, NAME + "2", "k"]),
        (0, ["explain", TABLE, "--where", f"k = '{NAME}'"]),
        (0, ["call", "GetTable", json.dumps({"DatabaseName": NAME, "Name": NAME})]),
        (1, ["indexes", "create", TABLE, "fails", "n"]),
        (1, ["indexes", "drop", TABLE, NAME + "2"]),
        (1, ["partitions", TABLE, "--where", "n = 1"]),
        (1, ["explain", TABLE, "--where", f"k {NAME}"]),
        (1, ["tables", TEXT]),
        (1, ["call", TEXT]),
        (1, ["call", "GetTable", json.dumps({TEXT: 1})]),
        (2, [TEXT]),
        (2, ["databases", f"--{TEXT}"]),
        (2, ["partitions", TABLE, "--limit", TEXT]),
    ],
    ids=lambda value: re.sub(r"\W", "", value[0])[:12] if isinstance(value, list) else None,
)
def test_no_command_prints_a_control_code(cli, odd_catalog, output_format, status, words):
    process = cli(*words, "--format", output_format)
    output = process.stdout + process.stderr
    assert process.returncode == status, ascii(output)
    assert "\\u202e" in output, ascii(output)
    assert_harmless(output)


def test_json_output_still_holds_the_exact_text(cli, odd_catalog):
    assert json.loads(cli("describe", TABLE, "--format", "json").stdout)["Table"]["Parameters"] == {NAME: TEXT}
    assert json.loads(cli("partitions", TABLE, "--format", "json").stdout)["Partitions"][0]["Values"][0] == TEXT
