import time

import pytest

from checks import refused
from shapes import TABLE, add_partitions, create_table, listed

DEFAULT_GRANT = [{"Principal": {"DataLakePrincipalIdentifier": "IAM_ALLOWED_PRINCIPALS"}, "Permissions": ["ALL"]}]


def test_comes_back_as_sent_with_glues_additions(glue, account):
    sent = {
        "Name": "sales-eu",
        "Description": "two\nlines",
        "LocationUri": "s3://Bucket/Sales",
        "Parameters": {"Empty": "", "emoji": "🎉"},
    }
    glue.create_database(DatabaseInput=sent)
    database = glue.get_database(Name="sales-eu")["Database"]
    assert database.pop("CreateTime").timestamp() == pytest.approx(time.time(), abs=600)
    assert database == {**sent, "CatalogId": account, "CreateTableDefaultPermissions": DEFAULT_GRANT}


def test_empty_default_permissions_stay_empty(glue):
    glue.create_database(DatabaseInput={"Name": "db", "CreateTableDefaultPermissions": []})
    assert glue.get_database(Name="db")["Database"]["CreateTableDefaultPermissions"] == []


def test_names_ignore_case(glue):
    glue.create_database(DatabaseInput={"Name": "VENTES_ÉTÉ"})
    assert glue.get_database(Name="Ventes_Été")["Database"]["Name"] == "ventes_été"
    with refused("AlreadyExistsException", "Database already exists."):
        glue.create_database(DatabaseInput={"Name": "ventes_été"})


def test_update_replaces_the_definition_and_cannot_rename(glue):
    glue.create_database(DatabaseInput={"Name": "db", "Description": "old", "Parameters": {"a": "b"}})
    created = glue.get_database(Name="db")["Database"]["CreateTime"]
    glue.update_database(Name="DB", DatabaseInput={"Name": "db", "Description": "new"})
    database = glue.get_database(Name="db")["Database"]
    assert (database["Description"], database["CreateTime"], "Parameters" in database) == ("new", created, False)
    with refused("InvalidInputException", "Database cannot be renamed"):
        glue.update_database(Name="db", DatabaseInput={"Name": "other"})


@pytest.mark.parametrize(
    ("operation", "request_members"),
    [
        ("get_database", {"Name": "Gone"}),
        ("update_database", {"Name": "gone", "DatabaseInput": {"Name": "gone"}}),
        ("delete_database", {"Name": "gone"}),
        ("create_table", {"DatabaseName": "gone", "TableInput": {"Name": "t"}}),
        ("get_tables", {"DatabaseName": "gone"}),
    ],
)
def test_missing_database(glue, account, operation, request_members):
    with refused("EntityNotFoundException", "Database gone not found.") as refusal:
        getattr(glue, operation)(**request_members)
    assert f"account {account} in us-east-1" in refusal.hint


def test_delete_cascades_and_the_name_starts_afresh(glue):
    create_table(glue, "k:string")
    add_partitions(glue, [["a"]])
    glue.delete_database(Name="db")
    glue.create_database(DatabaseInput={"Name": "db"})
    assert glue.get_tables(DatabaseName="db")["TableList"] == []
    with refused("EntityNotFoundException"):
        glue.get_partitions(**TABLE)
    create_table(glue, "k:string")
    assert listed(glue) == []


def test_listing_pages_in_name_order_and_ends_without_a_token(glue):
    assert glue.get_databases()["DatabaseList"] == []
    for name in "dbca":
        glue.create_database(DatabaseInput={"Name": name})
    first = glue.get_databases(MaxResults=2, NextToken="")
    last = glue.get_databases(MaxResults=2, NextToken=first["NextToken"])
    assert [database["Name"] for database in first["DatabaseList"] + last["DatabaseList"]] == list("abcd")
    assert "NextToken" not in last


def test_listing_honours_attributes_and_share_type(glue, account):
    glue.create_database(DatabaseInput={"Name": "db", "Description": "mine"})
    assert glue.get_databases(AttributesToGet=["NAME"])["DatabaseList"] == [{"Name": "db", "CatalogId": account}]
    counts = [
        len(glue.get_databases(ResourceShareType=kind)["DatabaseList"]) for kind in ("ALL", "FOREIGN", "FEDERATED")
    ]
    assert counts == [1, 0, 0]


def test_catalog_id_must_be_the_callers(server, glue, account):
    glue.create_database(CatalogId=account, DatabaseInput={"Name": "db"})
    assert glue.get_database(CatalogId="", Name="db")["Database"]["CatalogId"] == account
    with refused("EntityNotFoundException", "Catalog not found."):
        glue.get_databases(CatalogId="999999999999")
    with refused(
        "AccessDeniedException",
        "User: arn:aws:iam::999999999999:root is not authorized to perform: glue:GetDatabase on resource: "
        f"arn:aws:glue:us-east-1:{account}:catalog because no resource-based policy allows the glue:GetDatabase action",
    ):
        server.client(account="999999999999").get_database(CatalogId=account, Name="db")


@pytest.mark.parametrize(("length", "allowed"), [(255, True), (256, False)])
def test_the_length_of_a_name_is_checked_before_the_look_up(glue, length, allowed):
    name = "x" * length
    too_long = (
        f"1 validation error detected: Value '{name}' at 'name' failed to satisfy constraint: "
        "Member must have length less than or equal to 255"
    )
    with refused("EntityNotFoundException") if allowed else refused("ValidationException", too_long):
        glue.get_database(Name=name)


def test_an_empty_name_is_invalid_input(glue):
    with refused("InvalidInputException", "Database name cannot be equal to null or empty"):
        glue.create_database(DatabaseInput={"Name": ""})
    with refused("InvalidInputException", "Table name cannot be equal to null or empty"):
        glue.get_table(DatabaseName="db", Name="")


def test_a_page_holds_at_most_a_hundred(glue):
    for number in range(101):
        glue.create_database(DatabaseInput={"Name": f"db{number}"})
    page = glue.get_databases()
    assert (len(page["DatabaseList"]), "NextToken" in page) == (100, True)
    with refused("ValidationException"):
        glue.get_databases(MaxResults=101)
