"""A plain client of Iceberg's REST API, and bodies for it."""

import http.client
import json
import time

from programs import DEFAULT_REGION, TIMEOUT_SECONDS

ID = {"id": 1, "name": "id", "type": "long", "required": False}
NEW_TABLE = {"name": "t", "schema": {"type": "struct", "fields": [ID]}}
TABLES = "namespaces/db/tables"
TABLE = f"{TABLES}/t"


def snapshot(number, parent=None, **more):
    members = {
        "snapshot-id": number,
        "parent-snapshot-id": parent,
        "sequence-number": number,
        "timestamp-ms": time.time_ns() // 1_000_000,
        "manifest-list": f"s3://lake/t/metadata/snap-{number}.avro",
        "summary": {"operation": "append", "added-records": "1", "total-records": str(number)},
        "schema-id": 0,
    }
    given = {name.replace("_", "-"): value for name, value in more.items()}
    return {name: value for name, value in (members | given).items() if value is not None}


def set_ref(number, name="main", kind="branch"):
    return {"action": "set-snapshot-ref", "ref-name": name, "type": kind, "snapshot-id": number}


def append_updates(number):
    """Those of the append that follows the snapshot before `number`."""
    return [{"action": "add-snapshot", "snapshot": snapshot(number, number - 1 or None)}, set_ref(number)]


def set_properties(**properties):
    return {"action": "set-properties", "updates": properties}


class Rest:
    def __init__(self, server, account):
        self._port = server.http_port
        scope = f"{account}/20260101/{DEFAULT_REGION}/glue/aws4_request"
        self._headers = {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0"}

    def send(self, method, path, body=None, **headers):
        """The status and the body. A path without a first slash follows the prefix."""
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=TIMEOUT_SECONDS)
        url = path if path.startswith("/") else f"/iceberg/v1/catalogs/:/{path}"
        try:
            text = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
            connection.request(method, url, text, self._headers | headers)
            response = connection.getresponse()
            text = response.read()
        finally:
            connection.close()
        return response.status, json.loads(text) if text.startswith(b"{") else text

    def __call__(self, method, path, body=None):
        status, reply = self.send(method, path, body)
        assert status in (200, 204), reply
        return reply

    def refusal(self, method, path, body=None, **headers):
        """The status, the type without its suffix, and the message."""
        status, reply = self.send(method, path, body, **headers)
        assert reply["error"]["code"] == status
        return status, reply["error"]["type"].removesuffix("Exception"), reply["error"]["message"]

    def commit(self, *updates, requirements=()):
        return self("POST", TABLE, {"requirements": list(requirements), "updates": updates})["metadata"]
