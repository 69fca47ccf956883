"""A browser tab on the test's catalog."""

from browser_fixtures import browser, console  # noqa: F401
