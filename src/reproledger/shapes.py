"""Read the TypedDicts that declare published JSON, and hold untrusted values to them.

A shape is declared once. Its writer is type-checked against it, and the verifier, the CSV columns, the schemas and
the field reference all read it through `fields_of`. A module of shapes postpones its annotations, and
spells a field as `T`, `T | None` or either inside `NotRequired[...]`.
"""

from __future__ import annotations

import re
import sys
import typing
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Any, Literal, NamedTuple, cast

# The pattern goes into the schemas.
Sha256 = Annotated[str, r"^[0-9a-f]{64}$"]
PartialDate = Annotated[str, r"^[0-9]{4}(-[0-9]{2}){0,2}$"]


_SCALARS: dict[object, tuple[tuple[type, ...], str]] = {
    str: ((str,), "text"),
    int: ((int,), "a whole number"),
    float: ((float, int), "a number"),
    bool: ((bool,), "true or false"),
}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


class Codes(NamedTuple):
    """Marks a text as one of a set of codes that later versions add to: `Annotated[str, Codes("verdict")]`."""

    name: str


KnownCodes = Mapping[str, Collection[str]]
"""The codes of each such set, by its name."""


class Field(NamedTuple):
    """One key of a shape."""

    name: str
    type: Any
    """A scalar type, a Literal of codes, a list or a dict of something, or another shape."""
    required: bool
    nullable: bool


class Departure(NamedTuple):
    """A place where a value does not fit its shape."""

    path: str
    """Such as `.claims[2].id`. It is empty for the value as a whole."""
    reason: str
    is_unknown_code: bool = False
    """Later releases may add codes, so this alone does not make the value wrong."""

    def __str__(self) -> str:
        return f"{self.path.removeprefix('.') or 'its content'} {self.reason}"


_Shape = typing.TypeVar("_Shape")
_Checker = Callable[[Any, KnownCodes], Sequence[Departure]]


def is_shape(annotation: Any) -> bool:
    """Tell whether a type is a TypedDict."""
    return hasattr(annotation, "__required_keys__")


@cache
def fields_of(shape: Any) -> tuple[Field, ...]:
    """List a shape's fields in their declared order."""
    fields = []
    for name, reference in shape.__annotations__.items():
        # Python 3.9 can evaluate neither `NotRequired` nor `| None`, so both are taken off first.
        text, required = reference.__forward_arg__, name in shape.__required_keys__
        if text.startswith("NotRequired["):
            text, required = text[len("NotRequired[") : -1], False
        module = sys.modules[getattr(reference, "__forward_module__", None) or shape.__module__]
        present = text.removesuffix(" | None")
        fields.append(Field(name, eval(present, vars(module)), required, nullable=present != text))
    return tuple(fields)


def picked(row: Mapping[str, object], names: Iterable[str]) -> dict[str, Any]:
    """Take the named fields of a row, in the order of the names."""
    return {name: row[name] for name in names}


def narrowed(value: Mapping[str, object], shape: type[_Shape]) -> _Shape:
    """Take from a larger value only those that it has of a shape's fields, in their declared order."""
    return cast(_Shape, {name: value[name] for name in shape.__annotations__ if name in value})


def departures(value: Any, shape: Any, known: KnownCodes) -> Sequence[Departure]:
    """Find where a parsed JSON value does not fit a shape. Keys that the shape does not name are let through."""
    return _checker(shape)(value, known)


def shape_fault(value: Any, shape: Any) -> Departure | None:
    """Find the first departure that no later release could account for."""
    return next((item for item in departures(value, shape, {}) if not item.is_unknown_code), None)


@cache
def _checker(shape: Any) -> _Checker:
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if origin is Annotated:
        return (
            partial(_check_growing_code, parts[1].name) if isinstance(parts[1], Codes) else _checker(parts[0])
        )
    if origin is Literal:
        return partial(_check_code, parts)
    if origin is list or origin is dict:
        return partial(_check_items, origin, _checker(parts[-1]))
    if is_shape(shape):
        return partial(_check_fields, [(field, _checker(field.type)) for field in fields_of(shape)])
    return (lambda value, known: ()) if shape is Any else partial(_check_scalar, *_SCALARS[shape])


def _check_scalar(types: tuple[type, ...], name: str, value: Any, known: KnownCodes) -> Sequence[Departure]:
    if type(value) not in types:
        return [Departure("", f"must be {name}")]
    if type(value) is str and not value.isascii() and _HALF_A_CHARACTER.search(value):
        return [Departure("", "must be valid Unicode")]
    return ()


def _check_code(codes: Collection[str], value: Any, known: KnownCodes) -> Sequence[Departure]:
    if type(value) is str and value in codes:
        return ()
    return _check_scalar(*_SCALARS[str], value, known) or [
        Departure("", f"is {value!r:.80}", is_unknown_code=True)
    ]


def _check_growing_code(name: str, value: Any, known: KnownCodes) -> Sequence[Departure]:
    return _check_code(known.get(name, ()), value, known)


def _inside(step: str, found: Sequence[Departure]) -> list[Departure]:
    return [item._replace(path=step + item.path) for item in found]


def _check_items(container: Any, check_item: _Checker, value: Any, known: KnownCodes) -> Sequence[Departure]:
    if type(value) is not container:
        return [Departure("", "must be a list" if container is list else "must be an object")]
    found: list[Departure] = []
    for key, item in enumerate(value) if container is list else value.items():
        if inner := check_item(item, known):
            found += _inside(f"[{key!r}]", inner)
    return found


def _check_fields(fields: list[tuple[Field, _Checker]], value: Any, known: KnownCodes) -> Sequence[Departure]:
    if type(value) is not dict:
        return [Departure("", "must be an object")]
    found: list[Departure] = []
    for (name, _, required, nullable), check in fields:
        if name not in value:
            if required:
                found.append(Departure(f".{name}", "is missing"))
        elif not (nullable and value[name] is None) and (inner := check(value[name], known)):
            found += _inside(f".{name}", inner)
    return found
