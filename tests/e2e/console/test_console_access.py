"""The console's view of who may read a table."""

import json

import pytest
from playwright.sync_api import expect

from access_world import named
from policy_documents import document, statement
from principals import client_as, role
from resource_links import link_table
from resource_policies import guest_of, put_policy, sharing
from shapes import columns, create_table


def verdicts(console, principal):
    row = console.rows().filter(has=console.page.get_by_text(principal, exact=True))
    return row.get_by_role("link")


def test_policies_decide_an_open_table(console, server, account, glue):
    create_table(glue, "k:string")
    job, guest = role(account, "job"), guest_of(account)
    client_as(server, job, policy=document(statement("GetTable")))
    put_policy(glue, sharing(account, guest, "GetTable GetPartitions"))
    console.open("db", "db", "t", "access")
    expect(verdicts(console, account)).to_have_text(["Allowed"] * 3)
    expect(verdicts(console, guest)).to_have_text(["Allowed"] * 3)
    expect(verdicts(console, job)).to_have_text(["Allowed", "Denied", "Denied"])
    assert "Lake Formation has no administrator" in console.text()

    verdicts(console, job).nth(1).click()
    expect(console.rows().first).to_contain_text("db.tIAMdenies")
    assert json.loads(console.page.locator("pre").first.text_content())["Action"] == "glue:GetPartitions"


def test_grants_decide_a_governed_table(console, server, account):
    admin, analyst = role(account, "admin"), role(account, "analyst")
    lake = client_as(server, admin, "lakeformation")
    lake.put_data_lake_settings(DataLakeSettings={"DataLakeAdmins": [named(admin)]})
    create_table(client_as(server, admin), StorageDescriptor={"Columns": columns("id:int", "card:string")})
    some = {"DatabaseName": "db", "Name": "t", "ColumnNames": ["id"]}
    lake.grant_permissions(Principal=named(analyst), Resource={"TableWithColumns": some}, Permissions=["SELECT"])
    console.open()
    assert f"This is what {admin} sees" in console.text()
    console.follow("db")
    console.follow("t")
    expect(console.page.get_by_role("alert")).to_contain_text("Required Describe on t")
    console.follow("Access")
    expect(verdicts(console, account)).to_have_text(["Denied"] * 3)
    expect(verdicts(console, admin)).to_have_text(["Allowed"] * 3)
    expect(verdicts(console, analyst).last).to_have_text("Some columns")
    expect(console.rows().filter(has_text=f"{analyst}SELECTid")).to_be_visible()

    console.page.get_by_label("Principal").fill(role(account, "stranger"))
    console.page.keyboard.press("Enter")
    expect(console.page.locator("p.callout.bad")).to_contain_text("Denied: SELECT for")
    lake.grant_permissions(**json.loads(console.page.locator("pre").first.text_content()))
    console.page.get_by_role("button", name="Ask").click()
    expect(console.page.locator(".callout.good")).to_contain_text("Allowed: SELECT for")

    root = named(f"arn:aws:iam::{account}:root")
    lake.grant_permissions(Principal=root, Resource={"TableWithColumns": some}, Permissions=["SELECT"])
    console.follow("Columns")
    assert "Lake Formation hides these columns: card." in console.text()


def test_without_an_administrator_a_governed_list_is_not_called_empty(console, server, account):
    owner = client_as(server, role(account, "owner"))
    owner.create_database(DatabaseInput={"Name": "db", "CreateTableDefaultPermissions": []})
    owner.create_table(DatabaseName="db", TableInput={"Name": "t"})
    console.open("db", "db")
    assert ("This list may be short." in console.text(), "has no tables" in console.text()) == (True, False)


@pytest.mark.parametrize("restricted", ["administrator", "root"])
def test_a_list_that_a_policy_may_shorten_is_not_called_empty(console, server, account, glue, restricted):
    create_table(glue)
    admin = role(account, "admin") if restricted == "administrator" else account
    if restricted == "administrator":
        lake = server.client(account, service="lakeformation")
        settings = lake.get_data_lake_settings()["DataLakeSettings"] | {"DataLakeAdmins": [named(admin)]}
        lake.put_data_lake_settings(DataLakeSettings=settings)
    client_as(server, admin, policy=document(statement("*", "catalog", "database/team_*")))
    console.open()
    assert ("This list may be short." in console.text(), "is empty" in console.text()) == (True, False)
    expect(console.link("db")).to_have_count(1 if restricted == "administrator" else 0)


def test_a_link_to_a_missing_table_gets_no_verdict(console, account, glue):
    create_table(glue)
    link_table(glue, "db.gone", "db.absent")
    console.open("db", "db", "gone", "access")
    expect(verdicts(console, account).last).to_have_text("Not found")
