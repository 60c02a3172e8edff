"""Reading a sheet of a workbook: XLSX, and also XLS, XLSB and ODS."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sentree.core.errors import InputError
from sentree.tables.header import table_from_grid
from sentree.tables.table import SAMPLE_ROWS, Notices, Row, Table
from sentree.tables.text_column import count_words


def table_from_workbook(
    file: IO[bytes], notices: Notices, *, sheet: str | None, header_line: int | None, column: str | None
) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(file)
        name = _named_sheet(book, sheet, notices) if sheet else _wordiest_sheet(book, column, notices)
        cells = book.get_sheet_by_name(name)
    except CalamineError as error:
        raise InputError(
            f"{notices.name}: not a workbook that can be read ({error}); "
            "save it as XLSX without a password, or unpack it if it is a zip archive"
        ) from None
    return table_from_grid(
        _rows(cells), notices, header_line=header_line, column=column, row_count=cells.height
    )


def _named_sheet(book: CalamineWorkbook, wanted: str, notices: Notices) -> str:
    names = book.sheet_names
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    choices = ", ".join(map(repr, names))
    raise InputError(f"{notices.name}: no sheet is named {wanted!r}; give --sheet one of {choices}")


def _wordiest_sheet(book: CalamineWorkbook, column: str | None, notices: Notices) -> str:
    """The first sheet is often a cover or a summary, so take the one with the most text."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) <= 1:
        return (names or book.sheet_names)[0]
    weights = {name: _weigh(book.get_sheet_by_name(name), column) for name in names}
    best = max(names, key=weights.__getitem__)
    if others := ", ".join(repr(name) for name in names if name != best and weights[name][1]):
        notices.say(f"reading only the sheet {best!r}; for {others}, give --sheet")
    return best


def _weigh(sheet: CalamineSheet, column: str | None) -> tuple[bool, float]:
    rows = list(islice(_rows(sheet), SAMPLE_ROWS))
    texts = {cell for row in rows for cell in row.cells if isinstance(cell, str)}
    # A few long notes on a cover must not outweigh many short rows.
    words = sum(min(count_words(text), 10) for text in texts)
    return column in texts, words * max(1, sheet.height / SAMPLE_ROWS)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    for line, cells in enumerate(sheet.iter_rows(), 1):
        yield Row(line, [_plain(cell) for cell in cells])


def _plain(cell: Any) -> Any:
    """A workbook holds every number as a float, but shows 7 and not 7.0."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return int(cell)
    return None if cell == "" else cell
