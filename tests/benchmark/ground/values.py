"""Collections, and the language's operators over constants, terms and collections."""

from collections.abc import Iterable, Sequence
from typing import Any

from ground.terms import Term, make, total


class Collection:
    """Values by key. The keys count from 1 unless they are given."""

    def __init__(self, values: Iterable[Any], keys: Iterable[Any] | None = None) -> None:
        self.values: Sequence[Any] = values if isinstance(values, range) else list(values)
        self.keys: Sequence[Any] = range(1, len(self.values) + 1) if keys is None else list(keys)
        self.by_key: dict[Any, Any] = dict(zip(self.keys, self.values, strict=True))


def from_data(data: Any) -> Any:
    if isinstance(data, dict):
        return Collection(map(from_data, data.values()), data)
    return Collection(map(from_data, data)) if isinstance(data, list | tuple) else data


def flat(value: Any) -> list[Any]:
    return [leaf for item in value.values for leaf in flat(item)] if isinstance(value, Collection) else [value]


def arithmetic(op: str, a: Any, b: Any) -> Any:
    if op == "+":
        return Collection([*a.values, *b.values]) if isinstance(a, Collection) else total([a, b])
    return total([a, make("*", -1, b)]) if op == "-" else make(op, a, b)


def compare(op: str, a: Any, b: Any) -> Any:
    if op == "in" and isinstance(a, Collection):
        return make("table", flat(a), [flat(row) for row in b.values])
    if op == "in":
        return make("within", a, b.values)
    if isinstance(a, Term) and a.op == "runs of":
        return make("runs", a.args[0], [length for length in b.values if length])
    return make(op.replace(">", "<"), b, a) if ">" in op else make(op, a, b)


def lookup(collection: Collection, key: Any) -> Any:
    if not isinstance(key, Term):
        return collection.by_key[key]
    keys = [k for k in collection.keys if key.op != "var" or k in key.args[1]]
    values = [collection.by_key[k] for k in keys]
    first = values[0]
    if isinstance(first, Collection):
        columns = (Collection((row.by_key[k] for row in values), keys) for k in first.keys)
        return Collection((lookup(column, key) for column in columns), first.keys)
    return Term("element", (key, keys, values), first.is_truth if isinstance(first, Term) else isinstance(first, bool))
