"""The table lake.t, for tests of `gluepot repair`."""

import json

from lakes import PARQUET_SERDE, columns, formats_of

TABLE = {"DatabaseName": "lake", "TableName": "t"}

# The names of folders, and the values that they stand for.
ODD_VALUES = {
    "a b": "a b",
    "a+b": "a+b",
    "100%": "100%",
    "a%2Fb%3a": "a/b:",
    "a=b&c": "a=b&c",
    "<?#'>": "<?#'>",
    "서울 é": "서울 é",
    "us": "us",
    "us-east": "us-east",
    "us-east.1": "us-east.1",
}


def create_table(glue, location, keys=("k",), key_type="string", indexes=(), **more):
    glue.create_database(DatabaseInput={"Name": "lake"})
    table = {
        "Name": "t",
        "PartitionKeys": [{"Name": key, "Type": key_type} for key in keys],
        "StorageDescriptor": {"Location": location, "Columns": [{"Name": "id", "Type": "int"}]},
    }
    glue.create_table(DatabaseName="lake", TableInput=table | more, PartitionIndexes=list(indexes))


def parquet_at(location):
    return {"Location": location, "Columns": columns(id="bigint")} | formats_of(PARQUET_SERDE)


def partition(value, location):
    return {"Values": [value], "StorageDescriptor": {"Location": location}}


def register(glue, value, location):
    glue.create_partition(**TABLE, PartitionInput=partition(value, location))


def registered(glue):
    """Each partition's location, by its values joined with commas."""
    pages = glue.get_paginator("get_partitions").paginate(**TABLE)
    return {",".join(each["Values"]): each["StorageDescriptor"]["Location"] for each in pages.search("Partitions")}


def repair(cli, *flags, table="lake.t"):
    done = cli("--format", "json", "repair", table, *flags)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def steps(catalog, **request):
    """The replies of one repair."""
    while True:
        reply = catalog.call("RepairTable", **TABLE, **request)
        yield reply
        if "NextToken" not in reply:
            return
        request["NextToken"] = reply["NextToken"]


def skipped(*replies):
    """Each skipped path with its reason, in order of path."""
    return sorted((path, group["Reason"]) for reply in replies for group in reply["Skipped"] for path in group["Paths"])
