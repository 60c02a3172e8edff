"""Writing a table of any format, to a file or to standard output."""

import csv
import gzip
import io
import json
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from sentree.core.errors import InputError
from sentree.core.files import StrPath, check_writable, replacing
from sentree.tables.cells import as_text, kind_of, unique_names
from sentree.tables.formats import check_format, format_of
from sentree.tables.table import Notices, Notify

_FORMULA_START = re.compile(r"\s*[-=+@＝＋－＠]")
# A formula calls a function by a name and a bracket, a program through a bar, a file by '...'! or '...'#.
_CALL = re.compile(r"\w\s*\(|\||'[!#]|\]\w*!")
_MENTION = re.compile(r"\s*@\w")
_LINE_BREAKS = re.compile(r"[\t\r\n]+")


def output_format(path: StrPath | None, format: str | None) -> str | None:
    """The format that `format` or the file's name asks for. Refuses what could not be written."""
    check_format(format)
    if path is None:
        return format
    check_writable(path)
    if not (format := format or format_of(path)) and Path(path).suffix not in ("", ".gz"):
        raise InputError(
            f"{path}: its name gives no format; end it in .csv, .xlsx or .jsonl, or give --format"
        )
    return format


def write_table(
    path: StrPath | None,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    format: str,
    types: Sequence[Any] | None = None,
    escape_formulas: bool = True,
    bom: bool = False,
    notify: Notify | None = None,
) -> None:
    """Write to `path`, which appears only once it is whole, or to standard output if it is None.

    `types` has an Arrow type, a Python type or None for each column; only Parquet uses it.
    `bom` starts CSV with the mark by which Excel knows UTF-8.
    """
    notices = Notices("standard output" if path is None else os.fspath(path), notify)
    if path is None and format in ("xlsx", "parquet") and sys.stdout.isatty():
        raise InputError(f"{format} cannot be shown in a terminal; name a file with -o")
    if format in ("json", "jsonl", "parquet") and unique_names(columns) != list(columns):
        notices.say(f"{format} needs distinct column names, so repeated and blank ones are numbered")
    with _open_output(path) as file:
        if format == "xlsx":
            from sentree.tables.xlsx import write_xlsx

            write_xlsx(file, columns, rows, notices.name)
        elif format == "parquet":
            from sentree.tables.parquet import write_parquet

            write_parquet(file, columns, rows, types or [None] * len(columns))
        else:
            if format in ("csv", "tsv"):
                prepare = _FormulaGuard(notices).escape if escape_formulas else partial(map, as_text)
                lines = _delimited_lines(map(prepare, chain([columns], rows)), format)
                lines = chain(["\ufeff"] * bom, lines)
            elif format == "lines":
                lines = (
                    "\t".join(_LINE_BREAKS.sub(" ", as_text(cell)) for cell in row) + "\n" for row in rows
                )
            else:
                lines = _json_lines(unique_names(columns), rows, array=format == "json")
            # JSON can hold half of a surrogate pair, which this writes as JSON spells it.
            file.writelines(line.encode(errors="backslashreplace") for line in lines)


@contextmanager
def _open_output(path: StrPath | None) -> Iterator[IO[bytes]]:
    if path is None:
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(
                f"standard output: cannot write ({error.strerror}); the result is cut short"
            ) from None
        return
    zipped = os.fspath(path).lower().endswith(".gz")
    with (
        replacing(path) as draft,
        draft.open("wb") as raw,
        io.BufferedWriter(gzip.GzipFile("", "wb", 6, raw, mtime=0)) if zipped else nullcontext(raw) as file,
    ):
        yield cast(IO[bytes], file)


class _FormulaGuard:
    """Puts an apostrophe before text that a spreadsheet would run, and says so once."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._told = False

    def escape(self, row: Sequence[Any]) -> Iterable[str]:
        # Most cells are strings that start with a letter or a digit, and need no closer look.
        return [cell if type(cell) is str and cell[:1].isalnum() else self._escape(cell) for cell in row]

    def _escape(self, cell: Any) -> str:
        if type(cell) is float and math.isfinite(cell):
            return repr(cell)
        text = as_text(cell)
        if not _FORMULA_START.match(text) or isinstance(cell, int | float) or not _would_run(text):
            return text
        if not self._told:
            self._told = True
            self._notices.say(
                f"cells that a spreadsheet would run as formulas, such as {text[:30]!r}, "
                "now start with an apostrophe; --no-escape-formulas leaves them as they are"
            )
        return "'" + text


def _would_run(text: str) -> bool:
    if _MENTION.match(text):
        return _CALL.search(text) is not None
    return kind_of(text) != "number" and text.strip(" -+") != ""


class _Echo:
    """Makes `csv.writer` hand back each line."""

    def write(self, line: str) -> str:
        return line


def _delimited_lines(rows: Iterable[Iterable[str]], format: str) -> Iterator[str]:
    # The writer quotes only the line breaks that are in its own line end, so it is given both.
    writer = csv.writer(_Echo(), delimiter="\t" if format == "tsv" else ",", lineterminator="\r\n")
    return (writer.writerow(row)[:-2] + "\n" for row in rows)


def _json_lines(names: list[str], rows: Iterable[Sequence[Any]], *, array: bool) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=as_text).encode
    records = (encode(dict(zip(names, map(_json_value, row), strict=True))) for row in rows)
    if not array:
        yield from (record + "\n" for record in records)
        return
    yield "["
    yield from (("\n" if number == 0 else ",\n") + record for number, record in enumerate(records))
    yield "\n]\n"


def _json_value(cell: Any) -> Any:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
