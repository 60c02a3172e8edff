"""JSON Lines and JSON arrays."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from sentree.core.errors import InputError
from sentree.tables.table import Notices, Row, Table

_CHUNK = 1 << 18
_SPACE = re.compile(r"[\s\ufeff]*")


def table_from_json(read: Callable[[], Iterator[str]], notices: Notices) -> Table:
    """`read` gives the text in pieces, and is called twice: any record may bring a new field."""
    fields: dict[str, None] = {}
    last: dict[str, Any] = {}
    count = 0
    for _, last in _records(read(), notices.name):
        fields.update(dict.fromkeys(last))
        count += 1
    records = _records(read(), notices.name)
    if count == 1 and (key := _wrapped_list(last)):
        notices.say(f"the rows are those under {key!r}; what stands beside them is left out")
        fields = {field: None for record in last[key] for field in record}
        count, records = len(last[key]), enumerate(last[key], 1)
    rows = (Row(line, [record.get(field) for field in fields]) for line, record in records)
    return Table(list(fields), rows, notices, row_count=count)


def _wrapped_list(record: dict[str, Any]) -> str | None:
    """The key of the rows in a reply such as {"count": 2, "reviews": [{...}, {...}]}."""
    longest = max(record, key=lambda key: len(json.dumps(record[key])), default=None)
    rows = record[longest] if longest is not None else None
    return longest if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows) else None


def _records(pieces: Iterator[str], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, value in _Scanner(pieces, name).values():
        if isinstance(value, list):
            yield line, {f"column_{number}": cell for number, cell in enumerate(value, 1)}
        else:
            yield line, value if isinstance(value, dict) else {"text": value}


class _Scanner:
    """Reads JSON values one by one, so that an array of any length needs little memory."""

    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._text, self._at, self._line = "", 0, 1
        self._decode = json.JSONDecoder(strict=False).raw_decode

    def values(self) -> Iterator[tuple[int, Any]]:
        if self._peek() != "[":
            while self._peek():
                yield self._line, self._value()
            return
        self._at += 1
        while self._peek() != "]":
            yield self._line, self._value()
            if self._peek() == ",":
                self._at += 1
            elif self._peek() != "]":
                raise self._error("Expecting ',' or ']'")
        self._at += 1
        if self._peek():
            raise self._error("Extra data after the array")

    def _peek(self) -> str:
        """Skip spaces and show the next character, or nothing at the end."""
        while True:
            self._advance(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._text) - 12 or error.msg.startswith("Unterminated")
                if cut_short and self._read_more():
                    continue
                raise self._error(error.msg.removesuffix(" at").removesuffix(" starting")) from None
            except (RecursionError, ValueError):
                raise self._error("A value is too large or too deeply nested") from None
            if end < len(self._text) - 2 or not self._read_more():  # A number may go on in the next piece.
                self._advance(end)
                return value

    def _advance(self, to: int) -> None:
        passed = self._text[self._at : to]
        self._line += passed.count("\n") + passed.count("\r") - passed.count("\r\n")
        self._at = to

    def _read_more(self) -> bool:
        kept = self._text[self._at :]
        pieces, size = [], 0
        for piece in self._pieces:
            pieces.append(piece)
            size += len(piece)
            if size >= max(_CHUNK, len(kept)):
                break
        if size:
            self._text, self._at = kept + "".join(pieces), 0
        return size > 0

    def _error(self, problem: str) -> InputError:
        return InputError(
            f"{self._name}, line {self._line}: this record is not valid JSON ({problem}); mend or remove it"
        )
