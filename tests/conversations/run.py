#!/usr/bin/env python3
"""Score the BitMall team on conversations: by routing, facts and the final database state.

    run.py [FILE] --tenon target/release/tenon [--jobs 4] [--only NAME] [--report out.jsonl]
    run.py [FILE] --self-test

FILE holds the conversations; the head of bitmall.toml, the default, lists their keys. Each gets a
new shop: the sample, or the one of shop.py, imported. Each turn is one `tenon chat`. The model is
the one that Tenon's environment variables select. Exits 1 unless every conversation passes.
"""

import argparse
import contextlib
import datetime
import json
import os
import re
import shutil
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

import shop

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
# Parts of product names, which say nothing of a text's language.
NAMES = re.compile("|".join([*shop.BRANDS, *shop.SERIES, *(rf"\d {it[1]}" for it in shop.KINDS)]))
HAN = re.compile(r"[\u4e00-\u9fff]")
ANSWER_WAIT_S = 1800  # for one answer of the model, which a person may be playing
REFUNDS = "SELECT trim(printf('%s %s %.2f %s', order_id, kind, amount / 100.0, product)) FROM refunds"

Row = dict[str, Any]


def is_imported(conversation: Row) -> bool:
    return conversation.get("shop") == "imported"


def is_chinese(text: str) -> bool:
    text = NAMES.sub("", text)
    return len(HAN.findall(text)) * 8 > len(re.findall("[a-zA-Z]", text))


def full_route(agents: list[str]) -> set[str]:
    supervisor = set() if agents == ["general"] else {"supervisor"}
    return {AGENTS[agent] for agent in agents} | supervisor


def turn_faults(turn: Row, route: set[str], answer: str, tools: int = 1) -> Iterator[str]:
    if "route" in turn and route not in map(full_route, turn["route"]):
        yield f"routing: {sorted(route)}"
    if not tools and turn.get("lookup", True):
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


def is_refund(refund: str, expected: str) -> bool:
    """An expectation may stop after the kind, or after the amount."""
    return f"{refund} ".startswith(f"{expected} ")


def state_faults(conversation: Row, database: Path) -> Iterator[str]:
    with contextlib.closing(sqlite3.connect(database)) as connection:
        refunds = [refund for (refund,) in connection.execute(REFUNDS)]
    for expected in sorted(conversation.get("refunds", []), key=len, reverse=True):
        if found := next((it for it in refunds if is_refund(it, expected)), None):
            refunds.remove(found)
        else:
            yield f"state: no {expected}"
    yield from (f"unasked: {refund}" for refund in refunds)


def run(tenon: str, home: Path, arguments: list[str]) -> Row:
    env = {"TENON_TIMEOUT": str(ANSWER_WAIT_S), **os.environ, "TENON_HOME": str(home)}
    ran = subprocess.run(
        [tenon, *arguments],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if ran.returncode:
        return {"error": (ran.stderr + ran.stdout)[-300:].strip()}
    return dict(json.loads(ran.stdout))


def import_shop(tenon: str, folder: Path) -> Path:
    """A home that holds the imported shop, for each conversation to copy."""
    home = folder / "home"
    imports = [["import", kind, str(path)] for kind, path in shop.write(folder).items()]
    periods = ["set", f"--return-days={shop.RETURN_DAYS}", f"--fault-days={shop.FAULT_DAYS}"]
    for arguments in [*imports, periods]:
        if error := run(tenon, home, ["shop", *arguments, "--json"]).get("error"):
            sys.exit(f"the shop can't be imported: {error}")
    return home


def chat(tenon: str, home: Path, conversation: Row, turn: Row, earlier: list[Row]) -> Row:
    arguments = ["chat", "--team", "bitmall", "--json"]
    arguments += ["--yes"] if turn.get("yes", True) else []
    arguments += ["--customer", conversation["customer"]] if "customer" in conversation else []
    arguments += ["--conversation", earlier[-1]["conversation_id"]] if earlier else []
    return run(tenon, home, [*arguments, "--", turn["say"]])


def score(tenon: str, name: str, conversation: Row, imported: Path | None) -> Row:
    faults: list[str] = []
    replies: list[Row] = []
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        if imported and is_imported(conversation):
            shutil.copytree(imported, home)
        for turn in conversation["turns"]:
            reply = chat(tenon, home, conversation, turn, replies)
            if "error" in reply:
                faults.append(f"failed: {reply['error']}")
                break
            replies.append(reply)
            faults += turn_faults(turn, set(reply["route"]), reply["answer"], len(reply["tools"]))
        # Also after a failure, since an earlier turn may have refunded something.
        if (database := home / "tenon.sqlite").exists():
            faults += state_faults(conversation, database)
    seconds = round(time.monotonic() - start, 1)
    print(f"{'FAIL' if faults else 'pass'}  {name}  {seconds} s", *faults, sep="\n      ", flush=True)
    return {"name": name, "faults": faults, "seconds": seconds, "replies": replies}


def blind_spots(conversation: Row) -> Iterator[str]:
    """The checks must pass what is right, and fail each way of being wrong."""
    for turn in conversation["turns"]:
        route, right = full_route(turn.get("route", [["general"]])[0]), turn["right"]
        yield from turn_faults(turn, route, right)
        if turn.get("lookup", True) and not any(turn_faults(turn, route, right, tools=0)):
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
            is_checked = kind != "routing" or "route" in turn
            faults = turn_faults(turn, taken, answer)
            if is_checked and not any(fault.startswith(kind) for fault in faults):
                yield f"passes with {flaw}"
    expected = conversation.get("refunds", [])
    for refunds in [expected, [], [*expected, "90412 refund"], expected * 2]:
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder) / "shop.sqlite"
            with contextlib.closing(sqlite3.connect(database)) as connection, connection:
                connection.execute("CREATE TABLE refunds (order_id, kind, amount, product)")
                connection.executemany("INSERT INTO refunds VALUES (?, ?, ?, ?)", map(refund_row, refunds))
            if any(state_faults(conversation, database)) == (refunds == expected):
                yield f"misjudges the refunds {refunds}"
    if is_imported(conversation) and any(len(refund.split()) < 3 for refund in expected):
        yield "passes with a refund of the wrong items, since it gives no amount"


def refund_row(refund: str) -> tuple[str, str, int, str | None]:
    order, kind, *rest = refund.split(maxsplit=3)
    return order, kind, round(float(rest[0]) * 100) if rest else 0, rest[1] if rest[1:] else None


def shop_faults(conversations: dict[str, Row]) -> Iterator[str]:
    tables = shop.tables(datetime.date(2030, 1, 1))
    owners = {str(line["order"]): line["customer"] for line in tables["orders"]}
    sizes = len({product["name"] for product in tables["products"]}), len(owners)
    if sizes != (shop.PRODUCTS, shop.ORDERS):
        yield f"the shop has {sizes} products and orders"
    for name, conversation in conversations.items():
        if conversation.get("shop", "sample") not in ("sample", "imported"):
            yield f"{name}: its shop is neither sample nor imported"
        for refund in conversation.get("refunds", []) if is_imported(conversation) else []:
            if owners.get(refund.split()[0], "") != conversation.get("customer"):
                yield f"{name}: {refund} is not on an order of its customer"


def self_test(conversations: dict[str, Row]) -> bool:
    spots = [f"{name}: {spot}" for name, it in conversations.items() for spot in blind_spots(it)]
    spots += shop_faults(conversations)
    print(*spots, f"{len(conversations)} conversations, {len(spots)} faulty checks", sep="\n")
    return not spots


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", nargs="?", type=Path, default=HERE / "bitmall.toml")
    parser.add_argument("--tenon", default="tenon")
    parser.add_argument("--jobs", type=int, default=1, help="conversations at once")
    parser.add_argument("--only", action="append", metavar="NAME")
    parser.add_argument("--report", type=Path)
    parser.add_argument("--self-test", action="store_true")
    args = parser.parse_args()
    conversations = tomllib.loads(args.file.read_text(encoding="utf-8"))
    if unknown := set(args.only or []) - set(conversations):
        parser.error(f"there is no conversation {', '.join(sorted(unknown))}")
    if args.self_test:
        return self_test(conversations)

    names = args.only or list(conversations)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        needs_import = any(is_imported(conversations[name]) for name in names)
        home = import_shop(args.tenon, Path(folder)) if needs_import else None
        rows = list(pool.map(lambda it: score(args.tenon, it, conversations[it], home), names))
    if args.report:
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        args.report.write_text("".join(lines), encoding="utf-8")
    print(f"\npassed {sum(not row['faults'] for row in rows)} of {len(rows)}")
    for kind in ["routing", "facts", "state", "unasked", "failed"]:
        count = sum(any(fault.startswith(kind) for fault in row["faults"]) for row in rows)
        print(f"  {kind}: {count} with a fault")
    return not any(row["faults"] for row in rows)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
