"""HTTP requests written by hand, which no client would tidy."""

import dataclasses
import http.client
import json
import socket

from programs import DEFAULT_REGION, TIMEOUT_SECONDS


@dataclasses.dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: dict | None


class Connection:
    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.http_port), TIMEOUT_SECONDS)
        self.incoming = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.incoming.close()
        self.socket.close()

    def ask(self, data, has_body=True):
        self.socket.sendall(data)
        return self.read(has_body)

    def read(self, has_body=True):
        status = int(self.incoming.readline().split()[1])
        headers = http.client.parse_headers(self.incoming)
        body = json.loads(self.incoming.read(int(headers["Content-Length"]))) if has_body else None
        return Reply(status, headers, body)

    def closed_by_server(self):
        return self.incoming.read() == b""


def head(*lines, start="POST / HTTP/1.1"):
    return "\r\n".join([start, *lines, "", ""]).encode("latin-1")


def call(target, body=None, *lines):
    data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()
    return head(f"X-Amz-Target: {target}", f"Content-Length: {len(data)}", *lines) + data


def signed(key, region=DEFAULT_REGION):
    scope = f"{key}/20260701/{region}/glue/aws4_request"
    return f"Authorization: AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=00"
