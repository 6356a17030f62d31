"""A task's JSON requests, single and batch, as input columns."""

from collections.abc import Sequence
from functools import reduce
from operator import iconcat
from typing import Any

from msgspec.structs import astuple

from hitormiss.models.fields import Columns, DecodedColumns
from hitormiss.models.predictor import Predictor
from hitormiss.service.errors import Location
from hitormiss.service.formats import requests
from hitormiss.service.formats.decoder import Decoder
from hitormiss.service.settings import Settings


class ItemReader:
    def __init__(self, kind: type[Predictor], settings: Settings) -> None:
        name, self._key, fields = kind.task.title(), kind.batch_key, kind.inputs
        # In the order of the item struct's members.
        self._members = [field for field in fields for _ in (field.name, *field.aliases)]
        self._required = {field.name for field in fields if field.required}
        item, example = requests.item_type(name, fields, settings), requests.example_of(fields)
        self.single = Decoder(item, settings)

        # A task with one field takes bare values in a batch.
        self._bare = fields[0] if len(fields) == 1 else None
        if self._bare:
            item, example = requests.value_type(self._bare, settings), self._bare.example
        members = {self._key: requests.list_of(item, max_length=settings.max_batch_items)}
        batch = requests.json_object(f"{name}Batch", members, example={self._key: [example] * 2})
        self.batch = Decoder(batch, settings)

    def read_singles(self, bodies: Sequence[bytes]) -> Columns:
        columns = self._columns(list(map(self.single.decode, bodies)))
        if columns is None:
            raise self.single.refusal(bodies[0])
        return columns

    def read_batch(self, body: bytes) -> Columns:
        (items,) = astuple(self.batch.decode(body))
        if self._bare:
            return DecodedColumns({self._bare.name: self._bare.column(items)})
        columns = self._columns(items)
        if columns is None:
            raise self.batch.refusal(body)
        return columns

    def place_in_batch(self, row: int, field: str) -> Location:
        return ["body", self._key, row] if self._bare else ["body", self._key, row, field]

    def _columns(self, items: list[Any]) -> Columns | None:
        """None if an item lacks a required field, or gives one under two spellings."""
        cells: list[Any] = reduce(iconcat, map(astuple, items), [])
        columns, count, width = DecodedColumns(), len(items), len(self._members)
        given: dict[str, list[Any]] = {}
        for place, field in enumerate(self._members):
            values = cells[place::width]
            if count and values[0] is None and values.count(None) == count:
                continue
            if field.name in given:
                pairs = list(zip(given[field.name], values, strict=True))
                if not all(None in pair for pair in pairs):
                    return None
                values = [first if second is None else second for first, second in pairs]
            given[field.name], columns[field.name] = values, field.column(values)
        # `all` is quick, and passes every column that has neither a None nor a zero.
        for name in self._required:
            if name not in given or (not all(given[name]) and None in given[name]):
                return None
        return columns
