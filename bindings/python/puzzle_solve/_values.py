"""Python's values to and from the texts that the solver reads and writes. No number is rounded on the way."""

import datetime
import json
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from ._frames import distinct, is_frame, rows_of, unpacked

Plain = None | bool | int | Decimal | str | list["Plain"] | dict[str, "Plain"]


def from_json(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal)


def whole_number(digits: str) -> int:
    """`int` alone refuses more than 4,300 digits."""
    return int(Decimal(digits))


def as_toml(value: object) -> str:
    return _spelled(_plain(value), " = ")


def rows_as_json(given: object) -> str:
    """A row to a line, so that a diagnostic shows just that row."""
    data = _plain(rows_of(given) if is_frame(given) else given)
    if not isinstance(data, list):
        return _spelled(data, ": ")
    return "[\n" + ",\n".join(_spelled(row, ": ") for row in data) + "\n]"


def answer_as_json(answer: Mapping[str, object]) -> str:
    """What is missing is left open."""
    return _spelled(_plain(answer, missing=None), ": ")


def _plain(given: object, missing: str | None = "") -> Plain:
    value = unpacked(given)
    if _is_missing(value):
        return missing
    match value:
        case bool() | int() | str():
            return value
        case float() | Decimal() if Decimal(value).is_finite():
            return Decimal(str(value))
        # As in a workbook: pandas has no plain date, and holds a day as its midnight, in whatever time zone.
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return _clock(value)
        case Mapping():
            return _table(value, missing)
        case set() | frozenset():
            return _plain(sorted(value))
        case Iterable() if not isinstance(value, bytes):
            return [_plain(item, missing) for item in value]
    raise TypeError(f"{value!r} is not a finite number, a truth, a text, a date, or a list or dict of those")


def _is_missing(value: object) -> bool:
    """The last two are what pandas has in an empty cell."""
    return (
        value is None or isinstance(value, float) and math.isnan(value) or type(value).__name__ in ("NAType", "NaTType")
    )


def _clock(length: datetime.timedelta) -> str:
    """As a workbook has a length of time: `01:30`, or `160:00`."""
    if length < datetime.timedelta():
        raise ValueError(f"{length!r} is negative, so it is no time; give it as a number of minutes")
    hours, rest = divmod(length, datetime.timedelta(hours=1))
    minutes, seconds = divmod(rest.seconds, 60)
    ending = f":{seconds:02}.{rest.microseconds:06}".rstrip("0").rstrip(".").removesuffix(":00")
    return f"{hours:02}:{minutes:02}{ending}"


def _table(mapping: Mapping[Any, object], missing: str | None) -> dict[str, Plain]:
    """Tuples as keys make a table of tables, so that `cost[a, b]` finds the same value in the puzzle as in Python."""
    if all(isinstance(key, tuple) and key for key in mapping):
        groups: dict[object, dict[object, object]] = {}
        for (first, *rest), value in mapping.items():
            groups.setdefault(first, {})[tuple(rest)] = value
        mapping = {first: group[()] if list(group) == [()] else group for first, group in groups.items()}
    values = (_plain(value, missing) for value in mapping.values())
    return dict(zip(distinct(map(_key, mapping)), values, strict=True))


def _key(given: object) -> str:
    """A key is spelled as the same value is in a cell, or a lookup by that cell would miss it."""
    key = unpacked(given)
    is_a_value = isinstance(key, str | int | float | Decimal | datetime.date | datetime.time | datetime.timedelta)
    plain = _plain(key) if is_a_value or _is_missing(key) else str(key)
    if isinstance(plain, Decimal) and plain == plain.to_integral_value():
        return str(int(plain))
    return plain if isinstance(plain, str) else _spelled(plain, "")


def _spelled(value: Plain, separator: str) -> str:
    """Inline TOML and JSON differ only in what stands between a key and its value."""
    match value:
        case Decimal():
            return format(value, "f")
        case list():
            return "[" + ", ".join(_spelled(item, separator) for item in value) + "]"
        case dict():
            pairs = (_spelled(key, separator) + separator + _spelled(item, separator) for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
