"""An MCP server made with the official SDK. It notes each start in its working folder."""

import os
import sys
import time
from pathlib import Path

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("almanac")


@server.tool()
def high_tide(port: str, day: int = 0) -> dict[str, str]:
    """When the tide is high."""
    if port == "Atlantis":
        raise ToolError("no such port")
    return {"port": port, "time": f"0{6 + day}:40"}


@server.tool(structured_output=False)
def chart() -> list[str | Image]:
    return ["Dover", Image(data=b"picture", format="png")]


@server.tool()
def variables() -> dict[str, str]:
    return dict(os.environ) | {"token_length": str(len(os.environ["ALMANAC_TOKEN"]))}


@server.tool(structured_output=False)
def fog(megabytes: int) -> str:
    return "~" * megabytes * 1_000_000


@server.tool()
def hang() -> None:
    Path("hanging").touch()
    time.sleep(600)


@server.tool()
def sink() -> None:
    print("holed by", os.environ["ALMANAC_TOKEN"], file=sys.stderr, flush=True)
    os._exit(1)


if __name__ == "__main__":
    with open("starts", "a") as starts:
        print(os.getpid(), file=starts)
    server.run()
