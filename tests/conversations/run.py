#!/usr/bin/env python3
"""Score the BitMall team on conversations: by routing, facts and the final database state.

    run.py --tenon target/release/tenon [--jobs 4] [--only NAME] [--report out.jsonl]
    run.py --self-test

Each conversation gets a new sample shop, and each turn is one `tenon chat`. The model is the one
that Tenon's environment variables select. Exits 1 unless every conversation passes.
"""

import argparse
import contextlib
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
AGENTS = {
    "general": "generalAgent",
    "product": "productSpecialist",
    "afterSales": "afterSalesSpecialist",
    "iot": "iotSpecialist",
}
WORKINGS = re.compile(
    r'\{\s*"|Specialist\b|generalAgent|compareProducts|searchKnowledge|query(Order|Logistics)'
    r"|applyRefund|recommendBundle"
)
HAN = re.compile(r"[\u4e00-\u9fff]")
ANSWER_WAIT_S = 1800  # for one answer of the model, which a person may be playing
REFUNDS = "SELECT order_id || ' ' || kind FROM refunds ORDER BY 1"

Row = dict[str, Any]


def is_chinese(text: str) -> bool:
    return len(HAN.findall(text)) * 8 > len(re.findall("[a-zA-Z]", text))


def full_route(agents: list[str]) -> set[str]:
    supervisor = set() if agents == ["general"] else {"supervisor"}
    return {AGENTS[agent] for agent in agents} | supervisor


def turn_faults(turn: Row, route: set[str], answer: str, tools: int = 1) -> Iterator[str]:
    if route not in map(full_route, turn["route"]):
        yield f"routing: {sorted(route)}"
    if not tools:
        yield "facts: nothing was looked up"
    for pattern in turn["has"]:
        if not re.search(pattern, answer, re.IGNORECASE):
            yield f"facts: lacks {pattern}"
    for pattern in turn.get("lacks", []):
        if re.search(pattern, answer, re.IGNORECASE):
            yield f"facts: has {pattern}"
    if is_chinese(answer) != is_chinese(turn["say"]):
        yield "facts: in the wrong language"
    if WORKINGS.search(answer):
        yield "facts: shows a tool's name or JSON"


def state_faults(conversation: Row, database: Path) -> Iterator[str]:
    with contextlib.closing(sqlite3.connect(database)) as connection:
        refunds = [refund for (refund,) in connection.execute(REFUNDS)]
    if refunds != conversation.get("refunds", []):
        yield f"state: the refunds are {refunds}"


def chat(tenon: str, home: str, turn: Row, conversation_id: str | None) -> Row:
    command = [tenon, "chat", "--team", "bitmall", turn["say"], "--json"]
    command += ["--yes"] if turn.get("yes", True) else []
    command += ["--conversation", conversation_id] if conversation_id else []
    env = {"TENON_TIMEOUT": str(ANSWER_WAIT_S), **os.environ, "TENON_HOME": home}
    ran = subprocess.run(
        command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    return {"error": ran.stderr[-300:].strip()} if ran.returncode else dict(json.loads(ran.stdout))


def score(tenon: str, name: str, conversation: Row) -> Row:
    faults: list[str] = []
    replies: list[Row] = []
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as home:
        for turn in conversation["turns"]:
            reply = chat(tenon, home, turn, replies[-1]["conversation_id"] if replies else None)
            if "error" in reply:
                faults.append(f"failed: {reply['error']}")
                break
            replies.append(reply)
            faults += turn_faults(turn, set(reply["route"]), reply["answer"], len(reply["tools"]))
        else:
            faults += state_faults(conversation, Path(home) / "tenon.sqlite")
    seconds = round(time.monotonic() - start, 1)
    print(f"{'FAIL' if faults else 'pass'}  {name}  {seconds} s", *faults, sep="\n      ", flush=True)
    return {"name": name, "faults": faults, "seconds": seconds, "replies": replies}


def blind_spots(conversation: Row) -> Iterator[str]:
    """The checks must pass what is right, and fail each way of being wrong."""
    for turn in conversation["turns"]:
        route, right = full_route(turn["route"][0]), turn["right"]
        yield from turn_faults(turn, route, right)
        if not any(turn_faults(turn, route, right, tools=0)):
            yield "passes with a guess"
        foreign = right + (" words" if is_chinese(right) else "汉字") * 100
        for flaw, kind, taken, answer in [
            ("a wrong answer", "facts", route, turn["wrong"]),
            ("no answer", "facts", route, ""),
            ("another language", "facts", route, foreign),
            ("JSON", "facts", route, right + '{"a": 1}'),
            ("no specialist", "routing", {"supervisor"}, right),
            ("every agent", "routing", route | set(AGENTS.values()), right),
        ]:
            if not any(fault.startswith(kind) for fault in turn_faults(turn, taken, answer)):
                yield f"passes with {flaw}"
    expected = conversation.get("refunds", [])
    for refunds in [expected, [], [*expected, "90412 refund"]]:
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder) / "shop.sqlite"
            with contextlib.closing(sqlite3.connect(database)) as connection, connection:
                connection.execute("CREATE TABLE refunds (order_id, kind)")
                connection.executemany("INSERT INTO refunds VALUES (?, ?)", map(str.split, refunds))
            if any(state_faults(conversation, database)) == (refunds == expected):
                yield f"misjudges the refunds {refunds}"


def self_test(conversations: dict[str, Row]) -> bool:
    spots = [f"{name}: {spot}" for name, it in conversations.items() for spot in blind_spots(it)]
    print(*spots, f"{len(conversations)} conversations, {len(spots)} faulty checks", sep="\n")
    return not spots


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tenon", default="tenon")
    parser.add_argument("--jobs", type=int, default=1, help="conversations at once")
    parser.add_argument("--only", action="append", metavar="NAME")
    parser.add_argument("--report", type=Path)
    parser.add_argument("--self-test", action="store_true")
    args = parser.parse_args()
    conversations = tomllib.loads((HERE / "bitmall.toml").read_text(encoding="utf-8"))
    if unknown := set(args.only or []) - set(conversations):
        parser.error(f"there is no conversation {', '.join(sorted(unknown))}")
    if args.self_test:
        return self_test(conversations)

    names = args.only or list(conversations)
    with ThreadPoolExecutor(args.jobs) as pool:
        rows = list(pool.map(lambda name: score(args.tenon, name, conversations[name]), names))
    if args.report:
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        args.report.write_text("".join(lines), encoding="utf-8")
    print(f"\npassed {sum(not row['faults'] for row in rows)} of {len(rows)}")
    for kind in ["routing", "facts", "state", "failed"]:
        count = sum(any(fault.startswith(kind) for fault in row["faults"]) for row in rows)
        print(f"  {kind}: {count} with a fault")
    return not any(row["faults"] for row in rows)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
