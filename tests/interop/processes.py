"""Starts servers on loopback, and stops them again."""

import contextlib
import http.client
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

WAIT_SECONDS = 180


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path

    def wait_until(self, is_done: Callable[[], object]) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while not is_done():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"Gave up waiting for {self.log.stem}:\n{self.log.read_text()}")
            time.sleep(0.2)

    def wait_for_line(self, words: str) -> None:
        self.wait_until(lambda: words in self.log.read_text())

    def kill(self) -> None:
        """Ends its whole process group at once."""
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


@contextlib.contextmanager
def running(
    command: Sequence[object], variables: Mapping[str, str], log: Path, user: str | None = None
) -> Iterator[Server]:
    with log.open("w") as out:
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, env=variables, cwd=log.parent, stdout=out, stderr=out, process_group=0, user=user
        )
    server = Server(process, log)
    try:
        yield server
    finally:
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=10)
        server.kill()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def answers(port: int, path: str) -> bool:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as server:
        try:
            server.request("GET", path)
            return server.getresponse().status == 200
        except OSError:
            return False
