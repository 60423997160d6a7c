"""`tenon mcp`, through the official Python client."""

import asyncio
import json
from typing import Any

from jsonschema import Draft202012Validator
from mcp import Client, MCPError, StdioServerParameters

from .desk import ROOT, TENON, Desk, node

PRIVATE = "the spare key is under the mat"
COPY = {
    "name": "Copy a note",
    "steps": [node("read", "file.read"), node("write", "file.write", path="out/copy.txt")],
    "outputs": {"text": {"expression": "read.text"}},
}


async def use(client: Client, tool: str, **arguments: Any) -> Any:
    result = await client.call_tool(tool, arguments)
    answer = json.loads(result.content[0].text)
    assert answer == result.structured_content and result.is_error == ("error" in answer)
    return answer


async def submit(client: Client, *steps: Any) -> str:
    return (await use(client, "submit_plan", plan={"name": "Test", "steps": steps}))["id"]


class Serving(Desk):
    def connect(self, mode: str = "auto") -> Client:
        server = StdioServerParameters(
            command=TENON, args=["mcp"], env=self.variables, cwd=self.folder
        )
        return Client(server, mode=mode)

    def obey(self, refusal: Any, typed: str = "y\n") -> str:
        """The user pastes the command into a shell, and answers its question."""
        self.assertEqual(refusal["error"]["code"], "grant.needed")
        return self.start("sh", "-c", refusal["user_command"]).communicate(typed)[1]

    async def test_old_and_new_clients_get_these_tools_and_no_other(self) -> None:
        for mode in ["legacy", "auto"]:
            async with self.connect(mode) as client:
                tools = (await client.list_tools()).tools
                self.assertEqual(
                    " ".join(tool.name for tool in tools),
                    "search_nodes get_node submit_plan list_workflows get_workflow preview_workflow run_workflow",
                )
                found = await use(client, "search_nodes", query="裁剪图片")
                self.assertIn("image.crop", [it["id"] for it in found["nodes"]])
                form = await use(client, "get_node", id="image.crop")
                self.assertEqual(form, self.tenon("nodes", "show", "image.crop"))
                with self.assertRaises(MCPError):
                    await client.call_tool("grant", {})

    async def test_the_schema_fits_real_plans_and_the_example_works(self) -> None:
        async with self.connect() as client:
            tool = next(it for it in (await client.list_tools()).tools if it.name == "submit_plan")
            example = json.loads(tool.description.splitlines()[-1])
            saved = await use(client, "submit_plan", plan=example)
        steps = [step["does"] for step in saved["steps"]]
        self.assertEqual(
            steps, ["file.list", "For each", "image.read", "image.resize", "image.save"]
        )
        self.assertEqual(saved["inputs"]["properties"]["width"]["default"], 600)

        Draft202012Validator.check_schema(tool.input_schema)
        schema = Draft202012Validator(tool.input_schema)
        files = [*ROOT.glob("templates/*.json"), *ROOT.glob("tests/formats/*.plan.json")]
        self.assertGreater(len(files), 10)
        for plan in [example, *(json.loads(file.read_bytes()) for file in files)]:
            schema.validate({"plan": plan})
        for step in [{"id": "a", "kind": "node"}, node("a", "file.read") | {"body": []}]:
            self.assertFalse(schema.is_valid({"plan": {"name": "Test", "steps": [step]}}))

    async def test_a_bad_plan_gets_all_its_problems_and_saves_nothing(self) -> None:
        steps = [
            node("a", "image.resise"),
            node("b", "table.top", table="rows.csv", count=-1),
            node("c", "text.template", text={"expression": "nobody.text"}),
        ]
        async with self.connect() as client:
            error = (await use(client, "submit_plan", plan={"name": "Bad", "steps": steps}))[
                "error"
            ]
            found = [(it["step"], it["code"]) for it in error["problems"]]
            self.assertEqual(
                found, [("a", "unknown_node"), ("b", "bad_value"), ("c", "bad_reference")]
            )
            self.assertIn("image.resize", error["problems"][0]["hint"])

            leak = {"name": "Leak", "steps": [node("a", "text.template", text="sk-" + "a" * 40)]}
            for tool, arguments, code in [
                ("submit_plan", {"plan": {"name": "No steps"}}, "plan.invalid"),
                ("submit_plan", {"plan": leak}, "secret.pasted"),
                ("get_node", {"id": "image.corp"}, "node.unknown"),
                ("get_workflow", {"id": "../home/tenon.sqlite"}, "mcp.bad_arguments"),
                ("run_workflow", {"id": "template:unzip", "yes": True}, "mcp.bad_arguments"),
                ("run_workflow", {"id": "template:unzip"}, "run.bad_inputs"),
            ]:
                self.assertEqual((await use(client, tool, **arguments))["error"]["code"], code)
            self.assertEqual((await use(client, "list_workflows"))["workflows"], [])

    async def test_nothing_is_read_or_run_until_the_user_allows_it(self) -> None:
        name = "it's $(touch oops) `here`.txt"
        (self.folder / name).write_text(PRIVATE)
        (self.root / "diary.txt").write_text(PRIVATE)
        copy = self.folder / "out/copy.txt"
        async with self.connect() as client:
            id = (await use(client, "submit_plan", plan=COPY))["id"]
            run = {"id": id, "inputs": {"file": name}}
            for tool in ["preview_workflow", "run_workflow"]:
                refusal = await use(client, tool, **run)
                self.assertNotIn(PRIVATE, json.dumps(refusal))
                self.assertIn(f"Read files in {self.folder}", self.obey(refusal, "n\n"))
            self.obey(await use(client, "run_workflow", **run))
            self.assertEqual([it.name for it in self.folder.iterdir()], [name])

            preview = await use(client, "preview_workflow", **run)
            self.assertEqual(preview["outputs"], {"text": PRIVATE})
            self.assertFalse(copy.exists())
            ran = await use(client, "run_workflow", **run)
            self.assertEqual((ran["changes"], copy.read_text()), (preview["changes"], PRIVATE))
            self.start("sh", "-c", ran["user_can_undo_with"]).communicate()
            self.assertFalse(copy.exists())

            for elsewhere in [{"inputs": {"file": "../diary.txt"}}, {"folder": str(self.root)}]:
                refusal = await use(client, "preview_workflow", **run | elsewhere)
                self.assertEqual(refusal["error"]["code"], "grant.needed")
            await use(client, "submit_plan", plan=COPY | {"outputs": {}}, replaces=id)
            self.assertEqual(
                (await use(client, "run_workflow", **run))["error"]["code"], "grant.needed"
            )

    async def test_a_grant_does_not_follow_into_a_folder_where_it_means_more(self) -> None:
        steps = {
            self.root: node("a", "system.command", program="touch", arguments=["ran"]),
            self.home: node("a", "file.write", text="{}", path=str(self.home / "mcp.json")),
        }
        async with self.connect() as client:
            for folder, step in steps.items():
                id = await submit(client, step)
                self.obey(await use(client, "run_workflow", id=id))
                self.assertIn("run_id", await use(client, "run_workflow", id=id))
                refusal = await use(client, "run_workflow", id=id, folder=str(folder))
                self.assertEqual(refusal["error"]["code"], "grant.needed")
        self.assertFalse((self.home / "mcp.json").exists())

    async def test_it_arms_nothing_and_changes_only_its_own_workflows(self) -> None:
        plan = COPY | {"trigger": {"kind": "webhook"}}
        async with self.connect() as client:
            id = (await use(client, "submit_plan", plan=plan))["id"]
        self.assertEqual([it["armed"] for it in self.tenon("trigger", "list")], [None])
        async with self.connect() as client:
            refusal = await use(client, "submit_plan", plan=COPY, replaces=id)
            self.assertEqual(refusal["error"]["code"], "mcp.not_yours")
            listed = await use(client, "list_workflows")
            self.assertEqual(listed["workflows"], [{"id": id, "name": COPY["name"]}])
            template = await use(client, "get_workflow", id=listed["templates"][0]["id"])
            self.assertIn("source", template["inputs"]["required"])

    async def test_a_cancelled_call_stops_its_run(self) -> None:
        async with self.connect() as client:
            id = await submit(client, node("a", "system.wait", seconds=600))
            waiting = asyncio.create_task(use(client, "run_workflow", id=id))
            while not await asyncio.to_thread(self.tenon, "runs"):
                self.assertFalse(waiting.done())
            waiting.cancel()
            long = node("a", "text.template", text={"expression": "'长' * 60000"})
            ran = await use(client, "run_workflow", id=await submit(client, long))
        self.assertEqual(ran["outputs"]["text"], {"too_long": True, "beginning": "长" * 50000})
        self.assertEqual([it["status"] for it in self.tenon("runs")], ["succeeded", "cancelled"])
