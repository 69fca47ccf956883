"""The console's views of the Schema Registry."""

import json

from playwright.sync_api import expect

from browser import Console
from registries import LATEST, SCHEMA, create_schema, record, register

MARKUP = "<img src=x onerror=alert(1)>"


def test_from_the_tab_to_a_version(console, glue):
    create_schema(glue, record("a"), Description=MARKUP)
    register(glue, record("a", "amount"))
    glue.put_schema_version_metadata(**SCHEMA, **LATEST, MetadataKeyValue={"MetadataKey": "team", "MetadataValue": "x"})
    main = console.page.locator("main")
    console.open()
    for name in ("Schemas", "r", "s"):
        console.follow(name)
    for text in (MARKUP, "BACKWARD", "FAILURE"):
        expect(main).to_contain_text(text)
    console.follow("Version 2")
    assert main.locator("pre").text_content() == json.dumps(json.loads(record("a", "amount")), indent=2)
    expect(main).to_contain_text("team")


def test_formatting_changes_no_value(console, glue):
    definition = {"description": 'a, "b": {c} [\\', "maximum": 2**63 - 1, "properties": {"2": {}, "1": {}}}
    create_schema(glue, json.dumps(definition), data_format="JSON")
    console.open("schemas", "r", "s", "1")
    assert console.page.locator("pre").text_content() == json.dumps(definition, indent=2)


def test_a_failed_version_names_the_field_after_a_restart(browser, start_server, tmp_path, account):
    server = start_server("--data-dir", tmp_path / "data")
    create_schema(server.client(account), record("a"))
    register(server.client(account), record("a", "amount"))
    server.stop()
    with browser.new_context() as context:
        console = Console(context.new_page(), start_server("--data-dir", tmp_path / "data"), account)
        console.open("schemas", "r", "s", "2")
        expect(console.page.locator(".callout")).to_contain_text("Order.amount: the writer lacks this field")
    assert console.problems == []
