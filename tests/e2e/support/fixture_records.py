"""What the tests of import and of export share."""

import contextlib
import subprocess
import time

from column_statistics import DATA, entry
from programs import BIN_DIR, TIMEOUT_SECONDS
from shapes import TABLE, add_partitions, columns, create_table

ELSEWHERE = "--region=eu-west-1"
DESCRIPTOR = {"Columns": columns("a:int"), "Location": 's3://b/é😀"\\/', "Parameters": {"z": "1", "a": ""}}


def table(*keys, **members):
    return {"Table": {"DatabaseName": "db", "Name": "t", "PartitionKeys": columns(*keys), **members}}


@contextlib.contextmanager
def started(server, account, *args):
    """A `gluepot` whose standard input and output are pipes."""
    command = [BIN_DIR / "gluepot", *args, "--endpoint", server.endpoint, "--account", account]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(probe):
    deadline = time.monotonic() + TIMEOUT_SECONDS / 2  # Sooner than an export would end as idle.
    while not (result := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def fill(glue, account):
    """Gives a catalog some of everything that it can store."""
    create_table(glue, "dt:date", "n:INT", indexes={"by_n": ["n"]}, StorageDescriptor=DESCRIPTOR, Parameters={})
    glue.tag_resource(ResourceArn=f"arn:aws:glue:us-east-1:{account}:database/db", TagsToAdd={"b": "2", "a": "1"})
    glue.create_database(DatabaseInput={"Name": "bare", "CreateTableDefaultPermissions": []})
    add_partitions(glue, [["2026-07-10", "7"], ["2026-07-10", "07"], ["no date", "8"]], StorageDescriptor=DESCRIPTOR)
    add_partitions(glue, [["a\0\n", "9"]], LastAccessTime=1.5, LastAnalyzedTime=2, Parameters={})
    glue.create_partition_index(**TABLE, PartitionIndex={"IndexName": "failed", "Keys": ["dt"]})
    statistics = [entry(kind, kind) for kind in DATA]
    glue.update_column_statistics_for_table(**TABLE, ColumnStatisticsList=statistics)
    glue.update_column_statistics_for_partition(
        **TABLE, PartitionValues=["2026-07-10", "7"], ColumnStatisticsList=statistics[:2]
    )
    for skip_archive in (False, True, False):
        definition = {"Name": "t", "PartitionKeys": columns("dt:date", "n:int", "later:string")}
        glue.update_table(DatabaseName="db", TableInput=definition, SkipArchive=skip_archive)
    add_partitions(glue, [["2026-07-11", "1", "x"]], Parameters={"k": "v"})
    glue.create_user_defined_function(DatabaseName="db", FunctionInput={"FunctionName": "f", "ClassName": "C"})
    glue.put_resource_policy(PolicyInJson='{"Statement": []}')
    encryption = {"EncryptionAtRest": {"CatalogEncryptionMode": "SSE-KMS"}}
    glue.put_data_catalog_encryption_settings(DataCatalogEncryptionSettings=encryption)
