"""The frames, series and arrays of pandas, Polars and NumPy, as lists and dicts. None of them is imported."""

from collections import Counter
from collections.abc import Iterable
from typing import Any


def is_frame(value: object) -> bool:
    return hasattr(value, "get_columns") or _is_pandas(value, 2)


def _is_pandas(value: Any, axes: int) -> bool:
    return hasattr(value, "iloc") and value.ndim == axes


def unpacked(value: Any) -> Any:
    """What a value of those libraries holds, under its labels if it has any. Other values stay as they are."""
    if hasattr(value, "get_columns"):
        return _polars_frame(value)
    if _is_pandas(value, 2):
        return _pandas_frame(value)
    if _is_pandas(value, 1):
        return _pandas_series(value)
    if hasattr(value, "cast") and hasattr(value, "to_list"):
        return _polars_cells(value)
    if hasattr(value, "nlevels"):
        return _pandas_cells(value)
    return _numpy_cells(value) if hasattr(value, "tolist") else value


def rows_of(frame: Any) -> list[dict[Any, Any]]:
    """A frame as a sheet would hold it: an index of labels comes first among the columns."""
    if not _is_pandas(frame, 2):
        return _polars_rows(frame)
    if _has_labels(frame.index):
        extra = [
            level
            for level in range(frame.index.nlevels)
            if not _is_a_column(frame.index.get_level_values(level), frame)
        ]
        frame = frame.reset_index(extra) if extra else frame
    return _pandas_rows(frame)


def _is_a_column(labels: Any, frame: Any) -> bool:
    """As after `set_index(..., drop=False)`."""
    return labels.name in frame.columns and list(labels) == list(frame[labels.name])


def distinct(keys: Iterable[Any]) -> list[Any]:
    counts = Counter(keys)
    for key, count in counts.items():
        if count > 1:
            raise ValueError(f"the key {key!r} comes {count} times, so all but one of its values would be lost")
    return list(counts)


def _rows(header: list[Any], columns: list[list[Any]]) -> list[dict[Any, Any]]:
    names = distinct(header)
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _numpy_cells(array: Any) -> Any:
    kind = getattr(getattr(array, "dtype", None), "kind", None)
    # `tolist` would turn a time in nanoseconds into a bare integer.
    if kind in ("M", "m"):
        return array.astype(f"{kind}8[us]").tolist()
    # A narrow float prints as 0.1, but widens to 0.10000000149011612.
    if kind == "f" and array.dtype.itemsize != 8:
        return array.astype(str).astype(float).tolist()
    return array.tolist()


def _polars_cells(series: Any) -> list[Any]:
    kind = str(series.dtype.base_type())
    if kind == "Struct":
        return _polars_rows(series.struct.unnest())
    return list(series.cast(str).cast(float) if kind in ("Float16", "Float32") else series)


def _polars_rows(frame: Any) -> list[dict[Any, Any]]:
    return _rows(frame.columns, [_polars_cells(column) for column in frame.get_columns()])


def _polars_frame(frame: Any) -> list[Any]:
    """Polars calls columns that were given no names `column_0`, `column_1` and so on."""
    has_names = frame.columns != [f"column_{place}" for place in range(frame.width)]
    return [row if has_names else list(row.values()) for row in _polars_rows(frame)]


def _pandas_cells(labelled: Any) -> list[Any]:
    """Of a series or an index."""
    if labelled.dtype.name == "category":
        labels = _pandas_cells(labelled.dtype.categories)
        return [labels[code] if code >= 0 else None for code in labelled.array.codes]
    if labelled.dtype.kind == "f":
        width = getattr(labelled.dtype, "numpy_dtype", None)
        return list(_numpy_cells(labelled.to_numpy(width, na_value=float("nan"))))
    return list(labelled)


def _pandas_rows(frame: Any) -> list[dict[Any, Any]]:
    return _rows(_pandas_cells(frame.columns), [_pandas_cells(column) for _, column in frame.items()])


def _has_labels(index: Any) -> bool:
    """Integers without a name are taken for the numbers that pandas gives to rows, which a filter or a sort keeps."""
    return any(name is not None for name in index.names) or len(index) > 0 and index.inferred_type != "integer"


def _counts_from(first: int, index: Any) -> bool:
    return not _has_labels(index) and list(index) == list(range(first, first + len(index)))


def _keyed(index: Any, values: list[Any]) -> dict[Any, Any]:
    return dict(zip(distinct(_pandas_cells(index)), values, strict=True))


def _pandas_frame(frame: Any) -> Any:
    rows: list[Any] = _pandas_rows(frame)
    if _counts_from(0, frame.columns):
        rows = [list(row.values()) for row in rows]
    elif set(frame.index) == set(frame.columns):
        return _keyed(frame.index, rows)
    return _keyed(frame.index, rows) if _has_labels(frame.index) else rows


def _pandas_series(series: Any) -> Any:
    if _has_labels(series.index):
        return _keyed(series.index, _pandas_cells(series))
    if _counts_from(0, series.index) or _counts_from(1, series.index):
        return _pandas_cells(series)
    raise ValueError(
        "the index of this Series may hold keys, or the row numbers that a filter or a sort has left: "
        "write `.rename_axis('key')` to keep it, or `.reset_index(drop=True)` for a list"
    )
