"""Writing XLSX, row by row, with text always as strings and never as formulas or links."""

import datetime
import math
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from sentree.core.errors import InputError
from sentree.tables.cells import as_text

_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def write_xlsx(file: IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[Any]], name: str) -> None:
    def too_much(problem: str) -> InputError:
        return InputError(f"{name}: {problem}; write .csv or .parquet instead")

    if len(columns) > _MOST_COLUMNS:
        raise too_much(f"a sheet holds {_MOST_COLUMNS:,} columns at most")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        draft = Path(folder, "book.xlsx")
        book = xlsxwriter.Workbook(draft, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": form}) for kind, form in _TIME_FORMATS.items()}
        try:
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(columns) - 1, 20)
            sheet.set_row(0, None, book.add_format({"bold": True}))
            for place, column in enumerate(columns):
                _write_text(sheet, 0, place, column)
            for number, row in enumerate(rows, 1):
                if number >= _MOST_ROWS:
                    raise too_much(f"a sheet holds {_MOST_ROWS:,} rows at most")
                for place, cell in enumerate(row):
                    if _write_typed(sheet, number, place, cell, formats):
                        continue
                    if len(text := as_text(cell)) > _LONGEST_TEXT:
                        raise too_much(f"row {number + 1} has a cell of over {_LONGEST_TEXT:,} characters")
                    _write_text(sheet, number, place, text)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError behind it, such as a full disk.
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
        with draft.open("rb") as written:
            shutil.copyfileobj(written, file)


def _write_typed(sheet: Any, row: int, column: int, cell: Any, formats: dict[Any, Any]) -> bool:
    """Write a cell as a truth value, number or time, if Excel can hold it as one without loss."""
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif (
        (isinstance(cell, float) and math.isfinite(cell))
        or (isinstance(cell, int) and abs(cell) < 10**15)
        or (isinstance(cell, Decimal) and cell.is_finite() and len(cell.as_tuple().digits) <= 15)
    ):
        sheet.write_number(row, column, cell)
    else:
        kind = next((kind for kind in formats if isinstance(cell, kind)), None)
        if kind is None or getattr(cell, "tzinfo", None) or getattr(cell, "year", 2000) <= 1900:
            return False
        sheet.write_datetime(row, column, cell, formats[kind])
    return True


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    text = text if text.isascii() else text.encode(errors="backslashreplace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)
