"""Finding the header of a grid of cells: under a title, in two rows, or nowhere."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from statistics import median_low, mode
from typing import Any

from sentree.core.errors import InputError
from sentree.tables.cells import TEXT_WORDS, as_text, is_blank, is_usual_name, kind_of
from sentree.tables.table import Notices, Row, Table, take_sample

_SEARCHED_ROWS = 30
_COMPARED_ROWS = 50
_NO_VALUE = frozenset({"-", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown"})
_SURVEY_MARK = re.compile(r'Open-Ended Response$|\{"ImportId"')


def table_from_grid(
    grid: Iterator[Row],
    notices: Notices,
    *,
    header_line: int | None,
    column: str | None,
    delimiter: str = "",
    row_count: int | None = None,
) -> Table:
    """Make a table from all the rows of a delimited file or a sheet, which may differ in length."""
    if header_line:
        grid = (row for row in grid if row.line >= header_line)
    head = take_sample(grid)
    while head and not any(map(_filled, head)):
        head = take_sample(grid)
    rows = [row for row in head if _filled(row)]
    if header_line and (not rows or rows[0].line != header_line):
        raise InputError(f"{notices.name}: line {header_line} holds no header; correct --header-line")
    if not rows:
        return Table([], [], notices)

    start = _find_header(rows, column) if header_line is None else 0 if header_line else None
    if start is None:
        width = mode(len(row.cells) for row in rows)
        columns, headers = [f"column_{number}" for number in range(1, width + 1)], []
        if header_line is None:
            notices.say(
                f"line {rows[0].line} is read as data; if it is the header, give --header-line {rows[0].line}"
            )
    else:
        headers = rows[start : start + 1]
        while header_line is None and len(headers) < 3 and _is_subheader(rows, start + len(headers)):
            headers.append(rows[start + len(headers)])
            notices.say(
                f"line {headers[-1].line} is read as more of the header; "
                f"if it is data, give --header-line {headers[0].line}"
            )
        if header_line is None and _vote(rows, start) < 1:
            notices.say(f"line {headers[0].line} is read as the header; if it is data, give --header-line 0")
        if start:
            notices.say(f"the header is on line {headers[0].line}, and what stands above it is left out")
        # A separator at the end of every line makes no column; one with data under it does.
        width = min(len(headers[0].cells), max(map(_extent, rows[start:])))
        columns = [as_text(cell) for cell in headers[0].cells[:width]]
    if not delimiter:  # A sheet's rows are all as wide as its widest, wherever that is.
        columns += [""] * (len(rows[0].cells) - width)

    after = headers[-1].line if headers else rows[0].line - 1
    body = (row for row in chain(head, grid) if row.line > after)
    return Table(
        columns,
        _fit(body, len(columns), delimiter, notices),
        notices,
        subheaders=list(_fit(iter(headers[1:]), len(columns), delimiter, notices)),
        row_count=row_count,
    )


def _fit(rows: Iterator[Row], width: int, delimiter: str, notices: Notices) -> Iterator[Row]:
    """Give each row one cell for each column. In a single column, an empty row is a blank text."""
    empty = 0
    for row in rows:
        cells = row.cells
        if width > 1 and all(map(is_blank, cells)):
            empty += 1
        elif len(cells) == width:
            yield row
        elif len(cells) < width:
            if width > 1:
                problem = f"has {len(cells)} of the {width} cells; the rest are left blank"
                notices.fault(row.line, "too few cells", problem)
            yield Row(row.line, cells + [""] * (width - len(cells)))
        elif _extent(row) <= width:
            yield Row(row.line, cells[:width])
        else:
            if width > 1:
                problem = (
                    f"has {len(cells)} cells for {width} columns; the last column keeps the surplus and "
                    f"the others are not trusted; put quotes around a cell that holds {delimiter!r}"
                )
                notices.fault(row.line, "too many cells", problem)
            yield Row(row.line, [*cells[: width - 1], delimiter.join(cells[width - 1 :])], overfull=True)
    if empty:
        notices.say(f"left out {empty:,} empty row{'s' * (empty > 1)}")


def _find_header(rows: list[Row], column: str | None) -> int | None:
    searched = rows[:_SEARCHED_ROWS]
    usual = median_low(map(_filled, rows[len(searched) // 2 :]))
    needed = max(usual, min(2, max(map(_filled, searched))))
    # A header may leave its first cell blank, above an index.
    full = [at for at, row in enumerate(searched) if _filled(row) + is_blank(row.cells[0]) >= needed]
    if not full or (usual == 1 and is_usual_name(rows[0].cells[0])):
        return 0
    first = full[0]
    named = next((at for at in full if _names_columns(rows, at, column)), None)
    if named is not None and all(
        _is_caption(rows, at) or _stands_apart(rows, at) for at in full if at < named
    ):
        first = named
    if first and _filled(rows[first - 1]) > 1 and _vote(rows, first - 1) > 0 and first != named:
        return first - 1  # A header with unnamed columns.
    if first and _filled(rows[first - 1]) > usual / 2 and _has_survey_mark(rows[first]):
        return first - 1
    vote = _vote(rows, first)
    return first if first == named or vote > 0 or (vote == 0 and needed > 1) else None


def _names_columns(rows: list[Row], at: int, column: str | None) -> bool:
    """Whether a row is surely a header."""
    cells = rows[at].cells
    if column and not column.isdecimal() and column in cells:
        return True
    return not _is_caption(rows, at) and any(map(is_usual_name, cells)) and _vote(rows, at) > 0


def _is_caption(rows: list[Row], at: int) -> bool:
    """Whether a row looks like a line above a table, such as "Exported, 3 May"."""
    cells = [cell for cell in rows[at].cells if not is_blank(cell)]
    if as_text(cells[0]).rstrip().endswith(":") and not as_text(cells[-1]).rstrip().endswith(":"):
        return True
    return len(cells) == 2 and kind_of(cells[0]) == "text" != kind_of(cells[1]) and _vote(rows, at) >= 0


def _stands_apart(rows: list[Row], at: int) -> bool:
    """Whether a row is a lone cell at the top, or has an empty row soon after it."""
    lone = at < 3 and _filled(rows[at]) == 1
    return lone or any(below.line > above.line + 1 for above, below in pairwise(rows[at : at + 4]))


def _is_subheader(rows: list[Row], at: int) -> bool:
    if at >= len(rows):
        return False
    if any(map(_has_survey_mark, rows[at : at + 2])):
        return True
    votes = _votes(rows, at)
    cells = [as_text(cell).strip().lower() for cell in rows[at].cells]
    labels = {cell for cell, vote in zip(cells, votes, strict=True) if vote >= 1 and cell not in _NO_VALUE}
    asks = any(cell.endswith("?") for cell in cells)
    # One word among numbers is more likely a slip than a second header.
    return min(votes) > -1 and len(labels) + asks >= 2


def _has_survey_mark(row: Row) -> bool:
    return any(_SURVEY_MARK.match(as_text(cell)) for cell in row.cells)


def _vote(rows: list[Row], at: int) -> float:
    return sum(_votes(rows, at))


def _votes(rows: list[Row], at: int) -> list[float]:
    """For each cell, how unlike the cells below it is: above 0 for a name, below 0 for data."""
    cells = rows[at].cells
    below = [row.cells for row in rows[at + 1 : at + 1 + _COMPARED_ROWS] if row.cells != cells]
    return [
        _vote_cell(cell, [row[place] for row in below if place < len(row) and not is_blank(row[place])])
        for place, cell in enumerate(cells)
    ]


def _vote_cell(cell: Any, below: Sequence[Any]) -> float:
    kind, text = kind_of(cell), as_text(cell).strip()
    if kind == "blank":
        return 0
    kinds = Counter[str](map(kind_of, below))
    usual = max(("number", "date", "text"), key=kinds.__getitem__) if below else kind
    if kind != "text":
        return -1 if kind == usual else 0
    if cell in below[2:]:
        return -1
    if usual != "text" or is_usual_name(text):
        return 3 if text.lower() in TEXT_WORDS else 1
    if re.search(r"\d", text) and _shape(text) in map(_shape, below):
        return -1
    if text.endswith((".", "!")) and " " in text:
        return -0.75
    if text.endswith("?"):
        return 0.5
    words = len(text.split())
    usual_words = median_low(len(as_text(other).split()) for other in below) if below else 3
    return 0.5 if words == 1 and usual_words >= 3 else -0.25 if words > 3 else 0


def _shape(cell: Any) -> str:
    return re.sub(r"\d+", "0", as_text(cell).strip()[:100])


def _filled(row: Row) -> int:
    return sum(not is_blank(cell) for cell in row.cells)


def _extent(row: Row) -> int:
    return max((place for place, cell in enumerate(row.cells, 1) if not is_blank(cell)), default=0)
