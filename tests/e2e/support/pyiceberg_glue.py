"""PyIceberg as a client of Glue's API."""

from pyiceberg.catalog import load_catalog

from programs import DEFAULT_REGION


def glue_catalog_of(server, account):
    keys = {"client.region": DEFAULT_REGION, "client.access-key-id": account, "client.secret-access-key": "dummy"}
    # Its tables are at file: locations. The endpoint keeps one at an s3: location from reaching AWS.
    return load_catalog("glue", **keys, **{"type": "glue", "glue.endpoint": server.url, "s3.endpoint": server.url})


def table_by_region(server, account, database, schema, bucket):
    """Creates the database, and in it the empty table `t`, which is partitioned by the column `region`."""
    server.client(account).create_database(DatabaseInput={"Name": database})
    table = glue_catalog_of(server, account).create_table(f"{database}.t", schema, location=f"{bucket.as_uri()}/t")
    with table.update_spec() as spec:
        spec.add_identity("region")
    return table
