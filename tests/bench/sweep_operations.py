"""The sweep's entry for each operation of the services Glue and Admin."""

import json

from driver import DATABASE, TABLE
from servers import admin, glue
from sweep_catalog import (
    COLUMNS,
    CRAWLER_ARN,
    FIRST_PARTITION,
    OTHERS,
    PROJECTED,
    STATISTICS,
    TABLES,
    VERSIONED,
    crawler,
    function,
)
from sweep_entry import Entry
from sweep_iceberg import ICEBERG_ADMIN, ICEBERG_ENTRIES
from sweep_registry import REGISTRY_ENTRIES
from table_shapes import USUAL

BATCH = 25
FEW = 5
DB = {"DatabaseName": DATABASE}
NEW = "new_$n"
NEW_TABLE = DB | {"TableName": NEW}
NEW_TABLES = [f"new_$n_{number}" for number in range(FEW)]
STATEMENT = {"Effect": "Allow", "Action": "glue:GetTable", "Resource": "*"}
ACCESS_POLICY = json.dumps({"Version": "2012-10-17", "Statement": [STATEMENT]})
SHARING = STATEMENT | {"Principal": {"AWS": "*"}, "Resource": "arn:aws:glue:us-east-1:123456789012:*"}
RESOURCE_POLICY = json.dumps({"Version": "2012-10-17", "Statement": [SHARING]})
ENCRYPTION = {"EncryptionAtRest": {"CatalogEncryptionMode": "DISABLED"}}
CRAWLERS = [f"crawler_{number}" for number in range(OTHERS)]
IMPORTED = json.dumps({"Table": DB | {"Name": NEW}})

CREATE_DATABASE = glue("CreateDatabase", DatabaseInput={"Name": NEW})
DELETE_DATABASE = glue("DeleteDatabase", Name=NEW)
CREATE_TABLE = glue("CreateTable", **DB, TableInput=USUAL.table(Name=NEW))
UPDATE_TABLE = glue("UpdateTable", **DB, TableInput=USUAL.table(Name=NEW, Description="changed"))
DELETE_TABLE = glue("DeleteTable", **DB, Name=NEW)
CREATE_TABLES = [glue("CreateTable", **DB, TableInput=USUAL.table(Name=name)) for name in NEW_TABLES]
CREATE_INDEX = glue("CreatePartitionIndex", **USUAL.where, PartitionIndex={"IndexName": NEW, "Keys": ["hour"]})
DELETE_INDEX = glue("DeletePartitionIndex", **USUAL.where, IndexName=NEW)
SET_TABLE_STATISTICS = glue("UpdateColumnStatisticsForTable", **USUAL.where, ColumnStatisticsList=STATISTICS)
SET_PARTITION_STATISTICS = glue(
    "UpdateColumnStatisticsForPartition", **FIRST_PARTITION, ColumnStatisticsList=STATISTICS
)
CREATE_FUNCTION = glue("CreateUserDefinedFunction", **DB, FunctionInput=function(NEW))
DELETE_FUNCTION = glue("DeleteUserDefinedFunction", **DB, FunctionName=NEW)
CREATE_CRAWLER = glue("CreateCrawler", **crawler(NEW))
START_CRAWLER = glue("StartCrawler", Name=NEW)
STOP_CRAWLER = glue("StopCrawler", Name=NEW)
DELETE_CRAWLER = glue("DeleteCrawler", Name=NEW)
SCHEDULE = glue("UpdateCrawlerSchedule", CrawlerName=CRAWLERS[0], Schedule="cron(0 1 * * ? *)")
CREATE_CLASSIFIER = glue("CreateClassifier", CsvClassifier={"Name": NEW})
DELETE_CLASSIFIER = glue("DeleteClassifier", Name=NEW)
TAG = glue("TagResource", ResourceArn=CRAWLER_ARN, TagsToAdd={NEW: "value"})
UNTAG = glue("UntagResource", ResourceArn=CRAWLER_ARN, TagsToRemove=[NEW])
CONNECTION = {"Name": NEW, "ConnectionType": "KAFKA", "ConnectionProperties": {"KAFKA_BOOTSTRAP_SERVERS": "k:9092"}}
CREATE_CONNECTION = glue("CreateConnection", ConnectionInput=CONNECTION)
DELETE_CONNECTION = glue("DeleteConnection", ConnectionName=NEW)
REST_TYPE = {"ConnectionType": f"REST-{NEW}"}
REGISTER_TYPE = glue(
    "RegisterConnectionType",
    **REST_TYPE,
    IntegrationType="REST",
    ConnectionProperties={},
    ConnectorAuthenticationConfiguration={"AuthenticationTypes": ["BASIC"]},
    RestConfiguration={},
)
DELETE_TYPE = glue("DeleteConnectionType", **REST_TYPE)
# These have no success to time.
ALWAYS_REFUSED = {"TestConnection", "ListEntities", "DescribeEntity", "GetEntityRecords"}
ALWAYS_REFUSED |= {"CreateCatalog", "UpdateCatalog", "DeleteCatalog"}
PUT_POLICY = glue("PutResourcePolicy", PolicyInJson=RESOURCE_POLICY)
FULL_SCAN = glue("GetPartitions", **USUAL.where, Expression="hour = '7'")

SAVE_BASE = admin("SaveSnapshot", Name="base")
RESTORE_BASE = admin("RestoreSnapshot", Name="base")
SAVE_SNAPSHOT = admin("SaveSnapshot", Name=NEW)
DELETE_SNAPSHOT = admin("DeleteSnapshot", Name=NEW)
HOLD_CRAWL = admin("AddFault", Kind="HOLD_CRAWL", Count=1)
ADD_FAULT = admin("AddFault", Kind="THROTTLE", Operation="GetTags")
CLEAR_FAULTS = admin("ClearFaults")
ADD_RESULT = admin("AddQueryResult", Pattern="", Columns=[{"Name": "n"}], Rows=[{"Data": [{"VarCharValue": "1"}]}])
CLEAR_RESULTS = admin("ClearQueryResults")
RUN_QUERY = admin("RunSql", Scripts=[{"Text": "SELECT 1"}])
RESET = admin("ResetCatalog")
AWKWARD_OFF = admin("SetAwkward", Enabled=False)
ONE_QUERY = [RESET, RESTORE_BASE, ADD_RESULT, RUN_QUERY]
CLEAR_LOG = admin("ClearRequestLog")
SET_ACCESS = admin("SetAccessPolicy", AccessKey=NEW, PolicyInJson=ACCESS_POLICY)
CLEAR_ACCESS = admin("ClearAccessPolicy", AccessKey=NEW)
STAGE = admin("StageImport", Records=[{"Place": "1", "Json": IMPORTED}])


def partition_entries(shape, variant=""):
    def new(number):
        return [*shape.values(0)[:-1], f"9$n{number:03}"]

    def changed(values):
        return shape.partition(values) | {"Parameters": {"call": "$n"}}

    def call(operation, **request):
        return glue(operation, **shape.where, **request)

    stored = [shape.values(number * 37 + 1) for number in range(BATCH)]
    create = call("CreatePartition", PartitionInput=shape.partition(new(0)))
    delete = call("DeletePartition", PartitionValues=new(0))
    create_batch = call("BatchCreatePartition", PartitionInputList=[shape.partition(new(n)) for n in range(BATCH)])
    delete_batch = call("BatchDeletePartition", PartitionsToDelete=[{"Values": new(n)} for n in range(BATCH)])
    updates = [{"PartitionValueList": values, "PartitionInput": changed(values)} for values in stored]
    entries = [
        Entry(create, after=[delete]),
        Entry(call("GetPartition", PartitionValues=stored[0])),
        Entry(call("GetPartitions", Expression=shape.filter), shape.matches),
        Entry(call("UpdatePartition", **updates[0])),
        Entry(delete, before=[create]),
        Entry(create_batch, after=[delete_batch]),
        Entry(call("BatchGetPartition", PartitionsToGet=[{"Values": values} for values in stored]), BATCH),
        Entry(call("BatchUpdatePartition", Entries=updates)),
        Entry(delete_batch, before=[create_batch]),
    ]
    return [entry._replace(variant=variant) for entry in entries]


def with_connection(name):
    """moto cannot delete a connection, so each entry that it runs needs a name of its own."""
    create = glue("CreateConnection", ConnectionInput=CONNECTION | {"Name": name})
    return {"before": [create], "after": [glue("DeleteConnection", ConnectionName=name)]}


GLUE = [
    Entry(CREATE_DATABASE, after=[DELETE_DATABASE]),
    Entry(glue("GetDatabase", Name=DATABASE)),
    Entry(glue("GetDatabases", MaxResults=OTHERS), OTHERS),
    Entry(glue("UpdateDatabase", Name=DATABASE, DatabaseInput={"Name": DATABASE, "Description": "$n"})),
    Entry(DELETE_DATABASE, before=[CREATE_DATABASE]),
    Entry(CREATE_TABLE, after=[DELETE_TABLE]),
    Entry(glue("GetTable", **DB, Name=TABLE)),
    Entry(glue("GetTables", **DB, MaxResults=TABLES), TABLES),
    Entry(UPDATE_TABLE, before=[CREATE_TABLE], after=[DELETE_TABLE]),
    Entry(DELETE_TABLE, before=[CREATE_TABLE]),
    Entry(glue("BatchDeleteTable", **DB, TablesToDelete=NEW_TABLES), before=CREATE_TABLES),
    Entry(glue("SearchTables", MaxResults=TABLES), TABLES),
    Entry(glue("SearchTables", SearchText="projected"), 1, grows=True, variant="for a rare word"),
    Entry(glue("GetTableVersion", **VERSIONED.where, VersionId="1")),
    Entry(glue("GetTableVersions", **VERSIONED.where, MaxResults=OTHERS), OTHERS),
    # Versions count from 0 here and from 1 in moto, so both have an earlier version 1 after two updates.
    Entry(
        glue("DeleteTableVersion", **NEW_TABLE, VersionId="1"), 0, [CREATE_TABLE, *[UPDATE_TABLE] * 2], [DELETE_TABLE]
    ),
    Entry(
        glue("BatchDeleteTableVersion", **NEW_TABLE, VersionIds=[str(number) for number in range(FEW)]),
        before=[CREATE_TABLE, *[UPDATE_TABLE] * FEW],
        after=[DELETE_TABLE],
    ),
    *partition_entries(USUAL),
    Entry(CREATE_INDEX, after=[DELETE_INDEX], grows=True, alone=True),
    Entry(glue("GetPartitionIndexes", **USUAL.where), 1, moto=False),
    Entry(DELETE_INDEX, before=[CREATE_INDEX], alone=True),
    Entry(SET_TABLE_STATISTICS),
    Entry(glue("GetColumnStatisticsForTable", **USUAL.where, ColumnNames=COLUMNS), len(COLUMNS)),
    Entry(
        glue("DeleteColumnStatisticsForTable", **USUAL.where, ColumnName=COLUMNS[0]),
        after=[SET_TABLE_STATISTICS],
        alone=True,
    ),
    Entry(SET_PARTITION_STATISTICS),
    Entry(glue("GetColumnStatisticsForPartition", **FIRST_PARTITION, ColumnNames=COLUMNS), len(COLUMNS)),
    Entry(
        glue("DeleteColumnStatisticsForPartition", **FIRST_PARTITION, ColumnName=COLUMNS[0]),
        after=[SET_PARTITION_STATISTICS],
        alone=True,
    ),
    Entry(CREATE_FUNCTION, after=[DELETE_FUNCTION]),
    Entry(glue("GetUserDefinedFunction", **DB, FunctionName="f_0")),
    Entry(glue("GetUserDefinedFunctions", **DB, Pattern=".*", MaxResults=OTHERS), OTHERS),
    Entry(glue("UpdateUserDefinedFunction", **DB, FunctionName="f_0", FunctionInput=function("f_0"))),
    Entry(DELETE_FUNCTION, before=[CREATE_FUNCTION]),
    Entry(CREATE_CRAWLER, after=[DELETE_CRAWLER]),
    Entry(glue("GetCrawler", Name=CRAWLERS[0])),
    Entry(glue("GetCrawlers", MaxResults=OTHERS), OTHERS),
    Entry(glue("ListCrawlers", MaxResults=OTHERS), OTHERS),
    Entry(glue("BatchGetCrawlers", CrawlerNames=CRAWLERS), OTHERS),
    Entry(glue("UpdateCrawler", Name=CRAWLERS[0], Description="$n")),
    Entry(START_CRAWLER, before=[CREATE_CRAWLER, HOLD_CRAWL], after=[STOP_CRAWLER, DELETE_CRAWLER, CLEAR_FAULTS]),
    Entry(STOP_CRAWLER, before=[CREATE_CRAWLER, HOLD_CRAWL, START_CRAWLER], after=[DELETE_CRAWLER, CLEAR_FAULTS]),
    Entry(DELETE_CRAWLER, before=[CREATE_CRAWLER]),
    Entry(glue("GetCrawlerMetrics", MaxResults=OTHERS), OTHERS),
    Entry(glue("ListCrawls", CrawlerName=CRAWLERS[0])),
    Entry(SCHEDULE),
    Entry(glue("StopCrawlerSchedule", CrawlerName=CRAWLERS[0]), before=[SCHEDULE]),
    Entry(glue("StartCrawlerSchedule", CrawlerName=CRAWLERS[0]), before=[SCHEDULE]),
    Entry(CREATE_CLASSIFIER, after=[DELETE_CLASSIFIER]),
    Entry(glue("GetClassifier", Name=NEW), before=[CREATE_CLASSIFIER], after=[DELETE_CLASSIFIER]),
    Entry(glue("GetClassifiers", MaxResults=1), 1, [CREATE_CLASSIFIER], [DELETE_CLASSIFIER]),
    Entry(glue("UpdateClassifier", CsvClassifier={"Name": NEW}), before=[CREATE_CLASSIFIER], after=[DELETE_CLASSIFIER]),
    Entry(DELETE_CLASSIFIER, before=[CREATE_CLASSIFIER]),
    Entry(TAG, after=[UNTAG]),
    Entry(glue("GetTags", ResourceArn=CRAWLER_ARN), before=[TAG], after=[UNTAG]),
    Entry(UNTAG, before=[TAG]),
    Entry(CREATE_CONNECTION, after=[DELETE_CONNECTION]),
    Entry(glue("GetConnection", Name="one_$n"), **with_connection("one_$n")),
    Entry(glue("GetConnections", MaxResults=1), 1, **with_connection("many_$n")),
    Entry(
        glue("UpdateConnection", Name=NEW, ConnectionInput=CONNECTION),
        before=[CREATE_CONNECTION],
        after=[DELETE_CONNECTION],
    ),
    Entry(DELETE_CONNECTION, before=[CREATE_CONNECTION]),
    Entry(glue("BatchDeleteConnection", ConnectionNameList=[NEW]), 1, before=[CREATE_CONNECTION]),
    Entry(REGISTER_TYPE, after=[DELETE_TYPE]),
    Entry(glue("DescribeConnectionType", **REST_TYPE), before=[REGISTER_TYPE], after=[DELETE_TYPE]),
    Entry(glue("ListConnectionTypes", MaxResults=FEW), FEW),
    Entry(DELETE_TYPE, before=[REGISTER_TYPE]),
    *REGISTRY_ENTRIES,
    *ICEBERG_ENTRIES,
    Entry(PUT_POLICY),
    Entry(glue("GetResourcePolicy"), before=[PUT_POLICY]),
    Entry(glue("GetResourcePolicies")),
    Entry(glue("DeleteResourcePolicy"), before=[PUT_POLICY], alone=True),
    Entry(glue("PutDataCatalogEncryptionSettings", DataCatalogEncryptionSettings=ENCRYPTION)),
    Entry(glue("GetDataCatalogEncryptionSettings")),
    Entry(glue("GetCatalogImportStatus")),
]

DESCRIBE = f"DESCRIBE {DATABASE}.{USUAL.name} dt"
QUERY = f"SELECT count(*) FROM {DATABASE}.{USUAL.name} WHERE {USUAL.filter}"

ADMIN = [
    *ICEBERG_ADMIN,
    # One range, and the filter's two conditions.
    Entry(admin("ExplainPartitions", **USUAL.where, Expression=USUAL.filter), 3),
    Entry(admin("CheckCatalogs"), grows=True),
    Entry(admin("RepairTable", **USUAL.where), grows=True),
    Entry(admin("ProjectPartitions", **PROJECTED.where, MaxResults=100), 100),
    Entry(admin("SkipPartitions", **USUAL.where, Count=100)),
    Entry(admin("ListDataFiles", **USUAL.where, Expression=USUAL.filter), len(USUAL.keys) + USUAL.matches),
    Entry(admin("FindDrift", **USUAL.where), grows=True),
    Entry(admin("LintTable", **USUAL.where), grows=True),
    Entry(
        admin("GetCrawlReport", CrawlerName=NEW),
        before=[CREATE_CRAWLER, HOLD_CRAWL, START_CRAWLER],
        after=[STOP_CRAWLER, DELETE_CRAWLER, CLEAR_FAULTS],
    ),
    Entry(admin("RunSql", Scripts=[{"Text": DESCRIBE}]), 1),
    Entry(admin("ExplainSql", Query=QUERY), 1),
    Entry(admin("ExplainScript", Script={"Text": QUERY}), 1),
    Entry(ADD_RESULT, after=[CLEAR_RESULTS]),
    Entry(CLEAR_RESULTS, before=[ADD_RESULT]),
    Entry(admin("ReadQueryRows", QueryExecutionId="$id"), 2, before=[ADD_RESULT, RUN_QUERY], after=[CLEAR_RESULTS]),
    Entry(admin("ListQueries"), 1, before=ONE_QUERY, after=[CLEAR_RESULTS], alone=True),
    Entry(admin("ListCatalogs"), 1),
    Entry(RESET, after=[RESTORE_BASE], alone=True),
    Entry(SAVE_SNAPSHOT, after=[DELETE_SNAPSHOT], grows=True, alone=True),
    Entry(RESTORE_BASE, before=[RESTORE_BASE, CREATE_TABLE], alone=True, variant="after one write"),
    Entry(admin("ListSnapshots"), 1),
    Entry(DELETE_SNAPSHOT, before=[SAVE_SNAPSHOT], alone=True),
    Entry(ADD_FAULT, after=[CLEAR_FAULTS]),
    Entry(admin("ListFaults"), 1, before=[ADD_FAULT], after=[CLEAR_FAULTS], alone=True),
    Entry(CLEAR_FAULTS, before=[ADD_FAULT]),
    Entry(admin("SetAwkward", Enabled=True), after=[AWKWARD_OFF]),
    Entry(admin("GetRequestLog", MaxResults=FEW), FEW),
    Entry(CLEAR_LOG),
    Entry(SET_ACCESS, after=[CLEAR_ACCESS]),
    Entry(admin("ListAccessPolicies"), 1, before=[SET_ACCESS], after=[CLEAR_ACCESS], alone=True),
    Entry(CLEAR_ACCESS, before=[SET_ACCESS]),
    Entry(admin("ExplainAccess", **USUAL.where, Principal=NEW, Operation="GetTable"), 3),
    Entry(admin("ExportCatalog"), grows=True),
    Entry(
        admin("StageImport", ImportId="$id", Records=[{"Place": "2", "Json": IMPORTED.replace(NEW, "more")}]),
        before=[STAGE],
        after=[admin("AbandonImport", ImportId="$id")],
    ),
    Entry(admin("FinishImport", ImportId="$id"), before=[STAGE], after=[DELETE_TABLE]),
    Entry(admin("AbandonImport", ImportId="$id"), before=[STAGE]),
]
