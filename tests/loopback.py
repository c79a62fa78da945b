"""An HTTP server on loopback that stands in for Honcho's API."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def serving(respond):
    return serving_routes(lambda _, *request: respond(*request))


@contextmanager
def serving_routes(respond):
    """`respond(method, path, body, headers)` returns a status and a JSON value. Yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "null")
            status, answer = respond(self.command, self.path, body, self.headers)
            with suppress(ConnectionError):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        do_PUT = do_GET = do_DELETE = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def answering(text):
    """A Honcho whose search and chat both return this text."""
    return serving(lambda *_: (200, {"representation": text, "content": text}))
