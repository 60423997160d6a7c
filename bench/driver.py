"""A Tauri window under WebKitWebDriver."""

import json
import os
import select
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PATIENCE = 120
HELPERS = Path(__file__).with_name("window.js").read_text(encoding="utf-8")
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Window:
    """Its `launched` is the time, since the epoch, at which its program was started."""

    def __init__(self, binary: Path, driver: int, port: int) -> None:
        self.driver, self.address = driver, f"http://127.0.0.1:{port}/session"
        wanted = {
            "webkitgtk:browserOptions": {"binary": str(binary), "args": []},
            "timeouts": {"script": PATIENCE * 1000},
        }
        self.launched = time.time()
        session = self.post("", {"capabilities": {"alwaysMatch": wanted}})
        self.address += "/" + session["sessionId"]

    def post(self, path: str, body: object) -> Any:
        try:
            with LOOPBACK.open(
                self.address + path, json.dumps(body).encode(), PATIENCE + 5
            ) as answer:
                return json.load(answer)["value"]
        except urllib.error.HTTPError as error:
            raise SystemExit(f"the window failed: {error.read().decode()}") from None

    def call(self, function: str, *arguments: object) -> Any:
        """The result of a function of window.js."""
        script = f"{HELPERS}\nreturn {function}(...arguments);"
        return self.post("/execute/sync", {"script": script, "args": arguments})

    def megabytes(self) -> float:
        """The proportional set size of the program and all that it started."""
        kilobytes = 0
        for process in descendants(self.driver):
            sizes = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
            kilobytes += sum(int(line.split()[1]) for line in sizes if line.startswith("Pss:"))
        return kilobytes * 1024 / 1e6


def descendants(process: int) -> Iterator[int]:
    for children in Path(f"/proc/{process}/task").glob("*/children"):
        for child in map(int, children.read_text().split()):
            yield child
            yield from descendants(child)


@contextmanager
def opened(binary: Path, variables: dict[str, str]) -> Iterator[Window]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    inherited = ("DISPLAY", "XAUTHORITY", "PATH", "DBUS_SESSION_BUS_ADDRESS")
    environment = {name: os.environ[name] for name in inherited if name in os.environ}
    environment |= {"TAURI_WEBVIEW_AUTOMATION": "true", "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
    driver = subprocess.Popen(
        ["WebKitWebDriver", f"--port={port}"],
        env=environment | variables,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )
    try:
        while not is_listening(port):
            if driver.poll() is not None:
                raise SystemExit("WebKitWebDriver didn't start")
            time.sleep(0.02)
        yield Window(binary, driver.pid, port)
    finally:
        # A start would join an instance that hasn't ended yet.
        ends = [os.pidfd_open(process) for process in descendants(driver.pid)]
        os.killpg(driver.pid, signal.SIGKILL)
        driver.wait()
        for end in ends:
            select.select([end], [], [], PATIENCE)
            os.close(end)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
