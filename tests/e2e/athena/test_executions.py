"""The life of a query's execution, and its results, on mocks of Trino and S3."""

import json
import re
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from athena_queries import Athena
from checks import refused, wait_until
from gluepot.catalog import Catalog
from mock_s3 import MockS3
from mock_trino import MockTrino, error_page, rows_page

REUSE = {"ResultReuseConfiguration": {"ResultReuseByAgeConfiguration": {"Enabled": True}}}
HELD = "SELECT 'hold'"
OUT = "s3://lake/out/"


@pytest.fixture
def s3():
    with MockS3() as mock:
        yield mock


@pytest.fixture
def release():
    """Setting it lets the held queries end."""
    return threading.Event()


@pytest.fixture
def trino(release):
    """Words in a statement say what comes of it. `rows N of WIDTH` gives the numbers below N, padded to WIDTH."""

    def answer(statement):
        if "unparsable" in statement.sql:
            yield error_page("SYNTAX_ERROR", "no viable alternative")
        rows = re.search(r"rows (\d+)(?: of (\d+))?", statement.sql)
        count, width = map(int, rows.groups("1")) if rows else (0, 0)
        yield rows_page(*(str(n).zfill(width) for n in range(count)))
        if "then fail" in statement.sql:
            yield error_page("DIVISION_BY_ZERO", "Division by zero")
        while statement.sql == HELD and not release.wait(1):
            yield {}

    with MockTrino("http://127.0.0.1") as mock:
        mock.answer = answer
        yield mock


@pytest.fixture
def server(s3, trino, start_server):
    return start_server("--s3-endpoint", s3.url, "--trino", trino.url)


@pytest.fixture
def athena(server):
    return Athena(server, "123456789012", "db", OUT)


def queries_of(trino):
    return [statement for statement in trino.begun if " CATALOG " not in statement.sql]


def state_of(athena, id_):
    return athena.client.get_query_execution(QueryExecutionId=id_)["QueryExecution"]["Status"]["State"]


def values_of(athena, id_, page_size=1000):
    pages = athena.client.get_paginator("get_query_results").paginate(
        QueryExecutionId=id_, PaginationConfig={"PageSize": page_size}
    )
    return list(pages.search("ResultSet.Rows[].Data[0].VarCharValue"))


def with_policy(server, *statements):
    policy = {"Statement": [{"Effect": "Allow", "Action": "athena:*", "Resource": "*"}, *statements]}
    assert server.cli("policy", "set", "key", "-", stdin=json.dumps(policy)).returncode == 0
    return Athena(server, "key", "db", OUT)


def test_rows_come_in_pages_and_as_a_file(athena, s3):
    execution = athena.run("SELECT 'rows 1200'")
    id_ = execution["QueryExecutionId"]
    assert execution["ResultConfiguration"]["OutputLocation"] == f"{OUT}{id_}.csv"
    assert sorted(s3.written) == [f"out/{id_}.csv", f"out/{id_}.csv.metadata"]
    expected = ["c", *map(str, range(1200))]
    assert s3.written[f"out/{id_}.csv"].decode() == "".join(f'"{value}"\n' for value in expected)
    assert values_of(athena, id_, 700) == expected
    first = athena.client.get_query_results(QueryExecutionId=id_)
    assert (len(first["ResultSet"]["Rows"]), first["UpdateCount"]) == (1000, 0)
    second = athena.client.get_query_results(QueryExecutionId=id_, NextToken=first["NextToken"])
    assert second["ResultSet"]["ResultSetMetadata"] == first["ResultSet"]["ResultSetMetadata"]
    with refused("InvalidRequestException") as refusal:
        athena.client.get_query_results(QueryExecutionId=id_, QueryResultType="DATA_MANIFEST")
    assert refusal.message.endswith(f"query {id_} does not generate a manifest file.")

    runtime = athena.client.get_query_runtime_statistics(QueryExecutionId=id_)["QueryRuntimeStatistics"]
    assert runtime["Rows"]["OutputRows"] == 1200
    parts = ["ServicePreProcessing", "QueryQueue", "EngineExecution", "ServiceProcessing"]
    total = sum(runtime["Timeline"][f"{part}TimeInMillis"] for part in parts)
    assert total == execution["Statistics"]["TotalExecutionTimeInMillis"]


def test_bad_syntax_makes_no_execution_and_a_failure_no_file(athena, s3):
    with refused("InvalidRequestException", "no viable alternative"):
        athena.start("SELECT 'unparsable'")
    assert athena.client.list_query_executions()["QueryExecutionIds"] == []
    reason = "DIVISION_BY_ZERO: Division by zero"
    error = athena.failure("SELECT 'rows 10 then fail'")["AthenaError"]
    assert error == {"ErrorCategory": 2, "ErrorType": 1001, "Retryable": False, "ErrorMessage": reason}
    assert s3.written == {}


@pytest.mark.parametrize("statement", [HELD, "INSERT INTO t VALUES 'hold'"])
def test_a_missing_bucket_is_refused(athena, statement):
    with refused("InvalidRequestException", "Unable to verify/create output bucket absent"):
        athena.start(statement, ResultConfiguration={"OutputLocation": "s3://absent/"})
    assert athena.client.list_query_executions()["QueryExecutionIds"] == []


def test_queries_wait_their_turn_and_can_be_stopped(athena, release, s3):
    with ThreadPoolExecutor(27) as pool:
        ids = list(pool.map(lambda _: athena.start(HELD), range(27)))
    queued = [id_ for id_ in ids if state_of(athena, id_) == "QUEUED"]
    assert len(queued) == 2
    with refused("InvalidRequestException", "Query has not yet finished. Current state: QUEUED"):
        values_of(athena, queued[0])
    for id_ in queued[0], next(id_ for id_ in ids if id_ not in queued):
        athena.client.stop_query_execution(QueryExecutionId=id_)
        status = athena.wait(id_)["Status"]
        assert (status["State"], status["StateChangeReason"]) == ("CANCELLED", "Query cancelled by user")
        assert "AthenaError" not in status
        with refused("InvalidRequestException", "Could not find results"):
            values_of(athena, id_)
    wait_until(lambda: state_of(athena, queued[1]) == "RUNNING")
    assert s3.written == {}
    release.set()
    assert [athena.wait(id_)["Status"]["State"] for id_ in ids].count("SUCCEEDED") == 25


@pytest.mark.parametrize("command", [["reset", "--yes"], ["snapshot", "restore", "s"], None])
def test_what_runs_is_cancelled_by_a_reset_a_restore_or_a_stop(athena, server, trino, command):
    assert server.cli("snapshot", "save", "s").returncode == 0
    athena.start(HELD)
    assert (server.cli(*command).returncode if command else server.stop()) == 0
    assert [query.cancelled for query in queries_of(trino)] == [True]


def test_a_repeated_token_runs_nothing(athena, trino):
    token = {"ClientRequestToken": str(uuid.uuid4())}
    assert athena.start("SELECT ?", ExecutionParameters=["1"], **token) == athena.start(
        "SELECT ?", ExecutionParameters=["1"], **token
    )
    assert len(queries_of(trino)) == 1
    with refused("InvalidRequestException", "Idempotent parameters do not match"):
        athena.start("SELECT ?", ExecutionParameters=["2"], **token)


def test_a_result_is_reused_only_on_request_and_while_its_file_lasts(athena, server, s3, trino):
    def is_reused(client=athena, **more):
        s3.keys = list(s3.written)
        before = len(queries_of(trino))
        execution = client.run("SELECT 'rows 2'", **more)
        assert values_of(client, execution["QueryExecutionId"]) == ["c", "0", "1"]
        assert execution["ResultConfiguration"]["OutputLocation"].removeprefix("s3://lake/") in s3.written
        reused = execution["Statistics"]["ResultReuseInformation"]["ReusedPreviousResult"]
        assert len(queries_of(trino)) == before + (not reused)
        return reused

    assert [is_reused(**REUSE), is_reused(**REUSE), is_reused()] == [False, True, False]
    by_age = {"ResultReuseByAgeConfiguration": {"Enabled": True, "MaxAgeInMinutes": 0}}
    assert not is_reused(ResultReuseConfiguration=by_age)
    assert not is_reused(QueryExecutionContext={"Database": "other"}, **REUSE)
    assert not is_reused(with_policy(server), **REUSE)
    encrypted = {"OutputLocation": OUT, "EncryptionConfiguration": {"EncryptionOption": "SSE_S3"}}
    assert not is_reused(ResultConfiguration=encrypted, **REUSE)
    s3.written.clear()
    assert not is_reused(**REUSE)


def test_a_result_that_its_caller_may_not_read_is_not_reused(server, s3, trino):
    athena = with_policy(server, {"Effect": "Deny", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::lake/out/*"})
    for _ in range(2):
        athena.run("SELECT 1", **REUSE)
        s3.keys = list(s3.written)
    assert len(queries_of(trino)) == 2


@pytest.mark.parametrize(
    ("statement", "is_reused"),
    [
        ("SELECT rand()", False),
        ('SELECT "UUID" ()', False),
        ("SELECT current_date", False),
        ("SELECT * FROM t TABLESAMPLE BERNOULLI (5)", False),
        ("SELECT * FROM t LIMIT 1", False),
        ("SELECT * FROM t FETCH FIRST ROW ONLY", False),
        ("SELECT rank() OVER (ORDER BY n) FROM t LIMIT 1", False),
        ("SELECT * FROM (SELECT * FROM t LIMIT 1) ORDER BY n", False),
        ("SELECT ?", False),
        ("SELECT * FROM t ORDER BY (n) LIMIT 1", True),
        ("SELECT rand, 'rand()' limit FROM t -- now()", True),
    ],
)
def test_only_a_deterministic_query_is_reused(athena, s3, statement, is_reused):
    parameters = {"ExecutionParameters": ["random()"]} if "?" in statement else {}
    athena.run(statement, **parameters, **REUSE)
    s3.keys = list(s3.written)
    statistics = athena.run(statement, **parameters, **REUSE)["Statistics"]
    assert statistics["ResultReuseInformation"]["ReusedPreviousResult"] == is_reused


def test_reuse_looks_into_views(start_server, s3):
    server = start_server("--s3-endpoint", s3.url)
    catalog, athena = Catalog(server.url, server.endpoint), Athena(server, "123456789012", "db", OUT)
    catalog.add_query_result("FROM above", [{"n": 1}])
    catalog.sql("CREATE DATABASE db; CREATE VIEW db.below AS SELECT 0 n")
    catalog.sql("CREATE VIEW db.above AS SELECT n FROM db.below")

    def is_reused():
        s3.keys = list(s3.written)
        statistics = athena.run("SELECT n FROM above", **REUSE)["Statistics"]
        return statistics["ResultReuseInformation"]["ReusedPreviousResult"]

    for value, repeats in [("1", True), ("2", True), ("rand()", False), ("3", True)]:
        catalog.sql(f"CREATE OR REPLACE VIEW db.below AS SELECT {value} n")
        assert [is_reused(), is_reused()] == [False, repeats], value


@pytest.mark.parametrize("end", ["SUCCEEDED", "FAILED", "CANCELLED"])
def test_parts_go_up_while_rows_arrive_and_only_a_success_keeps_them(athena, s3, trino, release, end):
    wide = "x" * 2**20

    def answer(_):
        yield rows_page(*[wide] * 6)
        while not release.wait(0.05):
            yield {}
        # With the header and the quotes, the file is exactly two parts.
        yield error_page("DIVISION_BY_ZERO", "m") if end == "FAILED" else rows_page((wide * 4)[25:])

    trino.answer = answer
    id_ = athena.start("SELECT 1")
    wait_until(lambda: any(s3.uploads.values()))
    assert (state_of(athena, id_), s3.written) == ("RUNNING", {})
    if end == "CANCELLED":
        athena.client.stop_query_execution(QueryExecutionId=id_)
    release.set()
    assert (athena.wait(id_)["Status"]["State"], s3.uploads) == (end, {})
    if end == "SUCCEEDED":
        assert s3.written[f"out/{id_}.csv"].decode().split('"')[1::2] == ["c", *[wide] * 6, (wide * 4)[25:]]
        assert sum("partNumber" in request["path"] for request in s3.requests) == 2
    else:
        assert s3.written == {}


def test_a_large_result_goes_up_in_parts_or_not_at_all(athena, s3):
    statement = "SELECT 'rows 110 of 100000'"
    id_ = athena.run(statement)["QueryExecutionId"]
    expected = ["c", *(str(n).zfill(100_000) for n in range(110))]
    assert s3.written[f"out/{id_}.csv"].decode() == "".join(f'"{value}"\n' for value in expected)
    assert values_of(athena, id_) == expected
    s3.written.clear()
    for interfere, cause in [
        (
            lambda request: request.query.get("partNumber") == "2" and request.refuse(403, "AccessDenied"),
            "AccessDenied",
        ),
        (
            lambda request: (
                b"<Part>" in getattr(request, "body", b"")
                and request.command == "POST"
                and request.refuse(200, "InternalError")
            ),
            "did not complete the upload (InternalError",
        ),
    ]:
        s3.interfere = interfere
        assert cause in athena.failure(statement)["StateChangeReason"]
        assert (s3.written, s3.uploads) == ({}, {})


def test_an_old_result_is_read_from_its_bucket_or_refused(athena, s3):
    statement = "SELECT 'rows 1 of 70000'"
    athena.client.create_work_group(Name="m", Configuration={"ManagedQueryResultsConfiguration": {"Enabled": True}})
    managed = athena.run(statement, WorkGroup="m", ResultConfiguration={})["QueryExecutionId"]
    assert (values_of(athena, managed), s3.written) == (["c", "0" * 70_000], {})
    with refused("InvalidRequestException") as refusal:
        athena.start(statement, WorkGroup="m")
    assert refusal.message.endswith("cannot be set together.")
    ids = [athena.run(statement)["QueryExecutionId"] for _ in range(65)]
    assert values_of(athena, ids[0]) == ["c", "0" * 70_000]
    s3.written.clear()
    for id_, cause in (managed, "Could not find results"), (ids[0], "NoSuchKey"):
        with refused("InvalidRequestException") as refusal:
            values_of(athena, id_)
        assert cause in refusal.message


def test_a_workgroup_gives_or_enforces_its_location(athena):
    def folder_of(statement, group, **more):
        execution = athena.run(statement, WorkGroup=group, **more)
        assert execution["WorkGroup"] == group
        return execution["ResultConfiguration"]["OutputLocation"].rpartition("/")[0]

    for name, enforces in ("lax", False), ("strict", True):
        results = {"OutputLocation": f"s3://lake/{name}"}
        athena.client.create_work_group(
            Name=name, Configuration={"ResultConfiguration": results, "EnforceWorkGroupConfiguration": enforces}
        )
    for statement in "SELECT 1", "SHOW DATABASES":
        assert folder_of(statement, "lax") == "s3://lake/out"
        assert folder_of(statement, "lax", ResultConfiguration={}) == "s3://lake/lax"
        assert folder_of(statement, "strict") == "s3://lake/strict"
    listed = [athena.client.list_query_executions(WorkGroup=name) for name in ("primary", "lax", "strict")]
    assert [len(each["QueryExecutionIds"]) for each in listed] == [0, 4, 2]
    with refused("InvalidRequestException") as refusal:
        athena.start("CREATE TABLE t WITH (external_location = 's3://lake/t') AS SELECT 1 n", WorkGroup="strict")
    assert "enforces a centralized output location" in refusal.message
    athena.client.update_work_group(WorkGroup="lax", State="DISABLED")
    with refused("InvalidRequestException", "WorkGroup lax is disabled."):
        athena.start("SELECT 1", WorkGroup="lax")
    with refused("InvalidRequestException") as refusal:
        athena.start("SELECT 1", EngineVersion="DuckDB")
    assert "DuckDB" in refusal.message


def test_a_workgroup_may_set_the_least_encryption(athena):
    def results(option):
        return {"OutputLocation": OUT, "EncryptionConfiguration": {"EncryptionOption": option, "KmsKey": "k"}}

    def option_of(**more):
        execution = athena.run("SELECT 1", WorkGroup="kms", **more)
        return execution["ResultConfiguration"]["EncryptionConfiguration"]["EncryptionOption"]

    def update(**settings):
        athena.client.update_work_group(WorkGroup="kms", ConfigurationUpdates=settings)

    settings = {"ResultConfiguration": results("SSE_KMS"), "EnforceWorkGroupConfiguration": False}
    athena.client.create_work_group(Name="kms", Configuration=settings)
    assert option_of(ResultConfiguration=results("SSE_S3")) == "SSE_S3"
    update(EnableMinimumEncryptionConfiguration=True)
    assert option_of() == "SSE_KMS"
    with refused("InvalidRequestException", "The encryption option SSE_S3 is below the workgroup's minimum, SSE_KMS."):
        option_of(ResultConfiguration=results("SSE_S3"))
    update(EnforceWorkGroupConfiguration=True)
    assert option_of(ResultConfiguration=results("SSE_S3")) == "SSE_KMS"


def test_bad_syntax_in_the_filter_of_optimize_makes_no_execution(athena):
    athena.run("CREATE DATABASE db")
    athena.run("CREATE TABLE t (n int) LOCATION 's3://lake/t' TBLPROPERTIES ('table_type'='ICEBERG')")
    with refused("InvalidRequestException", "no viable alternative"):
        athena.start("OPTIMIZE t REWRITE DATA USING BIN_PACK WHERE unparsable n")
    assert len(athena.client.list_query_executions()["QueryExecutionIds"]) == 2


def test_a_policy_applies_to_the_executions_own_workgroup(athena, server):
    athena.client.create_work_group(Name="secret")
    id_ = athena.start("SELECT 1", WorkGroup="secret")
    client = with_policy(server, {"Effect": "Deny", "Action": "*", "Resource": "arn:*:workgroup/secret"}).client
    for call in (
        client.get_query_execution,
        client.get_query_results,
        client.get_query_runtime_statistics,
        client.stop_query_execution,
    ):
        with refused("AccessDeniedException"):
            call(QueryExecutionId=id_)
    with refused("AccessDeniedException"):
        client.batch_get_query_execution(QueryExecutionIds=[id_])
    assert client.get_query_execution(QueryExecutionId=athena.start("SELECT 1"))


def test_only_a_deny_counts_for_s3(server, trino, s3):
    athena = with_policy(server, {"Effect": "Deny", "Action": "s3:*", "Resource": "*"})
    for statement in "SELECT 1", "SHOW DATABASES":
        assert athena.failure(statement)["StateChangeReason"].startswith("Access denied when writing output to url")
    assert (queries_of(trino), s3.written) == ([], {})
    athena = with_policy(server, {"Effect": "Deny", "Action": "s3:Get*", "Resource": "arn:aws:s3:::lake/out/*"})
    with refused("AccessDeniedException"):
        athena.rows("SELECT 'rows 1'")
    assert athena.rows("SELECT 'rows 1'", ResultConfiguration={"OutputLocation": "s3://lake/other"}) == [("0",)]


def test_a_failure_is_logged_and_a_stop_is_not(athena, server):
    held = athena.start(HELD)
    athena.client.stop_query_execution(QueryExecutionId=held)
    assert athena.wait(held)["Status"]["State"] == "CANCELLED"
    athena.failure("SELECT 'then fail'")
    wait_until(lambda: "DIVISION_BY_ZERO" in server.log())
    assert "cancelled" not in server.log()
