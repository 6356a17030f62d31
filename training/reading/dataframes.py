"""pandas DataFrames in and out. pandas is optional, and pyarrow is never needed."""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeGuard

import numpy as np
import polars as pl

from hitormiss.training.reading import cells


class PandasFrame(Protocol):
    """The part of a pandas DataFrame that is used here."""

    @property
    def columns(self) -> Any: ...
    @property
    def iloc(self) -> Any: ...
    def copy(self, deep: bool = ...) -> Any: ...
    def __len__(self) -> int: ...


def is_frame(data: object) -> TypeGuard[pl.DataFrame | PandasFrame]:
    pandas = sys.modules.get("pandas")  # Whoever holds one of its frames has imported it.
    return isinstance(data, pl.DataFrame) or bool(pandas and isinstance(data, pandas.DataFrame))


def to_polars(
    frame: pl.DataFrame | PandasFrame,
    names: Sequence[str],
    wanted: Collection[str],
    rows: slice = slice(None),
    *,
    enums: bool = False,
) -> pl.DataFrame:
    """The `wanted` columns of a frame whose columns go by `names`.

    With `enums`, pandas' columns of repeated texts may come as Enums, which are quicker to tidy.
    """
    places = [(at, name) for at, name in enumerate(names) if name in wanted]
    if isinstance(frame, pl.DataFrame):
        return pl.DataFrame([frame.to_series(at)[rows].alias(name) for at, name in places])
    convert = _repeats_as_enum if enums else _from_pandas
    return pl.DataFrame([convert(name, frame.iloc[rows, at]) for at, name in places])


def _repeats_as_enum(name: str, column: Any) -> pl.Series:
    """pandas' readers give equal texts one Python object, so each object is converted only once."""
    if column.dtype.kind != "O" or getattr(column.dtype, "storage", None) == "pyarrow":
        return _from_pandas(name, column)
    objects = np.asarray(column.array, dtype=object)
    addresses = np.frombuffer(objects.tobytes(), np.intp)  # Six times as quick to hash as texts.
    places, distinct = sys.modules["pandas"].factorize(addresses)
    if len(distinct) > len(column) / 2:
        return _from_pandas(name, column)
    examples = np.empty(len(distinct), np.intp)  # A row that holds each object.
    examples[places] = np.arange(len(column))
    values = _from_pandas(name, column.iloc[examples])
    return (cells.as_enum(values) if values.dtype == pl.String else values).gather(places)


def _from_pandas(name: str, column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":  # Times and durations.
        return pl.Series(name, column.dt.as_unit("us").to_numpy())
    if column.dtype.name == "category":
        codes = pl.Series(column.cat.codes.to_numpy())
        categories = _from_pandas(name, column.cat.categories.to_series())
        return categories.gather(codes.set(codes < 0, None))
    values = np.asarray(column.array, dtype=object)
    if sys.modules["pandas"].api.types.infer_dtype(values, skipna=False) == "string":
        with suppress(UnicodeError):  # Nothing but sound texts is the usual case, and quick.
            return pl.Series(name, values.tolist(), pl.String)
    return cells.column_of(name, column.to_numpy(dtype=object, na_value=None).tolist())


def with_columns(frame: pl.DataFrame | PandasFrame, added: pl.DataFrame) -> Any:
    """A new frame of the same kind. Its own columns, and a pandas index, are as they were."""
    if isinstance(frame, pl.DataFrame):
        return frame.hstack(cells.without_enums(added))
    extended = frame.copy(deep=False)
    for column in added:
        extended[column.name] = _to_pandas(column)
    return extended


def like(frame: pl.DataFrame | PandasFrame, table: pl.DataFrame) -> Any:
    """`table` as the same kind of DataFrame as `frame`."""
    if isinstance(frame, pl.DataFrame):
        return table
    return sys.modules["pandas"].DataFrame({column.name: _to_pandas(column) for column in table})


def _to_pandas(column: pl.Series) -> Any:
    pandas = sys.modules["pandas"]
    if column.dtype.is_integer():
        values = column.fill_null(0).cast(pl.Int64).to_numpy(writable=True)
        if not column.has_nulls():
            return values
        return pandas.arrays.IntegerArray(values, column.is_null().to_numpy(writable=True))
    if column.dtype in (pl.String, pl.Enum):
        coded = cells.coded(column)
        names = pandas.Series(coded.names[:-1], dtype=str).reindex(range(len(coded.names)))
        return names.array.take(coded.codes)
    return column.to_numpy(writable=True)
