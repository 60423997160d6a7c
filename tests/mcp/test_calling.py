"""The node mcp.call, against a server made with the official SDK."""

import json
import signal
import sys
import time
from pathlib import Path
from typing import Any

from .desk import TENON, Desk, node

TOKEN = "planted-7f3a9c1e"


def call(tool: Any, id: str = "call", **arguments: Any) -> dict[str, Any]:
    return node(id, "mcp.call", **{"server": "almanac", "tool": tool} | arguments)


def is_running(process: str) -> bool:
    try:
        return "State:\tZ" not in Path(f"/proc/{process}/status").read_text()
    except OSError:
        return False


class Calling(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.variables |= {"TENON_SECRET_TIDES": TOKEN, "TENON_SECRET_BANK": "not for servers"}
        self.configure(
            command=sys.executable,
            args=[str(Path(__file__).with_name("almanac.py"))],
            env={"UNITS": "metric"},
            secrets={"ALMANAC_TOKEN": "tides"},
        )

    def tearDown(self) -> None:
        deadline = time.monotonic() + 60
        while any(map(is_running, self.starts())):
            self.assertLess(time.monotonic(), deadline, "a server outlived its run")
            time.sleep(0.05)

    def configure(self, **server: Any) -> None:
        (self.home / "mcp.json").write_text(json.dumps({"mcpServers": {"almanac": server}}))

    def starts(self) -> list[str]:
        noted = self.home / "starts"
        return noted.read_text().split() if noted.exists() else []

    def compile(self, *steps: Any) -> str:
        (self.folder / "plan.json").write_text(json.dumps({"name": "Tides", "steps": steps}))
        self.assertNotIn("error", self.tenon("compile", "plan.json", "--out", "tides.json"))
        return "tides.json"

    def run_steps(self, *steps: Any) -> Any:
        return self.tenon("run", self.compile(*steps), "--yes")

    def test_it_lists_the_servers_and_their_tools(self) -> None:
        self.assertEqual(self.tenon("mcp", "servers"), ["almanac"])
        tide = self.tenon("mcp", "tools", "almanac")[0]
        self.assertEqual(tide["arguments"]["required"], ["port"])
        printed, _ = self.start(TENON, "mcp", "tools", "almanac").communicate()
        self.assertIn("high_tide(port, day?)\n    When the tide is high.\n", printed)

    def test_a_loop_shares_one_server_and_keeps_its_order(self) -> None:
        tide = call("high_tide", arguments={"expression": "{'port': item, 'day': index}"})
        loop = {"id": "each", "kind": "for_each", "over": ["Dover", "青岛", "Hull"], "body": [tide]}
        ran = self.run_steps(loop | {"collect": {"tides": {"expression": "call.data"}}})
        tides = [(it["port"], it["time"]) for it in ran["outputs"]["tides"]]
        self.assertEqual(tides, [("Dover", "06:40"), ("青岛", "07:40"), ("Hull", "08:40")])
        self.assertEqual(len(self.starts()), 1)

    def test_content_that_is_no_text_is_kept(self) -> None:
        picture = {"type": "image", "data": "cGljdHVyZQ==", "mimeType": "image/png"}
        outputs = self.run_steps(call("chart"))["outputs"]
        self.assertEqual(outputs, {"text": "Dover", "data": None, "attachments": [picture]})

    def test_no_server_starts_without_the_grant_or_in_a_preview(self) -> None:
        canvas = self.compile(call("high_tide", arguments={"port": "Dover"}))
        self.assertEqual(self.tenon("run", canvas)["error"]["code"], "grant.needed")
        self.assertIn('"almanac": high_tide(port: "Dover") (can\'t be undone)', self.said)
        listed = {"server": "almanac", "tool": "high_tide", "arguments": ['port: "Dover"']}
        self.assertEqual(
            self.tenon("run", canvas, "--preview")["withheld"], [{"kind": "tool"} | listed]
        )

        (self.folder / "tool.txt").write_text("chart")
        from_data = node("read", "file.read", file="tool.txt"), call({"expression": "read.text"})
        self.assertEqual(self.run_steps(*from_data)["error"]["code"], "grant.tool")
        self.assertEqual(self.starts(), [])

    def test_a_server_gets_only_its_own_secret_and_cannot_show_it(self) -> None:
        ran = self.run_steps(call("variables"))
        seen = ran["outputs"]["data"]
        self.assertEqual((seen["UNITS"], seen["ALMANAC_TOKEN"]), ("metric", "[secret]"))
        self.assertEqual(seen["token_length"], str(len(TOKEN)))
        self.assertEqual([name for name in seen if name.startswith("TENON_SECRET")], [])
        self.assertNotIn(TOKEN, json.dumps(ran))

    def test_each_failure_has_its_code_and_cause(self) -> None:
        for step, code, cause in [
            (call("high_tide", arguments={"port": "Atlantis"}), "mcp.tool_failed", "no such port"),
            (call("low_tide"), "mcp.tool_failed", "low_tide"),
            (call("chart", server="almanack"), "mcp.unknown_server", 'Did you mean "almanac"'),
            (call("chart", server="sh"), "mcp.unknown_server", "mcp.json"),
            (call("sink"), "mcp.no_connection", "holed by [secret]"),
            (call("fog", arguments={"megabytes": 11}), "mcp.too_large", "10 MB"),
            (call("hang", seconds=2), "mcp.timeout", "2 s"),
        ]:
            with self.subTest(cause):
                error = self.run_steps(step)["error"]
                self.assertEqual(error["code"], code)
                self.assertIn(cause, error["message"] + error["hint"])

    def test_a_bad_set_up_is_named(self) -> None:
        for server, code, cause in [
            ({"command": "./absent"}, "mcp.not_started", "almanac"),
            ({"command": "sh", "args": ["-c", "echo no key >&2"]}, "mcp.no_connection", "no key"),
            ({"command": "sh", "secrets": {"KEY": "absent"}}, "secret.", ""),
            ({"command": "sh", "arguments": []}, "mcp.bad_config", "arguments"),
            ({"type": "http", "url": ""}, "mcp.remote_server", "almanac"),
        ]:
            with self.subTest(code):
                self.configure(**server)
                error = self.tenon("mcp", "tools", "almanac")["error"]
                self.assertIn(code, error["code"])
                self.assertIn(cause, error["message"])

    def test_stopping_the_run_ends_the_server(self) -> None:
        run = self.start(TENON, "run", self.compile(call("hang")), "--yes", "--json")
        while not (self.home / "hanging").exists():
            self.assertIsNone(run.poll())
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(run.communicate()[0])["status"], "cancelled")
