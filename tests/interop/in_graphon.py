"""Runs Dify apps in graphon, and prints each one's outputs or error. It needs Python 3.12.

Code nodes need Dify's sandbox service. A loopback stand-in runs their code in a plain process.
An LLM node needs a model plugin, so an app that has one is only checked against graphon's schema.
"""

import http.server
import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import yaml
from graphon.dsl import loads
from graphon.nodes.llm.entities import LLMNodeData

SECRET = "stand-in-secret"


class Sandbox(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        code = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["code"]
        command = [sys.executable, "-I", "-S", "-"]
        ran = subprocess.run(command, input=code, text=True, capture_output=True, check=False)
        self.send_response(200)
        self.end_headers()
        answer = {"code": 0, "data": {"stdout": ran.stdout, "error": ran.stderr}}
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *args: object) -> None:
        pass


def run(text: str, sandbox: str) -> dict[str, Any]:
    workflow = yaml.safe_load(text)["workflow"]
    nodes = [node["data"] for node in workflow["graph"]["nodes"]]
    if models := [LLMNodeData.model_validate(node) for node in nodes if node["type"] == "llm"]:
        return {"models": len(models)}
    if workflow["environment_variables"]:
        app = yaml.safe_load(text)
        for variable in app["workflow"]["environment_variables"]:
            variable["value"] = SECRET
        text = yaml.safe_dump(app)
    # Dify's form fills in the defaults.
    inputs = {
        it["variable"]: json.loads(it["default"]) if it["type"] == "json_object" else it["default"]
        for it in nodes[0]["variables"]
    }
    credentials = {"code": {"execution_endpoint": sandbox}}
    engine = loads(text, start_inputs=inputs, credentials=credentials)
    try:
        *_, last = engine.run()
    except RuntimeError as error:
        return {"error": str(error)}
    return {"outputs": last.outputs}


def main() -> None:
    results = {}
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Sandbox) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for path in sys.argv[1:]:
            text = Path(path).read_text(encoding="utf-8")
            results[path] = run(text, f"http://127.0.0.1:{server.server_port}")
    print(json.dumps(results))


if __name__ == "__main__":
    main()
