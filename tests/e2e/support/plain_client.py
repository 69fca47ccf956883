"""A client for tests that make many calls. It costs a fraction of boto3's time, so calls really overlap."""

import http.client
import json
import time

from programs import TIMEOUT_SECONDS


class Refused(Exception):
    def __init__(self, body):
        super().__init__(body)
        self.code = body["__type"]
        self.hint = body.get("Hint", "")


class PlainClient:
    """Calls the default catalog over one connection. Each thread needs a client of its own."""

    def __init__(self, server):
        self._connection = http.client.HTTPConnection("127.0.0.1", server.http_port, timeout=TIMEOUT_SECONDS)

    def __call__(self, operation, **request):
        return self._send(f"AWSGlue.{operation}", request)

    def admin(self, operation, **request):
        return self._send(f"Gluepot.{operation}", request)

    def athena(self, operation, **request):
        return self._send(f"AmazonAthena.{operation}", request)

    def _send(self, target, request):
        self._connection.request("POST", "/", json.dumps(request).encode(), {"X-Amz-Target": target})
        response = self._connection.getresponse()
        body = json.loads(response.read())
        if response.status != 200:
            raise Refused(body)
        assert not body.get("Errors")
        return body

    def unless(self, code, operation, **request):
        """The reply, or None if the call is refused with `code`."""
        try:
            return self(operation, **request)
        except Refused as refusal:
            if refusal.code != code:
                raise
            return None

    def pages(self, **request):
        """The lists of partitions that GetPartitions returns."""
        token = ""
        while token is not None:
            page = self("GetPartitions", **request, NextToken=token)
            yield page["Partitions"]
            token = page.get("NextToken")

    def fill(self, table, rows):
        inputs = [{"Values": row} for row in rows]
        for start in range(0, len(inputs), 100):
            self("BatchCreatePartition", **table, PartitionInputList=inputs[start : start + 100])

    def index_status(self, table):
        """Of the table's only index, or None."""
        indexes = self("GetPartitionIndexes", **table)["PartitionIndexDescriptorList"]
        return indexes[0]["IndexStatus"] if indexes else None

    def settled_index_status(self, table):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (status := self.index_status(table)) in ("CREATING", "DELETING"):
            assert time.monotonic() < deadline, f"the index stays {status}"
            time.sleep(0.005)
        return status


def assert_consistent(server):
    """Rows, indexes and counts agree in every catalog, and no key has lost its owner."""
    check = server.cli("check")
    assert check.returncode == 0, check.stdout + check.stderr
