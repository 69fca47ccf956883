"""Requests that many tests need. Tables are made in the database `db`, and are called `t` unless told otherwise."""

import base64
import json

TABLE = {"DatabaseName": "db", "TableName": "t"}


def columns(*declarations):
    """columns("dt:date", "hour:int")"""
    return [dict(zip(("Name", "Type"), text.split(":"), strict=True)) for text in declarations]


def create_table(glue, *keys, name="t", indexes=None, **table_input):
    if "db" not in [database["Name"] for database in glue.get_databases()["DatabaseList"]]:
        glue.create_database(DatabaseInput={"Name": "db"})
    glue.create_table(
        DatabaseName="db",
        TableInput={"Name": name, "PartitionKeys": columns(*keys), **table_input},
        PartitionIndexes=[{"IndexName": index, "Keys": keys} for index, keys in (indexes or {}).items()],
    )


def add_partitions(glue, rows, table="t", **partition_input):
    rows = list(rows)
    for start in range(0, len(rows), 100):
        inputs = [{"Values": list(row), **partition_input} for row in rows[start : start + 100]]
        reply = glue.batch_create_partition(DatabaseName="db", TableName=table, PartitionInputList=inputs)
        assert reply["Errors"] == []


def listed(glue, expression="", table="t", **options):
    """The sorted values of all partitions that match."""
    pages = glue.get_paginator("get_partitions").paginate(
        DatabaseName="db", TableName=table, Expression=expression, **options
    )
    return sorted(partition["Values"] for page in pages for partition in page["Partitions"])


def index_states(glue):
    pages = glue.get_paginator("get_partition_indexes").paginate(**TABLE)
    return [index["IndexStatus"] for page in pages for index in page["PartitionIndexDescriptorList"]]


def item_errors(reply, key):
    return [(error[key], *error["ErrorDetail"].values()) for error in reply["Errors"]]


def create_view(glue, name, query):
    text = base64.b64encode(json.dumps({"originalSql": query, "schema": "db"}).encode()).decode()
    view = {"Name": name, "TableType": "VIRTUAL_VIEW", "ViewOriginalText": f"/* Presto View: {text} */"}
    glue.create_table(DatabaseName="db", TableInput=view)
