"""The console, in headless Chromium."""

import contextlib
from urllib.parse import quote, urlencode

from playwright.sync_api import sync_playwright

from browser_program import find_browser
from checks import skip_unless_in_ci
from programs import DEFAULT_REGION

PHONE = {"width": 375, "height": 700}


@contextlib.contextmanager
def chromium():
    program = find_browser()
    if not program:
        skip_unless_in_ci("The console's tests need Chromium or Google Chrome.")
    with sync_playwright() as playwright:
        no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[no_other_host, "--no-proxy-server"])


class Console:
    """A tab on one catalog. `problems` collects script errors, breaches of the policy, and requests to other places."""

    def __init__(self, page, server, account):
        self.page = page
        self.problems = []
        self._server = server
        self._account = account
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", self._note_message)
        page.on("request", lambda request: request.url.startswith(server.url) or self.problems.append(request.url))

    def _note_message(self, message):
        if message.type in ("error", "warning") and "status of 400" not in message.text:
            self.problems.append(message.text)

    def open(self, *path, **query):
        place = "/".join(quote(part, safe="") for part in (self._account, DEFAULT_REGION, *path))
        self.page.goto("about:blank")
        self.page.goto(f"{self._server.url}/#/{place}?{urlencode(query)}")
        self._wait_for_view()

    def follow(self, name):
        """Clicks a link, and waits for the view that it leads to."""
        heading = self.page.wait_for_selector("main h1")
        self.link(name).click()
        heading.wait_for_element_state("hidden")
        self._wait_for_view()

    def _wait_for_view(self):
        self.page.wait_for_selector("main h1")
        self.page.wait_for_selector("[aria-busy]", state="detached")

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def text(self):
        return self.page.locator("main").text_content()

    def rows(self):
        return self.page.locator("tbody tr")

    def cells(self):
        return [row.locator("td").all_text_contents() for row in self.rows().all()]

    def fact(self, name):
        return self.page.locator(f"dt:text-is('{name}') + dd")
