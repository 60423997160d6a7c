"""docs/canvas.schema.json against the canvases that `tenon` writes, and those that it refuses."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft202012Validator

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/canvas.schema.json").read_bytes())
FIXTURE = ROOT / "tests/formats/v1/canvas.json"


class CanvasSchema(unittest.TestCase):
    def setUp(self) -> None:
        Draft202012Validator.check_schema(SCHEMA)
        self.validator = Draft202012Validator(SCHEMA)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def tenon(self, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
        variables = {"HOME": str(self.home), "TENON_HOME": str(self.home)}
        return subprocess.run(
            [os.environ["TENON"], *arguments], env=variables, capture_output=True, check=False
        )

    def test_every_template_and_reference_plan_gives_a_canvas_that_fits(self) -> None:
        folders = ["templates", "tests/requests/reference", "tests/formats"]
        plans = [plan for folder in folders for plan in (ROOT / folder).glob("*.json")]
        self.assertGreater(len(plans), 80)
        for plan in plans:
            with self.subTest(plan.name):
                self.validator.validate(json.loads(self.tenon("compile", plan).stdout))

    def test_the_schema_and_tenon_refuse_the_same_damage(self) -> None:
        whole = FIXTURE.read_text(encoding="utf-8")
        self.validator.validate(json.loads(whole))
        for right, wrong in [
            ('"version": 1', '"version": 2'),
            ('"keepGoing"', '"keep_going"'),
            ('"maxPasses": 10', '"maxPasses": "10"'),
            ('"loopFor"', '"condition"'),
            ('"type": "ref"', '"type": "template"'),
            ('"type": "parallel"', '"type": "fork"'),
            ('"retries"', '"tries"'),
            ('"time_zone"', '"zone"'),
            ('"targetNodeID"', '"target"'),
        ]:
            with self.subTest(wrong):
                damaged = self.home / "damaged.json"
                damaged.write_text(whole.replace(right, wrong), encoding="utf-8")
                self.assertFalse(self.validator.is_valid(json.loads(damaged.read_bytes())))
                self.assertEqual(self.tenon("check", damaged).returncode, 1)
