"""A failure of the disk or of S3 is the server's, and only a bad location is the caller's."""

import resource

import pytest
from botocore.exceptions import ClientError

from checks import needs_linux
from iceberg_rest import NEW_TABLE, TABLE, TABLES, Rest, set_properties
from mock_s3 import MockS3

ACCOUNT = "123456789012"
COMMIT = {"updates": [set_properties(a="1")]}


def with_table(server):
    server.client(ACCOUNT).create_database(DatabaseInput={"Name": "db"})
    rest = Rest(server, ACCOUNT)
    rest("POST", TABLES, NEW_TABLE | {"location": "s3://lake/t"})
    return rest


@needs_linux("prlimit")
def test_a_disk_that_takes_no_more(start_server, tmp_path):
    (tmp_path / "lake").mkdir()
    server = start_server("--s3-dir", tmp_path)
    rest = with_table(server)
    before = rest("GET", TABLE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    status, kind, message = rest.refusal("POST", TABLE, COMMIT)
    assert (status, kind, "File too large" in message) == (500, "InternalService", True)
    assert rest.refusal("POST", TABLES, NEW_TABLE | {"name": "u", "location": "s3://lake/u"})[0] == 500
    table = {"Name": "u", "TableType": "EXTERNAL_TABLE", "StorageDescriptor": {"Location": "s3://lake/u"}}
    with pytest.raises(ClientError, match=r"InternalServiceException.*File too large"):
        server.client(ACCOUNT).create_table(
            DatabaseName="db", TableInput=table, OpenTableFormatInput={"IcebergInput": {"MetadataOperation": "CREATE"}}
        )
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert rest("GET", TABLE) == before
    assert len(list((tmp_path / "lake/t/metadata").iterdir())) == 1
    assert rest("POST", TABLE, COMMIT)["metadata"]["properties"]["a"] == "1"


@pytest.mark.parametrize("path", ["-absent/t", "/file/t", "/" + "n" * 300])
def test_a_location_that_cannot_be_is_the_callers_mistake(rest, bucket, path):
    (bucket / "file").touch()
    body = NEW_TABLE | {"location": f"s3://{bucket.name}{path}"}
    assert rest.refusal("POST", TABLES, body)[:2] == (400, "InvalidInput")


@pytest.fixture
def s3():
    with MockS3() as s3:
        yield s3


@pytest.fixture
def over_s3(s3, start_server):
    return with_table(start_server("--s3-endpoint", s3.url))


@pytest.mark.parametrize("method", ["GET", "PUT"])
def test_whose_fault_an_answer_of_s3_is(s3, over_s3, method):
    for answer, code, expected in [
        (403, "AccessDenied", 400),
        (404, "NoSuchBucket", 400),
        (400, "KeyTooLongError", 400),
        (403, "SignatureDoesNotMatch", 500),
        (400, "ExpiredToken", 500),
        (405, "MethodNotAllowed", 500),
        (507, "XMinioStorageFull", 500),
    ]:
        s3.interfere = lambda request, answer=answer, code=code: (
            request.command == method and request.refuse(answer, code)
        )
        status, _, message = over_s3.refusal("POST", TABLE, COMMIT)
        assert (status, code in message) == (expected, True)


@pytest.mark.parametrize("code", ["ConditionalRequestConflict", "OperationAborted"])
def test_a_conflict_of_writes_is_tried_again(s3, over_s3, code):
    conflicts = [code, code]
    s3.interfere = lambda request: request.command == "PUT" and conflicts and request.refuse(409, conflicts.pop())
    over_s3("POST", TABLE, COMMIT)
    assert (conflicts, over_s3("GET", TABLE)["metadata"]["properties"]["a"]) == ([], "1")
