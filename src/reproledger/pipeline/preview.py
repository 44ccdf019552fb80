"""A loopback server for a site that is being edited. Pages reload after each build, and show its errors."""

import html
import threading
import uuid
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

_OWN_PATH = "/.preview/"
_LONGEST_POLL_SECONDS = 25
_RELOAD_SCRIPT = """\
const shown = new URL(import.meta.url).search.slice(1);
for (;;) {
  try {
    if ((await (await fetch(`/.preview/next?${shown}`)).text()) !== shown) break;
  } catch {
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}
location.reload();
"""
_ERROR_PAGE = """\
<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>The ledger does not build</title><body style="font: 1rem/1.5 system-ui; margin: 3rem auto; max-width: 60rem">
<h1>The ledger does not build</h1><p>This page reloads when you have saved a fix.</p>
<pre style="white-space: pre-wrap">{}</pre></body></html>
"""


class PreviewServer(ThreadingHTTPServer):
    """Serves a built site on the loopback address, and tells its open pages of each new build."""

    def __init__(self, site: Path, port: int) -> None:
        super().__init__(("127.0.0.1", port), _PreviewHandler)
        self.site = site
        self.build_id = ""
        """Empty before the first build. It is no count, or a page left open would take a restarted server's first build for its own."""
        self.error: str | None = None
        self.built = threading.Condition()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def announce(self, error: str | None) -> None:
        """Tell open pages that a build has ended, well or with this error."""
        with self.built:
            self.build_id, self.error = uuid.uuid4().hex, error
            self.built.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that leaves a page drops its connections, which is nothing to report."""


class _PreviewHandler(SimpleHTTPRequestHandler):
    server: PreviewServer
    extensions_map = {".js": "text/javascript"} | dict.fromkeys(
        (".txt", ".md", ".py"), "text/plain; charset=utf-8"
    )

    def __init__(self, request: Any, address: Any, server: PreviewServer) -> None:
        super().__init__(request, address, server, directory=str(server.site))

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is kept for the builds' own messages."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        super().end_headers()

    def parse_request(self) -> bool:
        # A preview may hold drafts: a page elsewhere must not reach it by pointing its own name at this machine.
        if not super().parse_request():
            return False
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.MISDIRECTED_REQUEST)
            return False
        return True

    def _send(self, status: HTTPStatus, content_type: str, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def _send_page(self, status: HTTPStatus, page: str) -> None:
        script = f'<script type="module" src="{_OWN_PATH}reload.js?{self.server.build_id}"></script>'
        self._send(status, "text/html", page.replace("</body>", f"{script}</body>", 1))

    def do_GET(self) -> None:
        server, address = self.server, urlsplit(self.path)
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if address.path.endswith("/") else file
        if address.path == f"{_OWN_PATH}reload.js":
            self._send(HTTPStatus.OK, "text/javascript", _RELOAD_SCRIPT)
        elif address.path == f"{_OWN_PATH}next":
            with server.built:
                server.built.wait_for(lambda: server.build_id != address.query, _LONGEST_POLL_SECONDS)
            self._send(HTTPStatus.OK, "text/plain", server.build_id)
        elif server.error is not None and file.suffix == ".html":
            self._send_page(HTTPStatus.INTERNAL_SERVER_ERROR, _ERROR_PAGE.format(html.escape(server.error)))
        elif not file.exists() and (missing := server.site / "404.html").exists():
            self._send_page(HTTPStatus.NOT_FOUND, missing.read_text(encoding="utf-8"))
        elif file.suffix == ".html" and file.is_file():
            self._send_page(HTTPStatus.OK, file.read_text(encoding="utf-8", errors="replace"))
        else:
            super().do_GET()
