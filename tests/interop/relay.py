"""Passes Tenon's requests on to a model server, and checks each against the provider's SDK."""

import contextlib
import http.client
import http.server
import json
from pathlib import Path
from typing import cast

from sdk_types import is_covered, mismatch


class Relay(http.server.ThreadingHTTPServer):
    def __init__(self, upstream: int, provider: str, transcript: Path) -> None:
        super().__init__(("127.0.0.1", 0), Forward)
        self.upstream, self.provider, self.transcript = upstream, provider, transcript
        self.statuses: list[int] = []
        self.checked = 0
        self.mismatches: list[str] = []


class Forward(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        relay = cast(Relay, self.server)
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        if is_covered(self.path):
            relay.checked += 1
            if fault := mismatch(relay.provider, self.path, json.loads(body)):
                relay.mismatches.append(fault)
        upstream = http.client.HTTPConnection("127.0.0.1", relay.upstream)
        with contextlib.closing(upstream), relay.transcript.open("ab") as transcript:
            transcript.write(f"\n{self.command} {self.path}\n".encode() + body + b"\n")
            upstream.request(self.command, self.path, body, dict(self.headers))
            answer = upstream.getresponse()
            relay.statuses.append(answer.status)
            # Tenon hangs up once it has read the last event.
            with contextlib.suppress(ConnectionError):
                self.send_response(answer.status)
                self.send_header("content-type", answer.getheader("content-type", ""))
                self.end_headers()
                while piece := answer.read1():
                    transcript.write(piece)
                    self.wfile.write(piece)

    do_GET = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass
