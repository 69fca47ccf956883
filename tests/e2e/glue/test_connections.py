"""Connections, their types, and where their secrets show."""

import json
import stat
import subprocess

import pytest
from botocore.exceptions import ClientError

from checks import refused
from programs import BIN_DIR, TIMEOUT_SECONDS

SECRET = "hunter2"
NOT_FOUND, INVALID, VALIDATION = "EntityNotFoundException", "InvalidInputException", "ValidationException"
OPEN = {"JDBC_CONNECTION_URL": "jdbc:postgresql://db:5432/orders", "USERNAME": "etl"}
LOGIN = OPEN | {"PASSWORD": SECRET}
REST = {
    "ConnectionType": "REST-shop",
    "IntegrationType": "REST",
    "ConnectionProperties": {"Url": {"Name": "base", "Required": True, "PropertyType": "USER_INPUT"}},
    "ConnectorAuthenticationConfiguration": {"AuthenticationTypes": ["BASIC"]},
    "RestConfiguration": {
        "EntityConfigurations": {"orders": {"Schema": {"id": {"Name": "id", "FieldDataType": "INT"}}}}
    },
}


def connection(name="c", properties=LOGIN, kind="JDBC", **more):
    return {"Name": name, "ConnectionType": kind, "ConnectionProperties": properties} | more


def create(glue, *args, **more):
    return glue.create_connection(ConnectionInput=connection(*args, **more))


def get(glue, name="c", **more):
    return glue.get_connection(Name=name, **more)["Connection"]


def names(glue, **more):
    pages = glue.get_paginator("get_connections").paginate(**more, PaginationConfig={"PageSize": 2})
    return [each["Name"] for page in pages for each in page["ConnectionList"]]


def arn(account, resource):
    return f"arn:aws:glue:us-east-1:{account}:{resource}"


def test_a_connection_is_stored_replaced_and_deleted(glue):
    given = connection(Description="d", MatchCriteria=[], PhysicalConnectionRequirements={"SecurityGroupIdList": ["g"]})
    assert glue.create_connection(ConnectionInput=given)["CreateConnectionStatus"] == "READY"
    stored = get(glue)
    times = dict.fromkeys(["CreationTime", "LastUpdatedTime"], stored["CreationTime"])
    assert stored == given | times | {"ConnectionSchemaVersion": 1}
    with refused("AlreadyExistsException"):
        create(glue)
    with refused(INVALID, "A connection cannot be renamed"):
        glue.update_connection(Name="c", ConnectionInput=connection("other"))
    glue.update_connection(Name="c", ConnectionInput=connection(properties=OPEN | {"SECRET_ID": "s"}))
    updated = get(glue)
    assert updated["ConnectionProperties"] == OPEN | {"SECRET_ID": "s"}
    assert updated["CreationTime"] == stored["CreationTime"]
    assert "Description" not in updated
    glue.delete_connection(ConnectionName="c")
    assert names(glue) == []
    create(glue)
    assert names(glue) == ["c"]


def test_an_absent_connection_is_refused_in_each_calls_words(glue, account):
    for call in (
        lambda: get(glue),
        lambda: glue.test_connection(ConnectionName="c"),
        lambda: glue.list_entities(ConnectionName="c"),
        lambda: glue.describe_entity(ConnectionName="c", EntityName="e"),
        lambda: glue.get_entity_records(ConnectionName="c", EntityName="e", Limit=1),
    ):
        with refused(NOT_FOUND, f"Connection with name c in account {account} is not found"):
            call()
    with refused(NOT_FOUND, "Connection not found: c"):
        glue.update_connection(Name="c", ConnectionInput=connection())
    with refused(NOT_FOUND, "Connection not found"):
        glue.delete_connection(ConnectionName="c")


def test_listings_page_and_filter(glue):
    for name, criteria in {"a": ["x"], "b": ["x", "y"], "c": []}.items():
        create(glue, name, MatchCriteria=criteria)
    create(glue, "d", {}, "SALESFORCE")
    assert names(glue) == ["a", "b", "c", "d"]
    assert names(glue, Filter={"ConnectionType": "JDBC"}) == ["a", "b", "c"]
    assert names(glue, Filter={"MatchCriteria": ["y", "x"]}) == ["b"]
    assert names(glue, Filter={"ConnectionSchemaVersion": 2}) == ["d"]
    with refused(INVALID, "Unknown ConnectionType 'jdbc'"):
        names(glue, Filter={"ConnectionType": "jdbc"})


def test_a_batch_delete_maps_its_errors_by_name(glue, catalog):
    create(glue)
    reply = glue.batch_delete_connection(ConnectionNameList=["c", "nope", "c"])
    assert reply["Succeeded"] == ["c"]
    assert reply["Errors"] == {"nope": {"ErrorCode": "InternalException", "ErrorMessage": "Connection not found nope"}}
    assert catalog.calls()[-1].outcome == "InternalException"
    assert names(glue) == []
    with refused(VALIDATION):
        glue.batch_delete_connection(ConnectionNameList=list(map(str, range(26))))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (connection(properties=OPEN), "USERNAME and PASSWORD, or SECRET_ID"),
        (connection(properties={"SECRET_ID": "s", "HOST": "h"}), "JDBC_CONNECTION_URL, or HOST"),
        (connection(kind="KAFKA"), "KAFKA_BOOTSTRAP_SERVERS"),
        (connection(kind="MONGODB"), "need CONNECTION_URL"),
        (connection(kind="SFTP"), "not supported"),
        (connection(kind="REST-nope"), "The connection type is not available."),
        (connection(ValidateCredentials=True), "cannot validate"),
        (connection(ValidateForComputeEnvironments=["SPARK"]), "cannot validate"),
        (
            connection(kind="SALESFORCE", AuthenticationConfiguration={"AuthenticationType": "OAUTH2"}),
            "[AuthenticationConfiguration.OAuth2Properties is required for OAUTH2 AuthenticationType.]",
        ),
    ],
)
def test_an_unsound_connection_is_refused(glue, given, cause):
    with refused(INVALID) as refusal:
        glue.create_connection(ConnectionInput=given)
    assert cause in refusal.message + refusal.hint
    assert names(glue) == []


def test_no_source_is_said_to_be_reached(glue):
    create(glue)
    create(glue, "unified", {}, "SALESFORCE")
    with refused(VALIDATION, "This operation is only supported for the Unified Connections"):
        glue.test_connection(ConnectionName="c")
    with refused(VALIDATION, "TestConnection is only supported for the Unified Connections"):
        glue.test_connection(TestConnectionInput={"ConnectionType": "JDBC", "ConnectionProperties": LOGIN})
    oauth2 = {"ConnectionType": "SALESFORCE", "AuthenticationConfiguration": {"AuthenticationType": "OAUTH2"}}
    with refused(INVALID, "[AuthenticationConfiguration.OAuth2Properties is required for OAUTH2 AuthenticationType.]"):
        glue.test_connection(TestConnectionInput=oauth2 | {"ConnectionProperties": {}})
    for call in (
        lambda: glue.test_connection(ConnectionName="unified"),
        lambda: glue.test_connection(TestConnectionInput={"ConnectionType": "SLACK", "ConnectionProperties": {}}),
        lambda: glue.list_entities(ConnectionName="unified"),
        lambda: glue.describe_entity(ConnectionName="unified", EntityName="e"),
        lambda: glue.get_entity_records(ConnectionName="c", EntityName="e", Limit=1),
    ):
        with pytest.raises(ClientError, match=r"NotImplemented.*never contacts"):
            call()


def listed_types(glue):
    pages = glue.get_paginator("list_connection_types").paginate(PaginationConfig={"PageSize": 30})
    return [each["ConnectionType"] for page in pages for each in page["ConnectionTypes"]]


def test_a_type_is_registered_described_used_and_deleted(glue, account):
    registered = glue.register_connection_type(**REST, Tags={"team": "a"})["ConnectionTypeArn"]
    assert registered == arn(account, "connectionType/REST-shop")
    assert glue.get_tags(ResourceArn=registered)["Tags"] == {"team": "a"}
    with refused("AlreadyExistsException", "Connection type already exists: REST-shop"):
        glue.register_connection_type(**REST)
    with refused(INVALID, "The connection type shop must begin with REST-"):
        glue.register_connection_type(**REST | {"ConnectionType": "shop"})
    described = glue.describe_connection_type(ConnectionType="REST-shop")
    assert described["Capabilities"]["SupportedAuthenticationTypes"] == ["BASIC"]
    assert described["ConnectionProperties"]["URL"]["Name"] == "base"
    assert described["RestConfiguration"] == REST["RestConfiguration"]
    assert listed_types(glue).count("REST-shop") == 1
    create(glue, kind="REST-shop")
    glue.delete_connection_type(ConnectionType="REST-shop")
    assert "REST-shop" not in listed_types(glue)
    with refused(INVALID, "The connection type is not available."):
        glue.describe_connection_type(ConnectionType="REST-shop")
    assert glue.describe_connection_type(ConnectionType="SALESFORCE")["ConnectionType"] == "SALESFORCE"
    for name in ("REST-shop", "SALESFORCE"):
        with refused(NOT_FOUND, f"Connection type {name} does not exist"):
            glue.delete_connection_type(ConnectionType=name)


def test_the_built_in_types_are_the_models(glue):
    of_model = glue.meta.service_model.shape_for("ConnectionType").enum
    assert set(listed_types(glue)) < set(of_model)
    assert [name for kind in of_model for name in names(glue, Filter={"ConnectionType": kind})] == []


def test_hide_password_drops_every_password(glue):
    create(glue, properties=LOGIN | {"KAFKA_SASL_SCRAM_PASSWORD": SECRET, "ENCRYPTED_PASSWORD": "x"})
    assert get(glue, HidePassword=True)["ConnectionProperties"] == OPEN
    assert glue.get_connections(HidePassword=True)["ConnectionList"][0]["ConnectionProperties"] == OPEN
    assert glue.get_connections()["ConnectionList"][0]["ConnectionProperties"]["PASSWORD"] == SECRET


def test_credentials_are_not_kept(glue, cli):
    kept = {"OAuth2GrantType": "CLIENT_CREDENTIALS", "TokenUrl": "https://shop.invalid/t"}
    authentication = {
        "AuthenticationType": "OAUTH2",
        "OAuth2Properties": kept | {"OAuth2Credentials": {"AccessToken": SECRET}},
        "BasicAuthenticationCredentials": {"Password": SECRET},
        "CustomAuthenticationCredentials": {"key": SECRET},
    }
    create(glue, "c", {}, "SALESFORCE", AuthenticationConfiguration=authentication, ValidateCredentials=False)
    assert get(glue)["AuthenticationConfiguration"] == {"AuthenticationType": "OAUTH2", "OAuth2Properties": kept}
    exported = cli("export").stdout
    assert "SALESFORCE" in exported
    assert SECRET not in exported


def test_a_password_that_should_be_encrypted_is_refused(glue):
    create(glue)
    setting = {"ReturnConnectionPasswordEncrypted": True, "AwsKmsKeyId": "key"}
    glue.put_data_catalog_encryption_settings(DataCatalogEncryptionSettings={"ConnectionPasswordEncryption": setting})
    for call in (
        lambda: get(glue),
        glue.get_connections,
        lambda: create(glue, "new"),
        lambda: glue.update_connection(Name="c", ConnectionInput=connection()),
    ):
        with refused("GlueEncryptionException"):
            call()
    assert names(glue, HidePassword=True) == ["c"]
    create(glue, "own", OPEN | {"ENCRYPTED_PASSWORD": "cipher"})
    assert get(glue, "own")["ConnectionProperties"]["ENCRYPTED_PASSWORD"] == "cipher"


def test_no_refusal_or_log_shows_a_secret(start_server):
    server = start_server("--verbose")
    glue, long = server.client(), SECRET * 2000
    create(glue)
    shown = []
    for members in (
        {"ConnectionProperties": {"PASSWORD": long}},
        {"ConnectionProperties": LOGIN | {f"k{number}": SECRET for number in range(100)}},
        {"SparkProperties": {"password": long}},
        {"AuthenticationConfiguration": {"BasicAuthenticationCredentials": {"Password": long}}},
        {"AuthenticationConfiguration": {"OAuth2Properties": {"OAuth2Credentials": {"JwtToken": long}}}},
    ):
        with refused(VALIDATION) as refusal:
            glue.create_connection(ConnectionInput=connection() | members)
        assert "Value at 'connectionInput." in refusal.message
        imported = server.cli("import", "-", stdin=json.dumps({"Connection": connection() | members}))
        assert imported.returncode != 0
        shown += [refusal.message, refusal.hint, imported.stdout, imported.stderr]
    logs = [server.cli("log").stdout, server.log()]
    assert all("CreateConnection" in log for log in logs)
    assert SECRET not in "".join(shown + logs)


@pytest.mark.parametrize(
    ("properties", "is_secret"),
    [
        (LOGIN, True),
        ({"CONNECTION_URL": f"mongodb://etl:{SECRET}@db"}, True),
        ({"JDBC_CONNECTION_URL": f"jdbc:sqlserver://db;password={SECRET}"}, True),
        (OPEN | {"SECRET_ID": "prod/secret"}, False),
    ],
)
def test_an_export_with_a_secret_says_so_and_is_private(glue, cli, tmp_path, properties, is_secret):
    create(glue, "c", properties, "CUSTOM")
    file = tmp_path / "catalog.jsonl"
    file.touch()
    file.chmod(0o644)
    done = cli("export", "--output", file)
    assert done.returncode == 0
    assert ("holds a password" in done.stderr) == ("HoldsSecrets" in file.read_text()) == is_secret
    assert SECRET not in done.stdout + done.stderr
    assert stat.S_IMODE(file.stat().st_mode) == (0o600 if is_secret else 0o644)


def test_a_redirected_export_with_a_types_secret_is_private(glue, server, account, tmp_path):
    key = {"Name": "k", "Required": True, "PropertyType": "SECRET", "DefaultValue": SECRET}
    rest = {"EntityConfigurations": {"e": {"SourceConfiguration": {"RequestParameters": [key]}}}}
    glue.register_connection_type(**REST | {"RestConfiguration": rest})
    file = tmp_path / "catalog.jsonl"
    with file.open("w") as output:
        file.chmod(0o644)
        command = [BIN_DIR / "gluepot", "export", "--endpoint", server.endpoint, "--account", account]
        subprocess.run(command, stdout=output, check=True, timeout=TIMEOUT_SECONDS)
    assert SECRET in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_exports_and_snapshots_keep_all(glue, catalog, cli, account):
    glue.register_connection_type(**REST, Tags={"of": "type"})
    glue.create_connection(ConnectionInput=connection(kind="REST-shop"), Tags={"of": "connection"})
    stored, exported = get(glue), cli("export").stdout
    catalog.save_snapshot("s")
    catalog.reset()
    assert names(glue) == []
    assert cli("import", "-", stdin=exported).returncode == 0
    assert get(glue) == stored
    assert glue.get_tags(ResourceArn=arn(account, "connection/c"))["Tags"] == {"of": "connection"}
    glue.delete_connection(ConnectionName="c")
    catalog.restore_snapshot("s")
    assert cli("export").stdout == exported


def test_the_aws_clis_listing_imports_with_hidden_passwords(glue, cli):
    listed = connection(properties=OPEN, CreationTime="2024-05-01T09:00:00.123000+00:00", LastUpdatedBy="user/ana")
    done = cli("import", "-", stdin=json.dumps({"ConnectionList": [listed]}) + json.dumps(connection("bare")))
    assert done.returncode == 0, done.stderr
    assert names(glue) == ["bare", "c"]
    assert (get(glue)["CreationTime"].year, get(glue)["LastUpdatedBy"]) == (2024, "user/ana")


def test_a_policy_needs_the_catalog_and_the_connection(glue, catalog, account):
    def allow(*resources):
        statement = {"Effect": "Allow", "Action": "glue:*", "Resource": [arn(account, each) for each in resources]}
        policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
        catalog.call("SetAccessPolicy", AccessKey=account, PolicyInJson=policy)

    create(glue)
    create(glue, "other")
    allow("catalog", "connection/c")
    assert get(glue)["Name"] == "c"
    assert names(glue) == ["c"]
    with refused("AccessDeniedException"):
        glue.batch_delete_connection(ConnectionNameList=["c", "other"])
    allow("connection/c")
    with refused("AccessDeniedException"):
        get(glue)


def test_grpc_serves_them_too(glue, cli):
    assert cli("call", "CreateConnection", json.dumps({"ConnectionInput": connection()})).returncode == 0
    assert get(glue)["ConnectionProperties"] == LOGIN
    done = cli("call", "BatchDeleteConnection", '{"ConnectionNameList": ["c", "nope"]}')
    assert list(json.loads(done.stdout)["Errors"]) == ["nope"]
