import json
import re
import urllib.parse
from typing import Any


def text_of(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def show(value: Any) -> str:
    return str(value) if value is None or isinstance(value, bool) else text_of(value)


def join_shown(items: list[Any], separator: str) -> str:
    return separator.join(show(item) for item in items)


def join_items(items: list[Any], separator: str) -> str:
    texts = [text_of(item) for item in items]
    gaps = [separator.removeprefix("\n") if text.endswith("\n") else separator for text in texts]
    return "".join((gaps[place - 1] if place else "") + text for place, text in enumerate(texts))


def escape_for_url(text: str) -> str:
    return urllib.parse.quote(text, safe="")


def pieces_of(pieces: list[str], trim: bool, keep_blank: bool) -> list[str]:
    return [piece.strip() if trim else piece for piece in pieces if keep_blank or piece.strip()]


def split_lines(text: str, trim: bool, keep_blank: bool) -> list[str]:
    lines = re.split(r"\r\n|[\r\n]", text)
    return pieces_of(lines if lines[-1] else lines[:-1], trim, keep_blank)


def split_text(text: str, separator: str, trim: bool, keep_blank: bool) -> list[str]:
    pieces = text.split(separator) if separator else re.split("[,;\t\n，；、]", text)
    return pieces_of(pieces, trim, keep_blank)


def parse_json(text: str) -> Any:
    return json.loads(text.lstrip("\ufeff"))


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def get_by_key(data: Any, key: str, default: Any) -> Any:
    if isinstance(data, dict) and key in data:
        return data[key]
    parts = re.findall(r'\["([^"]*)"\]|\[(-?\d+)\]|([^.\[]+)', key.strip().removeprefix("$."))
    try:
        for part in map("".join, parts):
            data = data[int(part) if isinstance(data, list) else part]
    except (LookupError, TypeError, ValueError):
        if default is None:
            raise LookupError(f"the data has nothing for the key {key!r}") from None
        return default
    return data


def content_type_of(body: Any) -> str:
    is_text = isinstance(body, str) and not isinstance(json_or_none(body), (dict, list))
    return "text/plain; charset=utf-8" if is_text else "application/json"


def label_among(answer: str, labels: list[str]) -> str:
    return {label.lower(): label for label in labels}[answer.strip().lower()]


def in_batches(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def each_of(records: list[dict[str, Any]], name: str) -> list[Any]:
    return [record[name] for record in records]


def pack(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def pack_each(items: list[Any]) -> list[str]:
    return [pack(item) for item in items]
