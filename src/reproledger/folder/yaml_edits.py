"""Set one value in a YAML file that a person wrote, and keep the rest of its text."""

import copy
import json
import re
from typing import Any

import yaml

from reproledger.folder.yaml_text import Place, parse_yaml
from reproledger.model.problems import RecordError

_NEEDS_NO_QUOTES = re.compile(r"(?!null\Z)-?\w[\w .%+/×±^()-]*", re.IGNORECASE)


def _child(node: Any, step: str | int) -> Any:
    if isinstance(step, int):
        return node.value[step]
    return next((value for key, value in node.value if key.value == step), None)


def _spliced(text: str, place: Place, value: str | dict[str, str] | None) -> str:
    holder: Any = yaml.compose(text, Loader=yaml.BaseLoader)
    for step in place[:-1]:
        holder = _child(holder, step)
    is_plain = isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value)
    spelled = str(value) if is_plain else json.dumps(value, ensure_ascii=False)
    if old := _child(holder, place[-1]):
        start: int = old.start_mark.index
        end = start + len(text[start : old.end_mark.index].rstrip())
        return text[:start] + " " * (start == end) + spelled + text[end:]
    after = holder.value[-1][0].start_mark
    gap = ", " if holder.flow_style else "\n" + " " * after.column
    return f"{text[: after.index]}{place[-1]}: {spelled}{gap}{text[after.index :]}"


def set_yaml_value(text: str, place: Place, value: str | dict[str, str] | None) -> str | None:
    """Set one value in YAML text, and keep its comments and layout. Returns None if that cannot be done safely."""
    try:
        holder = expected = copy.deepcopy(parse_yaml(text, ""))
        for step in place[:-1]:
            holder = holder[step]
        holder[place[-1]] = value
        changed = _spliced(text, place, value)
        return changed if parse_yaml(changed, "") == expected else None
    except (RecordError, yaml.YAMLError, LookupError, TypeError, AttributeError):
        return None
