"""A browser tab on the catalog that the fixtures `server` and `account` name. A conftest.py imports both fixtures."""

import pytest
from playwright.sync_api import expect

from browser import Console, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def console(browser, server, account):
    with browser.new_context() as context:
        console = Console(context.new_page(), server, account)
        yield console
    assert console.problems == []
