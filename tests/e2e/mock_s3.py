"""A small S3 server on loopback that lists one bucket, `lake`, and misbehaves when told to."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote_plus, urlsplit
from xml.sax.saxutils import escape


class MockS3(ThreadingHTTPServer):
    """`interfere(request)` runs before each listing. If it returns True, it has answered in the server's place."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.keys = []
        self.order = str.encode
        self.page_size = 2
        self.interfere = lambda request: False
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query, keep_blank_values=True))
        self.server.requests.append({"path": self.path, "headers": self.headers, "peer": self.client_address})
        if self.server.interfere(self):
            return
        if url.path == "/lake":
            self.answer(200, self._listing())
        else:
            self.answer(404, "<Error><Code>NoSuchBucket</Code><Message>No such bucket</Message></Error>")

    def _listing(self):
        order = self.server.order
        after = self.query.get("continuation-token", self.query.get("start-after", ""))
        keys = sorted(self.server.keys, key=order)
        keys = [key for key in keys if key.startswith(self.query["prefix"]) and order(key) > order(after)]
        page = keys[: min(self.server.page_size, int(self.query["max-keys"]))]
        facts = "<Size>1</Size><LastModified>2026-07-01T00:00:00.000Z</LastModified>"
        xml = "".join(f"<Contents><Key>{quote_plus(key, '/')}</Key>{facts}</Contents>" for key in page)
        if page != keys:
            xml += f"<NextContinuationToken>{escape(page[-1])}</NextContinuationToken>"
        xml += f"<IsTruncated>{str(page != keys).lower()}</IsTruncated><EncodingType>url</EncodingType>"
        return f"<ListBucketResult>{xml}</ListBucketResult>"

    def answer(self, status, body="", **headers):
        """With a `length`, the reply claims that many bytes, and the connection ends."""
        self.close_connection = "length" in headers
        self.send_response(status)
        self.send_header("Content-Length", headers.pop("length", len(body.encode())))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())
        return True

    def log_message(self, *_):
        pass
