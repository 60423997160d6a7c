"""A computer on which Tenon has never run. The variable TENON is the path of the binary."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

TENON = os.environ["TENON"]
ROOT = Path(__file__).resolve().parents[2]


def node(id: str, node: str, **arguments: Any) -> dict[str, Any]:
    return {"id": id, "kind": "node", "node": node, "arguments": arguments}


class Desk(unittest.IsolatedAsyncioTestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.home, self.folder = self.root / "home", self.root / "work"
        self.home.mkdir()
        self.folder.mkdir()
        self.variables = {
            "PATH": f"{Path(TENON).parent}{os.pathsep}{os.defpath}",
            "HOME": str(self.root),
            "TENON_HOME": str(self.home),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.root}/no-bus",
        }

    def start(self, *command: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.variables,
            text=True,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )

    def tenon(self, *arguments: str) -> Any:
        """The result, or an `error`. What it said besides is kept in `said`."""
        result, self.said = self.start(TENON, *arguments, "--json").communicate()
        return json.loads(result)
