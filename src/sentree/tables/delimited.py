"""CSV and its relatives: guessing the separator, and splitting lines into cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sentree.tables.cells import is_usual_name
from sentree.tables.table import Notices, Row

_LONGEST_CELL = 20_000_000  # Also bounds how much an unclosed quote can swallow.
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?$', re.IGNORECASE)


class Dialect(NamedTuple):
    delimiter: str
    spaced: bool = False
    """A space follows each separator, and is no part of the cell."""
    agreement: float = 0
    """The share of rows that have the usual number of cells, if that is more than one."""
    named: bool = False
    """One of the first rows holds a usual name of a column."""

    def is_convincing(self) -> bool:
        """Whether this is a table even if its name does not say so. Lines of prose have commas too."""
        if self.named and not self.spaced:
            return self.agreement >= 0.6
        return self.delimiter == "\t" and self.agreement >= 0.9


def guess_dialect(head: str, *, delimiter: str | None, default: str) -> Dialect:
    """Choose the separator that gives consistent rows. Commas inside prose do not count."""
    first_line = re.match(r"[^\r\n]*", head)[0]  # type: ignore[index]
    if not delimiter and (hint := _EXCEL_HINT.match(first_line)):
        return Dialect(hint[1], agreement=1, named=True)
    tried = [_try(head, candidate) for candidate in delimiter or "\t;|,"]
    best = max(tried, key=lambda dialect: dialect.agreement + 0.4 * dialect.named)
    one_column = first_line.strip('" ').replace("_", "").isalpha() and is_usual_name(first_line.strip('" '))
    if delimiter or best.named or (best.agreement >= 0.6 and not one_column):
        return best
    # In a file of one column, whatever does not occur in it serves as the separator.
    return Dialect(default if first_line.endswith(default) else "\x1f", named=one_column)


def _try(head: str, delimiter: str) -> Dialect:
    lines = io.StringIO(head, newline="")
    records = islice(split_rows(lines, Dialect(delimiter), Notices("", None)), 200)
    rows = [row.cells for row in records if any(row.cells)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return Dialect(delimiter)
    split = [cells for cells in rows if len(cells) > 1]
    header = next((cells for cells in split[:10] if _is_header(cells)), None)
    spaced = [all(cell.startswith(" ") for cell in cells[1:]) for cells in split]
    if header is None and delimiter != "\t" and sum(spaced) > len(split) / 2:
        typed = sum(any(cell.strip().isdecimal() for cell in cells) for cells in split)
        if typed < len(split) * 0.8:
            return Dialect(delimiter)
    all_spaced = (
        all(cell.startswith(" ") for cell in (header or split[0])[1:]) and sum(spaced) > len(split) / 2
    )
    return Dialect(delimiter, all_spaced, max(widths.values()) / len(rows), header is not None)


def _is_header(cells: list[str]) -> bool:
    names = [cell.strip(' "') for cell in cells if cell.strip()]
    if cells[-1].startswith(" ") and any(len(name.split()) > 3 for name in names):
        return False  # A sentence with a comma in it.
    clean = [name for name in names if not re.search(r"[\t;|,]", name)]
    return any(map(is_usual_name, clean)) and not any(name.endswith((".", "!")) for name in names[-1:])


def split_rows(lines: Iterator[str], dialect: Dialect, notices: Notices) -> Iterator[Row]:
    """Split lines into rows. A row with a stray quote is reported, and does not swallow those after it."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    taken: list[str] = []
    put_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=dialect.delimiter, skipinitialspace=dialect.spaced, strict=True
            ):
                if len(taken) > 1 and _are_whole_rows(taken, len(cells), dialect.delimiter):
                    last = number + len(taken) - 1
                    problem = (
                        f"a quoted cell runs to line {last}; if these are separate rows, remove the quotes"
                    )
                    notices.fault(number, "a cell that looks like several rows", problem)
                if number > 1 or not _EXCEL_HINT.match(taken[0].rstrip("\n")):
                    yield Row(number, cells)
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            problem = "a quote is unclosed or out of place, so the line is read as one row; check its cells"
            notices.fault(number, "a stray quote", problem)
            yield Row(number, _split_leniently(taken[0].rstrip("\r\n"), dialect.delimiter))
            put_back.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _are_whole_rows(lines: list[str], width: int, delimiter: str) -> bool:
    """Whether two stray quotes may have paired up, since each line between them would make a row."""
    telling = width > 2 or (width == 2 and (delimiter == "\t" or len(lines) > 2))
    return telling and all(line.count(delimiter) == width - 1 for line in lines)


def _split_leniently(line: str, delimiter: str) -> list[str]:
    """Take quotes as quoting only where they enclose a whole cell, and as text elsewhere."""
    separator = re.escape(delimiter)
    cells = re.findall(rf'(?:"(.*?)(?<!\\)" *|([^{separator}]*)){separator}', line + delimiter)
    return [plain or re.sub(r'["\\]"', '"', quoted) for quoted, plain in cells]
