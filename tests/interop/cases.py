"""Plans whose outputs must be the same in Tenon and on a peer. `{url}` is a server that echoes."""

import re
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

# Each part means something to n8n, a shell, Jinja, Dify, JavaScript, Python or YAML.
AWKWARD = (
    "={{ 6*7 }} {{#start.who#}} {% raw %} '; touch marker; ' $(touch marker) `id` \"a\\b\" "
    "$& ${x} </b> no: 1:30 #é 你好 🙂\u2028\u0085\x7f\r\n\tend\n"
)


@dataclass
class Case:
    name: str
    steps: list[Json]
    outputs: dict[str, str]
    inputs: Json = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    in_dify: bool = True
    # Part of the error that n8n must stop with. Tenon must fail too, unless it is `only_n8n`.
    fails: str = ""
    only_n8n: bool = False
    calls_tenon: bool = False

    def plan(self) -> Json:
        return {
            "name": self.name,
            "inputs": {"properties": {name: schema(it) for name, it in self.inputs.items()}},
            "steps": self.steps,
        }

    def ends(self) -> Json:
        """The outputs, as a canvas has them."""
        return {
            name: {"type": "ref", "content": source.split(".")}
            if re.fullmatch(r"\w+\.\w+", source)
            else {"type": "expression", "content": source}
            for name, source in self.outputs.items()
        }


def schema(default: object) -> Json:
    if isinstance(default, list):
        items = {"type": schema(default[0])["type"] if default else "string"}
        return {"type": "array", "items": items, "default": default}
    kinds: dict[type, str] = {str: "string", bool: "boolean", int: "number", float: "number"}
    return {"type": kinds[type(default)], "default": default}


def value(source: str) -> Json:
    return {"expression": source}


def filled(source: str) -> Json:
    return {"template": source}


def formulas(sources: dict[str, str]) -> Json:
    return {name: value(source) for name, source in sources.items()}


def node(name: str, kind: str, **arguments: object) -> Json:
    return {"id": name, "kind": "node", "node": kind, "arguments": arguments}


def say(name: str, template: str) -> Json:
    return node(name, "text.template", text=filled(template))


def each(name: str, over: str, body: list[Json], collect: dict[str, str], **more: object) -> Json:
    loop = {"id": name, "kind": "for_each", "over": value(over), "body": body}
    return {**loop, "collect": formulas(collect), **more}


def choose(name: str, branches: dict[str, Json], otherwise: Json) -> Json:
    listed = [{"condition": condition, "steps": [step]} for condition, step in branches.items()]
    return {"id": name, "kind": "if", "branches": listed, "otherwise": [otherwise]}


def count_to(end: int, cap: int) -> Json:
    return {
        "id": "count",
        "kind": "while",
        "state": {"n": 1},
        "condition": f"count.n < {end}",
        "max_passes": cap,
        "body": [say("line", "{{ count.index }}: {{ count.n }}")],
        "next": formulas({"n": "count.n * 2"}),
        "collect": formulas({"lines": "line.text"}),
    }


def graded(score: float) -> Case:
    branches = {
        "start.score >= 90": say("top", "top {{ start.score }}"),
        "start.score > 50 and not start.late": say("fair", "half is {{ start.score / 2 }}"),
    }
    steps = [choose("grade", branches, say("low", "late: {{ start.late }}"))]
    return Case(
        f"branch-{score}", steps, {"grade": "grade.result"}, {"score": score, "late": False}
    )


def nested(name: str, rows: list[str], columns: list[str]) -> Case:
    cell = say("cell", "{{ rows.index }}{{ rows.item }}{{ columns.item }}")
    inner = each("columns", "start.columns", [cell], {"cells": "cell.text"})
    steps = [each("rows", "start.rows", [inner], {"grid": "columns.cells"})]
    steps.append(say("after", "{{ rows.grid | length }} rows"))
    inputs = {"rows": rows, "columns": columns}
    return Case(name, steps, {"grid": "rows.grid", "after": "after.text"}, inputs)


def filtered(name: str, text: str, **more: Any) -> Case:
    condition = {"column": "AMOUNT", "operator": "at_least", "value": "10"}
    steps = [
        node("read", "table.read", path="it's (a) [b] *.csv"),
        node("keep", "table.filter", conditions=[condition]),
        node("last", "table.top", count=2, from_end=True),
        node("less", "table.drop", columns=["note"]),
        node("rows", "table.rows"),
    ]
    files = {"it's (a) [b] *.csv": text, "it's (a) [b] c other.csv": "x\n1\n"}
    return Case(name, steps, {"rows": "rows.items"}, files=files, in_dify=False, **more)


FETCH = node(
    "get", "http.request", url=filled("{url}/{{ names.item | urlencode }}"), on_error="continue"
)
VERDICT = choose("found", {"get.ok": say("yes", "{{ get.text }}")}, say("no", "{{ get.status }}"))
MARKDOWN = node("page", "text.markdown", text=filled("# {{ names.item }} {{ start.who }}"))
BROKEN = node("parse", "json.parse", text=value("names.item"))

CASES = [
    *map(graded, (95, 60, 2.5)),
    nested("nested", ["a", "b"], ["x", "y"]),
    nested("nested-empty-inner", ["a", "b"], []),
    nested("nested-empty-outer", [], ["x"]),
    Case(
        "text-stays-text",
        [
            node("fixed", "text.template", text=AWKWARD),
            node("swap", "text.replace", text=value("start.who"), find="id", **{"with": AWKWARD}),
            node("loud", "text.case", text=value("start.plain"), to="upper"),
            node("has", "text.contains", text=value("start.who"), find="{{ 6*7 }}"),
            say("all", "{{ has.found }} {{ swap.count }}\n{{ loud.text }}\n"),
        ],
        {"fixed": "fixed.text", "swap": "swap.text", "all": "all.text"},
        {"who": AWKWARD, "plain": "no"},
    ),
    Case(
        "loop-branch-request",
        [each("names", "start.names", [FETCH, VERDICT], {"said": "found.result"})],
        {"said": "names.said"},
        {"names": ["a/b c", "missing", "你好"]},
    ),
    Case(
        "request-with-query",
        [
            node(
                "get",
                "http.request",
                url="{url}/?a=1",
                query={"q": AWKWARD, "n": 2},
                headers={"X-Note": "a: b"},
            )
        ],
        {"text": "get.text"},
    ),
    Case(
        "post-json",
        [
            node(
                "post", "http.request", url="{url}/", body=value("{'who': start.who, 'n': [1, 2]}")
            ),
            node("kind", "json.get", data=value("post.data"), key="type"),
        ],
        {"body": "post.data.body", "kind": "kind.text"},
        {"who": AWKWARD},
    ),
    Case(
        "error-status", [node("get", "http.request", url="{url}/missing")], {}, fails="get: request"
    ),
    Case(
        "secret",
        [node("get", "http.request", url="{url}/", secret="shop-token")],
        {"text": "get.text"},
        calls_tenon=True,
    ),
    Case(
        "lanes",
        [
            {"id": "both", "kind": "parallel", "lanes": [[say("a", "left")], [say("b", "right")]]},
            say("joined", "{{ a.text }} {{ b.text }}"),
        ],
        {"text": "joined.text"},
    ),
    Case(
        "batches",
        [
            node("parts", "text.split", text="1, 2；3,,4、5"),
            each(
                "some",
                "parts.items",
                [node("line", "text.join", items=value("some.item"), separator="+")],
                {"lines": "line.text", "places": "some.index + 1"},
                batch=2,
            ),
        ],
        {"lines": "some.lines", "places": "some.places", "count": "parts.count"},
    ),
    Case(
        "formulas",
        [
            node("read", "json.parse", text='{"items": [3, 4.5], "none": null, "name": " Zoë "}'),
            say(
                "text",
                "{% if read.data.none %}a{% elif 3 in read.data['items'] %}b{% endif %} "
                "{{ read.data['items'] }} {{ read.data.none }} {{ read.data.name | trim | upper }}",
            ),
        ],
        {
            "text": "text.text",
            "sums": "[-7 % 3, -7 // 2, read.data['items'][-1] * 2, [] or 0]",
            "other": "read.data.none or 'other'",
            "tests": "[read.data.none is none, 'x' not in 'abc', [1] != [1]]",
        },
    ),
    Case(
        "loop-over-records",
        [
            node(
                "read",
                "json.parse",
                text='[{"a": [[1, "x"]], "b": {"c": {"d": {"e": {"f": {"g": 1}}}}}}, {"a": []}]',
            ),
            each("rows", "read.data", [say("line", "{{ rows.item.a }}")], {"lines": "line.text"}),
        ],
        {"lines": "rows.lines"},
    ),
    Case(
        "while",
        [count_to(9, 10)],
        {"n": "count.n", "lines": "count.lines", "passes": "count.passes"},
        in_dify=False,
    ),
    Case("while-no-pass", [count_to(1, 10)], {"lines": "count.lines"}, in_dify=False),
    Case("while-capped", [count_to(9, 2)], {}, in_dify=False, fails="after 2 passes"),
    Case(
        "calls-in-a-loop",
        [
            each(
                "names",
                "start.names",
                [MARKDOWN, say("both", "{{ names.index }} {{ page.text }}")],
                {"pages": "both.text"},
            )
        ],
        {"pages": "names.pages", "sorted": "start.names | sort"},
        {"names": ["b", AWKWARD], "who": AWKWARD},
        in_dify=False,
        calls_tenon=True,
    ),
    Case(
        "failures",
        [
            each("names", "['1', '{', '[2]']", [BROKEN], {"data": "parse.data"}, keep_going=True),
            {
                "id": "attempt",
                "kind": "try",
                "policy": {"retries": 1, "timeout_seconds": 30},
                "body": [node("read", "file.read", file="absent.txt")],
                "catch": [say("why", "{{ attempt.error.code }}")],
            },
            node("pause", "system.wait", seconds=0.1),
            say("sum", "{{ names.failures[0].code }} {{ attempt.result }} {{ pause.seconds }}"),
        ],
        {"data": "names.data", "sum": "sum.text"},
        in_dify=False,
        calls_tenon=True,
    ),
    Case(
        "data-names-no-other-folder",
        [
            say("where", "../outside.txt"),
            node("save", "file.write", text="a", path=value("where.text")),
        ],
        {},
        in_dify=False,
        calls_tenon=True,
        fails="grant.",
    ),
    Case(
        "empty-file",
        [
            node("read", "file.read", file="empty.txt"),
            node("save", "file.write", text=value("read.text"), path="out.txt"),
        ],
        {"text": "read.text", "path": "save.path"},
        files={"empty.txt": ""},
        in_dify=False,
    ),
    filtered(
        "table", '\ufeffname,amount,note\na,10,\n\n"b,""c""",12.5,x\nd,N/A,y\ne,9,\n007,11,\n'
    ),
    filtered("table-of-a-header", "name,amount,note\n"),
    filtered("table-with-semicolons", "name;amount;note\na;10;\n", fails="commas", only_n8n=True),
    filtered(
        "table-with-amounts", "name,amount,note\na,$10,\n", fails="plain number", only_n8n=True
    ),
]

ASKING = Case(
    "asking",
    [
        node("gist", "ai.summarize", text=value("start.text"), max_words=20),
        node("french", "ai.translate", text=value("gist.text"), language="French"),
        node("mood", "ai.classify", text=value("start.text"), labels=["glad", "sad"]),
        node(
            "reply",
            "ai.prompt",
            text=value("french.text"),
            instruction=filled("Be {{ mood.label }}."),
        ),
    ],
    {"reply": "reply.text"},
    {"text": AWKWARD},
)
