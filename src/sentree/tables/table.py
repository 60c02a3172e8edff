"""An open table: its column names and a stream of its rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from sentree.core.errors import InputError
from sentree.tables.cells import as_text, name_words

SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 5_000_000
_LISTED_FAULTS = 10

Notify = Callable[[str], None]


class Row(NamedTuple):
    line: int
    """Where the row starts, from 1: a line of a text file, a row of a sheet or of a Parquet file."""
    cells: list[Any]
    """One for each column. Strings from CSV; any value, or None, from the formats that have types."""
    overfull: bool = False
    """The row had more cells than the header; the last of `cells` holds the surplus too."""

    def text(self, column: int) -> str:
        """A cell as a string: blank if it is missing, or if the row is so broken that it may be another's."""
        if self.overfull and column < len(self.cells) - 1:
            return ""
        return as_text(self.cells[column])


class Notices:
    """Tells the user of guesses and broken rows, without a flood when thousands are broken."""

    def __init__(self, name: str, notify: Notify | None) -> None:
        self.name = name
        self._notify = notify or (lambda message: None)
        self._faults: Counter[str] = Counter()

    def say(self, message: str) -> None:
        self._notify(f"{self.name}: {message}")

    def fault(self, line: int, kind: str, message: str) -> None:
        self._faults[kind] += 1
        if self._faults[kind] <= _LISTED_FAULTS:
            self._notify(f"{self.name}, line {line}: {message}")

    def sum_up(self) -> None:
        for kind, count in self._faults.items():
            if count > _LISTED_FAULTS:
                self.say(f"{count:,} rows in all have {kind}; the first {_LISTED_FAULTS} are listed above")


class Table:
    """Iterate over it, once, for its rows. `sample` shows the first of them without using them up."""

    def __init__(
        self,
        columns: Sequence[str],
        rows: Iterable[Row],
        notices: Notices,
        *,
        subheaders: Sequence[Row] = (),
        types: Sequence[Any] | None = None,
        row_count: int | None = None,
    ) -> None:
        self.name = notices.name
        self.notices = notices
        self.columns = list(columns)
        """As the file spells them, so they may repeat or be blank. `column_1`... if it has no header."""
        self.subheaders = list(subheaders)
        """Header rows after the first, such as a survey's questions. They are not among the rows."""
        self.types = list(types or [None] * len(self.columns))
        """Each column's Arrow type, if the file declares one."""
        self.format = "csv"
        self.encoding = "utf-8"
        self.bytes_read: Callable[[], float | None] = lambda: None
        self._row_count = row_count
        self._rows_read = 0
        self._rest = iter(rows)
        self.sample = take_sample(self._rest)
        self._started = False

    def __iter__(self) -> Iterator[Row]:
        if self._started:
            raise RuntimeError("a table's rows can be read only once; open it again")
        self._started = True
        for row in chain(self.sample, self._rest):
            self._rows_read += 1
            yield row
        self.notices.sum_up()

    def fraction_read(self) -> float | None:
        """How far the reading has come, from 0 to 1, or None for a pipe."""
        return self._rows_read / self._row_count if self._row_count else self.bytes_read()

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column, whatever its case and spacing."""
        return next((found[0] for name in names if (found := self._matches(name))), None)

    def index(self, name: str, *, option: str = "--column") -> int:
        """The position of the column that a user named with `option`, by name or by number from 1."""
        found = self._matches(name)
        if not found and name.isdecimal() and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " or ".join(f"{option} {position + 1}" for position in found)
            raise InputError(f"{self.name}: {len(found)} columns are named {name!r}; choose with {numbers}")
        choices = self.describe(range(len(self.columns)))
        raise InputError(f"{self.name}: no column is named {name!r}; give {option} one of {choices}")

    def describe(self, positions: Iterable[int]) -> str:
        """Columns as a message lists them: by name, and by number too where the name is not enough."""
        listed = []
        for position in positions:
            name = self.columns[position]
            clear = name.strip() and self.columns.count(name) == 1 and len(name) <= 60
            listed.append(repr(name) if clear else f"{position + 1} ({name[:60]!r})")
        return ", ".join(listed[:30]) + (f" and {len(listed) - 30} more" if len(listed) > 30 else "")

    def _matches(self, name: str) -> list[int]:
        if name in self.columns:
            return [position for position, column in enumerate(self.columns) if column == name]
        wanted = "".join(name_words(name))
        for header in (self.columns, *(row.cells for row in self.subheaders)):
            found = [at for at, cell in enumerate(header) if "".join(name_words(as_text(cell))) == wanted]
            if wanted and found:
                return found
        return []


def take_sample(rows: Iterator[Row]) -> list[Row]:
    """Take the first rows, and fewer of them if they are huge."""
    sample, size = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row)
        size += sum(len(cell) for cell in row.cells if isinstance(cell, str))
        if size > _SAMPLE_CHARACTERS and len(sample) >= 5:
            break
    return sample
