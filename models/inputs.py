"""Input columns from what Python callers hold: lists, dicts, arrays and any library's DataFrame."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from types import NoneType
from typing import Any

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.errors import UserError
from hitormiss.models.fields import Columns, Field
from hitormiss.models.spelling import name_key, nearest


def as_columns(fields: Sequence[Field], data: Any) -> Columns:
    """Columns of the right types. Their values are still to be checked."""
    given = _by_field(fields, data)
    if missing := [field.name for field in fields if field.required and field.name not in given]:
        raise UserError(
            f"The data lacks {' and '.join(missing)}. For other column names or court frames, "
            "use hitormiss.score."
        )
    columns = {
        field.name: (_numbers if field.is_numeric else _strings)(field, given[field.name])
        for field in fields
        if field.name in given
    }
    if len({len(column) for column in columns.values()}) > 1:
        raise UserError("The columns differ in length. Give one value for each row in each.")
    return columns


def _by_field(fields: Sequence[Field], data: Any) -> dict[str, Any]:
    if hasattr(data, "columns"):
        return _table_columns(fields, data)
    if isinstance(data, Mapping):
        return {_field_named(fields, name): column for name, column in data.items()}
    rows = _listed(data, "the rows")
    if len(fields) == 1 and not (rows and isinstance(rows[0], Mapping)):
        return {fields[0].name: rows}
    if not all(isinstance(row, Mapping) for row in rows):
        names = ", ".join(field.name for field in fields)
        raise UserError(f"Give a DataFrame, or a list of dicts, with the fields {names}.")
    columns: dict[str, Any] = {field.name: [] for field in fields if not rows}
    for key in dict.fromkeys(key for row in rows for key in row):
        # Rows may spell one field in different ways.
        name = _field_named(fields, key)
        earlier = columns.get(name) or [None] * len(rows)
        columns[name] = [row.get(key, value) for row, value in zip(rows, earlier, strict=True)]
    return columns


def _table_columns(fields: Sequence[Field], table: Any) -> dict[str, Any]:
    """A table often holds labels and ids too, so its other columns are passed over."""
    names = list(table.columns)
    if len(fields) == len(names) == 1:
        return {fields[0].name: table[names[0]]}
    columns = {}
    for field in fields:
        keys = {name_key(spelling) for spelling in (field.name, *field.aliases)}
        found = [name for name in names if name_key(str(name)) in keys]
        if len(found) > 1:
            raise UserError(f"Several columns could hold {field.name}. Keep one of them.")
        if found:
            columns[field.name] = table[found[0]]
    return columns


def _field_named(fields: Sequence[Field], name: object) -> str:
    for field in fields:
        if name == field.name or name in field.aliases:
            return field.name
    close = nearest(str(name).lower(), [field.name for field in fields])
    raise UserError(f"Unknown field {name!r}. Nearest valid names: {', '.join(close)}.")


def _listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise UserError(f"Give {what} as a list, even if there is only one.")
    for method in ("to_list", "tolist"):  # Much faster than iterating over a Series or an array.
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _is_missing(value: Any) -> bool:
    # pandas' NA goes by its type's name, since pandas may not be installed.
    is_nan = isinstance(value, Real) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def _numbers(field: Field, values: Any) -> Floats:
    if hasattr(values, "dtype"):
        array = np.asarray(values)
        if array.dtype.kind in "iuf" and array.ndim == 1:
            return np.ascontiguousarray(array, np.float64)
    listed = _listed(values, field.name)
    if not set(map(type, listed)) <= {float, int, NoneType}:
        listed = [_number(field, row, value) for row, value in enumerate(listed)]
    try:
        return np.array(listed, np.float64)
    except OverflowError:
        raise UserError(f"{field.name} holds a number that is too large.") from None


def _number(field: Field, row: int, value: Any) -> Any:
    if _is_missing(value):
        return None
    if isinstance(value, bool) or not isinstance(value, Real):
        raise UserError(f"Row {row}: {field.name} must be a number, not {type(value).__name__}.")
    return value


def _strings(field: Field, values: Any) -> list[Any]:
    listed = _listed(values, field.name)
    if set(map(type, listed)) <= {str, NoneType}:
        return listed
    return [_string(field, row, value) for row, value in enumerate(listed)]


def _string(field: Field, row: int, value: Any) -> str | int | None:
    if isinstance(value, str):
        return value
    if _is_missing(value):
        return None
    # A column of ids with a gap in it turns into floats.
    if (
        field.takes_ids
        and isinstance(value, Real)
        and not isinstance(value, bool)
        and not value % 1
    ):
        return int(float(value))
    raise UserError(f"Row {row}: {field.name} must be text, not {type(value).__name__}.")
