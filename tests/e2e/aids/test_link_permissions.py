"""A caller who is allowed only a link learns nothing of its target, and changes nothing there.

The database `link` leads to `db`, and each table of `home` to the one of its name in `db`. Each request is sent once
with the target there and once with it gone. The two answers must be the same, with their messages and hints.
"""

import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from botocore.exceptions import ClientError

from athena_client import client_of
from checks import refused
from iceberg_rest import ID, Rest
from lakes import create_crawler, last_crawl, projection, write_parquet
from linked_requests import ON_WHOLE_CATALOGS, OPTIMIZER, STATISTICS, athena_calls, calls, rest_requests, statements
from policy_documents import DENIED, WITH_MFA, document, statement
from programs import DEFAULT_ACCOUNT, DEFAULT_REGION, ROOT, Server
from raw_calls import Grpc, Http, paths_in
from raw_http import signed
from resource_links import link_database, link_table
from shapes import TABLE, add_partitions, columns, create_table

# The access keys. The first has no policy.
OWNER, BOTH_ENDS, LINK_ONLY = "owner", "both-ends", "link-only"
KINDS = ("database", "table", "userDefinedFunction")
LINKS = ["catalog", *(f"{kind}/{database}*" for kind in KINDS for database in ("link", "home", "new"))]
PASS_ROLE = {"Effect": "Allow", "Action": "iam:PassRole", "Resource": "*"}
USE_ATHENA = {"Effect": "Allow", "Action": "athena:*", "Resource": "*"}
PARQUET = {
    "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
    "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
}

either_link = pytest.mark.parametrize("database", ["link", "home"])


class Linked:
    """A server whose links are in the default region, and whose target is in `region`."""

    def __init__(self, server, lake, region):
        self.server, self.lake, self.region = server, lake, region
        self.owner = Http(server, OWNER)
        self._create_target()
        self._create_links()
        self._on_snapshots("SaveSnapshot", "present")
        server.client(OWNER, region).delete_database(Name="db")
        self._on_snapshots("SaveSnapshot", "absent")
        self.attach(LINK_ONLY, statement("*", *LINKS), PASS_ROLE, statement("*", "crawler/*"))
        self.attach(BOTH_ENDS, statement("*"), PASS_ROLE)

    def _create_target(self):
        glue = self.server.client(OWNER, self.region)
        glue.create_database(DatabaseInput={"Name": "db", "Parameters": {"a": "secret"}}, Tags={"team": "secret"})
        for value in "12":
            write_parquet(self.lake / f"lake/secret/k={value}/a.parquet", {"id": [1], "secret": [1]})
        descriptor = PARQUET | {"Location": "s3://lake/secret", "Columns": columns("id:bigint", "secret:bigint")}
        create_table(glue, "k:string", indexes={"by_k": ["k"]})
        table = {"Name": "t", "PartitionKeys": columns("k:string"), "StorageDescriptor": descriptor}
        glue.update_table(DatabaseName="db", TableInput=table)
        add_partitions(glue, [["1"]], StorageDescriptor=descriptor | {"Location": "s3://lake/secret/k=1"})
        glue.update_column_statistics_for_table(**TABLE, **STATISTICS)
        glue.update_column_statistics_for_partition(**TABLE, PartitionValues=["1"], **STATISTICS)
        projected = projection(k={"type": "enum", "values": "secret"})
        create_table(glue, "k:string", name="p", StorageDescriptor=descriptor, Parameters=projected)
        glue.create_user_defined_function(DatabaseName="db", FunctionInput={"FunctionName": "f", "ClassName": "secret"})
        name, value = signed(OWNER, self.region).split(": ")
        schema = {"type": "struct", "fields": [ID, ID | {"id": 2, "name": "secret"}]}
        body = {"name": "i", "location": "s3://lake/iceberg-secret", "schema": schema}
        assert Rest(self.server, OWNER).send("POST", "namespaces/db/tables", body, **{name: value})[0] == 200
        glue.create_table_optimizer(
            CatalogId=DEFAULT_ACCOUNT, DatabaseName="db", TableName="i", Type="compaction", **OPTIMIZER
        )

    def _create_links(self):
        glue = self.server.client(OWNER)
        link_database(glue, "link", "db", Region=self.region)
        glue.create_database(DatabaseInput={"Name": "home"})
        glue.create_user_defined_function(DatabaseName="home", FunctionInput={"FunctionName": "f"})
        for table in "tpi":
            link_table(glue, f"home.{table}", f"db.{table}", Region=self.region)

    def call(self, operation, request, region=DEFAULT_REGION):
        answer = self.owner.send(operation, json.dumps(request).encode(), region)
        assert not answer.error
        return answer.body

    def attach(self, key, *allowed):
        self.call("SetAccessPolicy", {"AccessKey": key, "PolicyInJson": json.dumps(document(*allowed, USE_ATHENA))})

    def _on_snapshots(self, operation, name):
        for region in {DEFAULT_REGION, self.region}:
            self.call(operation, {"Name": name}, region)

    def restore(self, name="present"):
        self._on_snapshots("RestoreSnapshot", name)

    def target(self):
        """All that is stored of it, with its Iceberg files."""
        lines = self.call("ExportCatalog", {}, self.region)["Text"].splitlines()
        records = [line for line in lines if '"db"' in line and '"Target' not in line]
        assert records
        return records, sorted(self.lake.glob("lake/iceberg-secret/metadata/*"))

    def hidden(self, ask, label):
        """Asserts the rule for `ask(key)`. Returns the answer to a caller who is allowed both ends."""
        self.restore("absent")
        without_target = ask(LINK_ONLY)
        self.restore()
        before = self.target()
        answer = ask(LINK_ONLY)
        assert answer == without_target, label
        assert "secret" not in str(answer), label
        assert self.target() == before, label
        self.restore()
        return ask(BOTH_ENDS)


@pytest.fixture(scope="module", params=[DEFAULT_REGION, "eu-west-1"])
def linked(request, tmp_path_factory):
    lake = tmp_path_factory.mktemp("lake")
    server = Server(tmp_path_factory.mktemp("server"), ["--s3-dir", lake])
    try:
        linked = Linked(server, lake, request.param)
        with linked.owner.connection:
            yield linked
    finally:
        server.stop()


def without_ids(answer):
    return re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "", str(answer))


def source(path):
    return (ROOT / "server" / path).read_text()


def test_every_operation_that_can_name_a_link_is_covered(linked):
    def members(method):
        return [path[-1].name for message in (method.input_type, method.output_type) for path in paths_in(message)]

    def is_about_tables(method):
        return re.search("Database|Table|Partition|Sql", method.name) or any(
            re.search("database|table_name|^resource_arn$", member) for member in members(method)
        )

    operations = linked.owner.methods
    assert calls("link").keys() | ON_WHOLE_CATALOGS <= operations.keys()
    uncovered = {name for name, method in operations.items() if is_about_tables(method)}
    uncovered -= calls("link").keys() | ON_WHOLE_CATALOGS
    # A crawler's calls only store names, and crawls are tested below, as is the log. The others are on the catalog.
    crawlers = {"CreateCrawler", "UpdateCrawler", "GetCrawler", "GetCrawlers", "BatchGetCrawlers", "GetCrawlReport"}
    catalogs = {"CreateCatalog", "UpdateCatalog", "GetCatalog", "GetCatalogs"}
    policies = {"PutResourcePolicy", "GetResourcePolicy", "DeleteResourcePolicy"}
    # ExplainAccess answers no key that has a policy.
    assert uncovered == crawlers | catalogs | policies | {"GetRequestLog", "ExplainAccess"}


def test_every_route_and_statement_is_covered():
    served = re.findall(r'\{"([A-Z]+)",\s+"([^"]+)"\},\s+(?!nullptr)\w', source("api/rest/endpoints.cc"))
    assert set(served) == rest_requests("link").keys()
    athena = re.findall(r"AthenaRow<athena::(\w+)>", source("api/rows/athena_rows.cc"))
    own_objects = "Quer|WorkGroup|Statement|DataCatalog|EngineVersion|Resource"
    assert {name for name in athena if not re.search(own_objects, name)} == athena_calls("link").keys()
    (kinds,) = re.findall(r"std::variant<([^>]*)>\s+action;", source("sql/ddl/statement.h"))
    assert set(re.findall(r"\w+", kinds)) == statements("link").keys()


@either_link
@pytest.mark.parametrize("protocol", [Http, Grpc])
def test_glues_operations_and_ours(linked, database, protocol):
    with contextlib.ExitStack() as stack:
        clients = {key: protocol(linked.server, key) for key in (LINK_ONLY, BOTH_ENDS)}
        for client in clients.values():
            stack.enter_context(client.connection)
        for operation, requests in calls(database).items():
            for request in requests:

                def ask(key, operation=operation, request=request):
                    answer = clients[key].ask(operation, request)
                    error = without_ids(answer.error)
                    # gRPC's details hold a map, whose entries come in any order.
                    return answer.body, sorted(error) if protocol is Grpc else error

                body, error = linked.hidden(ask, operation)
                # A table link has only its own one version to delete.
                if database == "link" or "DeleteTableVersion" not in operation:
                    assert not error, operation
                    assert not (body.get("Errors") or body.get("Failures")), operation


@either_link
def test_icebergs_routes(linked, database):
    for route, request in rest_requests(database).items():

        def send(key, request=request):
            status, body = Rest(linked.server, key).send(*request)
            is_new_table = status == 200 and request[:2] == ("POST", "namespaces/home/tables")
            return status, None if is_new_table else body

        status, _ = linked.hidden(send, route)
        is_not_empty = database == "home" and route == ("DELETE", "namespaces/{namespace}")
        assert status in ([409] if is_not_empty else [200, 204]), route


@either_link
@pytest.mark.parametrize("table", ["i", "t"])
@pytest.mark.parametrize("method", ["GET", "HEAD"])
def test_loading_a_table_is_denied(linked, database, table, method):
    linked.restore()
    assert Rest(linked.server, LINK_ONLY).send(method, f"namespaces/{database}/tables/{table}")[0] == 403


def test_dropping_a_table_link_needs_nothing_on_its_target(linked):
    linked.restore()
    assert Rest(linked.server, LINK_ONLY).send("DELETE", "namespaces/home/tables/i")[0] == 204
    assert [table["Name"] for table in linked.call("GetTables", {"DatabaseName": "home"})["TableList"]] == ["p", "t"]


def ask_athena(athena, operation, **request):
    try:
        reply = getattr(athena, re.sub("(?<=.)(?=[A-Z])", "_", operation).lower())(**request)
    except ClientError as error:
        return {"Error": error.response["Error"]}
    return {name: value for name, value in reply.items() if name != "ResponseMetadata"}


def run_statement(athena, text):
    output = {"OutputLocation": "s3://lake/results"}
    started = ask_athena(athena, "StartQueryExecution", QueryString=text, ResultConfiguration=output)
    if "Error" in started:
        return "REFUSED", started
    status = athena.get_query_execution(**started)["QueryExecution"]["Status"]
    if status["State"] != "SUCCEEDED":
        return status["State"], status["StateChangeReason"]
    return status["State"], athena.get_query_results(**started)["ResultSet"]


@either_link
def test_athenas_operations_and_statements(linked, database):
    athena = {key: client_of(linked.server, key) for key in (LINK_ONLY, BOTH_ENDS)}
    for name, request in athena_calls(database).items():
        answer = linked.hidden(lambda key, n=name, r=request: without_ids(ask_athena(athena[key], n, **r)), name)
        assert "'Error'" not in answer
    for kind, texts in statements(database).items():
        for text in texts:
            answer = linked.hidden(lambda key, text=text: without_ids(run_statement(athena[key], text)), text)
            renames_a_link = (kind, database) == ("RenameTable", "home")
            if kind != "NotRun" and not renames_a_link and text != f"DROP DATABASE {database}":
                assert "SUCCEEDED" in answer, text


def test_altering_a_target_that_cannot_be_read_keeps_its_other_properties(linked):
    linked.restore()
    linked.attach("blind", statement("*", *LINKS), statement("UpdateDatabase"))
    state, _ = run_statement(client_of(linked.server, "blind"), "ALTER DATABASE link SET DBPROPERTIES ('b' = '1')")
    assert state == "SUCCEEDED"
    target = linked.call("GetDatabase", {"Name": "db"}, linked.region)["Database"]
    assert target["Parameters"] == {"a": "secret", "b": "1"}


@pytest.mark.parametrize(
    "text",
    [
        "ALTER TABLE home.t SET TBLPROPERTIES ('a' = '1')",
        "ALTER TABLE home.p SET TBLPROPERTIES ('a' = '1')",
        "ALTER TABLE home.i SET TBLPROPERTIES ('a' = '1')",
        "ALTER TABLE home.p SET LOCATION 's3://lake/new'",
        "ALTER TABLE home.p ADD COLUMNS (added int)",
        "ALTER TABLE home.t ADD PARTITION (k = '3')",
        "ALTER TABLE home.t DROP IF EXISTS PARTITION (k = '1')",
        "ALTER TABLE home.t PARTITION (k = '1') SET LOCATION 's3://lake/new'",
        "MSCK REPAIR TABLE home.t",
        "SHOW CREATE TABLE home.t",
    ],
)
def test_a_statement_does_not_take_a_link_for_a_target_that_cannot_be_read(linked, text):
    linked.restore()
    before = linked.target()
    writes = [statement(action) for action in ("Update*", "Batch*", "GetPartition*")]
    linked.attach("blind", statement("*", *LINKS), *writes)
    state, reason = run_statement(client_of(linked.server, "blind"), text)
    assert (state, "not authorized to perform: glue:GetTable " in str(reason)) == ("FAILED", True), reason
    assert linked.target() == before


@either_link
@pytest.mark.parametrize("is_catalog_target", [True, False])
def test_a_crawl_looks_through_no_link(linked, database, is_catalog_target):
    write_parquet(linked.lake / "lake/new/t/a.parquet", {"id": [1]})

    def crawl(key):
        glue = linked.server.client(key)
        more = {"DatabaseName": database}
        if is_catalog_target:
            more["Targets"] = {"CatalogTargets": [{"DatabaseName": database, "Tables": ["t"]}]}
            more["SchemaChangePolicy"] = {"DeleteBehavior": "LOG"}
        create_crawler(glue, "s3://lake/new/t", **more)
        glue.start_crawler(Name="c")
        last = last_crawl(glue)
        return last["Status"], last.get("ErrorMessage", "")

    status, message = linked.hidden(crawl, "crawl")
    if database == "home" and not is_catalog_target:  # The link has the table's name, so the table gets another.
        assert status == "SUCCEEDED"
    else:
        assert "is a resource link to db" in message


@either_link
def test_the_log_quotes_no_table_that_its_reader_may_not_read(linked, database):
    linked.restore()
    linked.call("ClearRequestLog", {})
    linked.call("CreatePartition", TABLE | {"PartitionInput": {"Values": ["007"]}}, linked.region)
    linked.call("GetPartitions", {"DatabaseName": database, "TableName": "t", "Expression": "k = '7'"})
    for key, is_shown in ((LINK_ONLY, False), (BOTH_ENDS, True)):
        reader = Http(linked.server, key)
        with reader.connection:
            assert ("'007'" in str(reader.ask("GetRequestLog", {}).body)) == is_shown


@either_link
@pytest.mark.parametrize(
    ("operation", "members", "actions"),
    [
        ("ProjectPartitions", {"TableName": "p"}, "GetTable"),
        ("SkipPartitions", {"Count": 1}, "GetTable GetPartitions"),
        ("ListDataFiles", {}, "GetTable GetPartitions"),
        ("RepairTable", {"DryRun": True, "DropMissing": True}, "GetTable GetPartitions"),
        ("RepairTable", {}, "GetTable GetPartitions BatchCreatePartition"),
        ("RepairTable", {"DropMissing": True}, "GetTable GetPartitions BatchCreatePartition BatchDeletePartition"),
    ],
)
def test_a_tool_needs_the_actions_that_it_stands_for(linked, database, operation, members, actions):
    linked.restore()
    request = {"DatabaseName": database, "TableName": "t"} | members
    tool = Http(linked.server, "tool")
    with tool.connection:
        for action in actions.split():
            for end in (database, "db"):
                linked.attach("tool", statement(actions), statement(action, f"table/{end}/*", effect="Deny"))
                assert f"glue:{action} on resource" in tool.ask(operation, request).error
        linked.attach("tool", statement(actions))
        assert not tool.ask(operation, request).error


def test_a_hint_names_no_other_catalog(linked):
    linked.restore()
    linked.attach("elsewhere", statement("*") | {"Resource": "arn:aws:glue:ap-south-1:*"})
    for key, is_named in ((OWNER, True), ("elsewhere", False)):
        with refused("EntityNotFoundException") as refusal:
            linked.server.client(key, "ap-south-1").get_database(Name="db")
        assert (linked.region in refusal.hint) == is_named


def test_a_target_that_cannot_be_decided_is_not_hidden_in_silence(linked):
    linked.restore()
    glue = linked.server.client("unsure")
    unsure = statement("*", "table/db/t", effect="Deny") | {"Condition": WITH_MFA}
    linked.attach("unsure", statement("*"), unsure)
    with refused("InvalidInputException") as refusal:
        glue.get_table(DatabaseName="home", Name="t")
    assert "does not evaluate" in refusal.message
    linked.attach("unsure", statement("*"), unsure, statement("*", "table/home/t", effect="Deny"))
    assert [table["Name"] for table in glue.get_tables(DatabaseName="home")["TableList"]] == ["i", "p"]


def test_writes_that_arrive_together_each_need_their_own_action(linked):
    linked.restore()
    linked.attach("writer", statement("*", *LINKS), statement("CreatePartition"))
    table = {"DatabaseName": "home", "TableName": "t"}

    def write(thread):
        writer = Http(linked.server, "writer")
        with writer.connection:
            for number in range(50):
                created = writer.ask("CreatePartition", table | {"PartitionInput": {"Values": [f"{thread}-{number}"]}})
                assert not created.error
                assert DENIED in writer.ask("DeletePartition", table | {"PartitionValues": ["1"]}).error

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))
