"""A sound request for each way to name a database or table. Each function takes the database to name.

That database has, or leads to, the Hive table t, the projected table p, the Iceberg table i and the function f.
"""

from column_statistics import entry
from iceberg_rest import NEW_TABLE, set_properties

OPTIMIZER = {"TableOptimizerConfiguration": {"roleArn": "arn:aws:iam::123456789012:role/r", "enabled": True}}
STATISTICS = {"ColumnStatisticsList": [entry("id") | {"AnalyzedTime": 1}]}

# These show or change a catalog as it is stored, or the server's own state. They follow no link.
ON_WHOLE_CATALOGS = {"ExportCatalog", "StageImport", "FinishImport", "ListCatalogs", "CheckCatalogs"}
ON_WHOLE_CATALOGS |= {"AddFault", "ListFaults", "SaveSnapshot", "RestoreSnapshot", "ListSnapshots"}


def calls(database):
    """The requests for each operation of the services Glue and Admin."""
    inside = {"DatabaseName": database}
    table = inside | {"TableName": "t"}
    iceberg = inside | {"TableName": "i"}
    partition = table | {"PartitionValues": ["1"]}
    moved = {"PartitionValueList": ["1"], "PartitionInput": {"Values": ["3"]}}
    function = inside | {"FunctionName": "f"}
    columns = {"ColumnNames": ["id"]}
    optimizer = iceberg | {"CatalogId": "123456789012", "Type": "compaction"}
    schema = {"Fields": [{"Id": 1, "Name": "id", "Type": "long", "Required": False}]}
    own_input = {"Location": "s3://lake/new", "Schema": schema}
    creation = {"IcebergInput": {"MetadataOperation": "CREATE", "CreateIcebergTableInput": own_input}}
    change = own_input | {"Action": "set-properties", "Properties": {"a": "1"}}
    update = {"UpdateIcebergInput": {"UpdateIcebergTableInput": {"Updates": [change]}}}
    latest = {"AttributesToGet": ["LATEST_ICEBERG_METADATA"]}
    requests = {
        "CreateDatabase": {"DatabaseInput": {"Name": "new", "TargetDatabase": inside}},
        "GetDatabase": {"Name": database},
        "GetDatabases": {},
        "UpdateDatabase": {"Name": database, "DatabaseInput": {"Name": database, "Description": "New"}},
        "DeleteDatabase": {"Name": database},
        "CreateTable": [
            inside | {"TableInput": {"Name": "new"}},
            inside | {"Name": "new", "OpenTableFormatInput": creation},
        ],
        "GetTable": [inside | {"Name": "t"}, inside | {"Name": "i"} | latest],
        "GetTables": [inside, inside | {"AttributesToGet": ["NAME", "TABLE_TYPE"]}],
        "SearchTables": {},
        "UpdateTable": [
            inside | {"TableInput": {"Name": "t", "PartitionKeys": [{"Name": "k", "Type": "string"}]}},
            inside | {"Name": "i", "UpdateOpenTableFormatInput": update},
        ],
        "DeleteTable": inside | {"Name": "t"},
        "BatchDeleteTable": inside | {"TablesToDelete": ["t", "i"]},
        "GetTableVersion": table,
        "GetTableVersions": table,
        "DeleteTableVersion": table | {"VersionId": "0"},
        "BatchDeleteTableVersion": table | {"VersionIds": ["0"]},
        "CreatePartition": table | {"PartitionInput": {"Values": ["3"]}},
        "GetPartition": partition,
        "GetPartitions": [table, table | {"Expression": "k = '1'"}],
        "UpdatePartition": table | moved,
        "DeletePartition": partition,
        "BatchCreatePartition": table | {"PartitionInputList": [{"Values": ["3"]}]},
        "BatchGetPartition": table | {"PartitionsToGet": [{"Values": ["1"]}]},
        "BatchUpdatePartition": table | {"Entries": [moved]},
        "BatchDeletePartition": table | {"PartitionsToDelete": [{"Values": ["1"]}]},
        "CreatePartitionIndex": inside | {"TableName": "p", "PartitionIndex": {"IndexName": "new", "Keys": ["k"]}},
        "GetPartitionIndexes": table,
        "DeletePartitionIndex": table | {"IndexName": "by_k"},
        "UpdateColumnStatisticsForTable": table | STATISTICS,
        "GetColumnStatisticsForTable": table | columns,
        "DeleteColumnStatisticsForTable": table | {"ColumnName": "id"},
        "UpdateColumnStatisticsForPartition": partition | STATISTICS,
        "GetColumnStatisticsForPartition": partition | columns,
        "DeleteColumnStatisticsForPartition": partition | {"ColumnName": "id"},
        "CreateUserDefinedFunction": inside | {"FunctionInput": {"FunctionName": "new"}},
        "GetUserDefinedFunction": function,
        "GetUserDefinedFunctions": [inside | {"Pattern": ".*"}, {"Pattern": ".*"}],
        "UpdateUserDefinedFunction": function | {"FunctionInput": {"FunctionName": "new"}},
        "DeleteUserDefinedFunction": function,
        "CreateTableOptimizer": optimizer | OPTIMIZER | {"Type": "retention"},
        "GetTableOptimizer": optimizer,
        "UpdateTableOptimizer": optimizer | OPTIMIZER,
        "DeleteTableOptimizer": optimizer,
        "BatchGetTableOptimizer": {"Entries": [{"databaseName": database, "tableName": "i", "type": "compaction"}]},
        "ListTableOptimizerRuns": optimizer,
        "GetTags": {"ResourceArn": f"arn:aws:glue:us-east-1::database/{database}"},
        "TagResource": {"ResourceArn": f"arn:aws:glue:us-east-1::database/{database}", "TagsToAdd": {"a": "1"}},
        "UntagResource": {"ResourceArn": f"arn:aws:glue:us-east-1::database/{database}", "TagsToRemove": ["team"]},
        "DescribeIcebergTable": iceberg,
        "ExplainPartitions": table | {"Expression": "k = '1'", "Bytes": True},
        "ExplainSql": inside | {"Query": "SELECT * FROM t"},
        "ProjectPartitions": inside | {"TableName": "p"},
        "SkipPartitions": [table | {"Count": 1}, inside | {"TableName": "p", "Count": 1, "Projected": True}],
        "ExplainScript": inside | {"Script": {"Name": "a.sql", "Text": "SELECT * FROM t; SELECT * FROM i"}},
        "ListDataFiles": [table, iceberg],
        "ListFilePartitions": iceberg,
        "FindDrift": table | {"Files": True},
        "LintTable": table,
        "RepairTable": [table | {"DryRun": True}, table | {"DropMissing": True}],
        "RunSql": inside | {"Scripts": [{"Name": "a.sql", "Text": "SHOW CREATE TABLE t"}]},
    }
    return {name: each if isinstance(each, list) else [each] for name, each in requests.items()}


def rest_requests(database):
    """The method, path and body for each route of Iceberg's API that is served."""
    bodies = {
        ("GET", "namespaces"): None,
        ("POST", "namespaces"): {"namespace": ["new"]},
        ("GET", "namespaces/{namespace}"): None,
        ("HEAD", "namespaces/{namespace}"): None,
        ("DELETE", "namespaces/{namespace}"): None,
        ("POST", "namespaces/{namespace}/properties"): {"updates": {"a": "1"}, "removals": ["comment"]},
        ("GET", "namespaces/{namespace}/tables"): None,
        ("POST", "namespaces/{namespace}/tables"): NEW_TABLE | {"name": "new", "location": "s3://lake/new"},
        ("GET", "namespaces/{namespace}/tables/{table}"): None,
        ("HEAD", "namespaces/{namespace}/tables/{table}"): None,
        ("POST", "namespaces/{namespace}/tables/{table}"): {"updates": [set_properties(a="1")]},
        ("DELETE", "namespaces/{namespace}/tables/{table}"): None,
        ("POST", "namespaces/{namespace}/tables/{table}/metrics"): {},
        ("POST", "namespaces/{namespace}/tables/{table}/plan"): {},
    }
    return {route: (route[0], route[1].format(namespace=database, table="i"), body) for route, body in bodies.items()}


def athena_calls(database):
    """The request for each of Athena's operations on metadata."""
    catalog = {"CatalogName": "AwsDataCatalog"}
    inside = catalog | {"DatabaseName": database}
    return {
        "ListDatabases": catalog,
        "GetDatabase": inside,
        "ListTableMetadata": inside,
        "GetTableMetadata": inside | {"TableName": "t"},
    }


def statements(database):
    """Those of each kind that the parser gives."""
    table = f"{database}.t"
    alter, alter_iceberg = f"ALTER TABLE {table}", f"ALTER TABLE {database}.i"
    return {
        "CreateDatabase": [f"CREATE DATABASE IF NOT EXISTS {database}"],
        "AlterDatabase": [f"ALTER DATABASE {database} SET DBPROPERTIES ('a' = '1')"],
        "DropDatabase": [f"DROP DATABASE {database} CASCADE", f"DROP DATABASE {database}"],
        "CreateTable": [
            f"CREATE EXTERNAL TABLE IF NOT EXISTS {table} (id int) LOCATION 's3://lake/new'",
            f"CREATE TABLE {database}.new (id int) LOCATION 's3://lake/new' TBLPROPERTIES ('table_type' = 'ICEBERG')",
        ],
        "CreateView": [f"CREATE VIEW {database}.new AS SELECT * FROM {table}"],
        "DropTable": [f"DROP TABLE {table}", f"DROP TABLE IF EXISTS {table}"],
        "AddPartitions": [f"{alter} ADD PARTITION (k = '3')", f"{alter} ADD IF NOT EXISTS PARTITION (k = '1')"],
        "DropPartitions": [f"{alter} DROP PARTITION (k = '1')"],
        "RenamePartition": [f"{alter} PARTITION (k = '1') RENAME TO PARTITION (k = '3')"],
        "SetLocation": [f"{alter} SET LOCATION 's3://lake/new'", f"{alter} PARTITION (k = '1') SET LOCATION 's3://b/'"],
        "ChangeColumns": [f"{alter} ADD COLUMNS (added int)", f"{alter_iceberg} ADD COLUMNS (added int)"],
        "ChangeColumn": [f"{alter} CHANGE id n int", f"{alter_iceberg} CHANGE id n bigint"],
        "DropColumn": [f"{alter_iceberg} DROP COLUMN secret"],
        "RenameTable": [f"{alter_iceberg} RENAME TO {database}.new"],
        "UnsetProperties": [f"{alter_iceberg} UNSET TBLPROPERTIES ('write_compression')"],
        "SetProperties": [f"{alter} SET TBLPROPERTIES ('a' = '1')"],
        "RepairTable": [f"MSCK REPAIR TABLE {table}"],
        "Describe": [f"DESCRIBE {table}", f"DESCRIBE {database}.i"],
        "ShowCreate": [f"SHOW CREATE TABLE {table}", f"SHOW CREATE TABLE {database}.i"],
        "ShowPartitions": [f"SHOW PARTITIONS {table}"],
        "ShowColumns": [f"SHOW COLUMNS IN {table}"],
        "ShowProperties": [f"SHOW TBLPROPERTIES {table}"],
        "ShowDatabases": ["SHOW DATABASES"],
        "ShowTables": [f"SHOW TABLES IN {database}", f"SHOW VIEWS IN {database}"],
        "NotRun": [f"SELECT * FROM {table}"],
    }
