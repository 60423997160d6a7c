"""Checks a request's body against the request types of OpenAI's and Anthropic's Python SDKs."""

import types
import typing
from typing import Any

import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

BY_PATH: dict[str, Any] = {
    "/chat/completions": CompletionCreateParamsStreaming,
    "/responses": ResponseCreateParamsStreaming,
    "/messages": MessageCreateParamsStreaming,
}
# These providers tell their users to call them with OpenAI's SDK, and add fields of their own.
OWN_FIELDS = {
    "dashscope": {"enable_thinking", "reasoning_content"},
    "deepseek": {"reasoning_content"},
    "gemini": {"extra_content"},
    "openrouter": {"cache_control", "reasoning_details"},
}


def is_covered(path: str) -> bool:
    return path.endswith(tuple(BY_PATH))


def mismatch(provider: str, path: str, body: object) -> str | None:
    """Where the body departs from its type."""
    kind = next(kind for end, kind in BY_PATH.items() if path.endswith(end))
    return check(body, kind, "body", OWN_FIELDS.get(provider, set()))


def self_test() -> None:
    """Exits unless a sound request passes, and each damaged one fails."""
    turn = {"role": "user", "content": "hello"}
    for path in BY_PATH:
        turns, limit = (
            ("input", "max_output_tokens") if path == "/responses" else ("messages", "max_tokens")
        )
        sound = {"model": "any", "stream": True, limit: 64, turns: [turn]}
        damages: list[dict[str, object]] = [
            {limit: "64"},
            {"enable_thinking": False},
            {turns: [{"content": "hello"}]},
            {turns: [{**turn, "role": "customer"}]},
        ]
        if fault := mismatch("custom", path, sound):
            raise SystemExit(f"A sound request to {path} failed: {fault}")
        for damage in damages:
            if not mismatch("custom", path, sound | damage):
                raise SystemExit(f"A request to {path} passed with {damage}")


def check(value: object, kind: Any, place: str, extra: set[str]) -> str | None:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind in (Any, object):
        return None
    if isinstance(kind, typing_extensions.TypeAliasType):
        return check(value, kind.__value__, place, extra)
    if origin in (typing.Required, typing.NotRequired, typing.Annotated):
        return check(value, arguments[0], place, extra)
    if origin in (typing.Union, types.UnionType):
        faults = [check(value, option, place, extra) for option in arguments]
        return None if None in faults else max(map(str, faults), key=lambda it: it.count("."))
    if origin is typing.Literal:
        return None if value in arguments else f"{place} may not be {value!r}"
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        return check_fields(value, kind, place, extra)
    if origin is dict and isinstance(value, dict):
        return None
    if len(arguments) == 1 and isinstance(value, list):
        found = (check(it, arguments[0], f"{place}.{n}", extra) for n, it in enumerate(value))
        return next(filter(None, found), None)
    fits = type(value) is kind or (kind is float and type(value) is int)
    return None if fits else f"{place} may not be a {type(value).__name__}"


def check_fields(value: dict[str, object], kind: Any, place: str, extra: set[str]) -> str | None:
    fields = typing.get_type_hints(kind, include_extras=True)
    required = {name for name, it in fields.items() if typing.get_origin(it) is typing.Required}
    if missing := required - value.keys():
        return f"{place} lacks {sorted(missing)}"
    if unknown := value.keys() - fields.keys() - extra:
        return f"{place} may not have {sorted(unknown)}"
    known = value.keys() & fields.keys()
    found = (check(value[name], fields[name], f"{place}.{name}", extra) for name in known)
    return next(filter(None, found), None)
