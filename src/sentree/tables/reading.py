"""Opening a table of any format."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from sentree.core.errors import InputError
from sentree.core.files import StrPath
from sentree.tables.decoding import Decoder
from sentree.tables.delimited import guess_dialect, split_rows
from sentree.tables.formats import check_format, format_of
from sentree.tables.header import table_from_grid
from sentree.tables.records import table_from_json
from sentree.tables.source import Source
from sentree.tables.table import Notices, Notify, Row, Table

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^\n]*?"\s*[,\]]\s*(?:"|$)')
_MARKUP_START = re.compile(r"\s*(?:<(?:\?xml|!doctype|html|table)\b|%PDF-|\{\\rtf)", re.IGNORECASE)
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


@contextmanager
def open_table(
    path: StrPath,
    *,
    column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    notify: Notify | None = None,
) -> Iterator[Table]:
    """Open a file, or standard input for "-". Whatever is not given is guessed.

    `column` names a column that the table is known to have, which helps to find the header.
    `header_line` is 0 if there is no header. `notify` is told of each guess and each broken row.
    """
    check_format(format)
    with ExitStack() as stack:
        source = Source(path, stack)
        notices = Notices(source.name, notify)
        if format == "xlsx" or source.head.startswith(_WORKBOOK_MARKS):
            from sentree.tables.workbook import table_from_workbook

            file = source.seekable()
            table = table_from_workbook(file, notices, sheet=sheet, header_line=header_line, column=column)
            table.format = "xlsx"
        elif sheet is not None:
            raise InputError(f"{source.name}: this is not a workbook; leave out --sheet")
        elif format == "parquet" or source.head.startswith((b"PAR1\x15", b"PAR1\x19")):
            from sentree.tables.parquet import table_from_parquet

            table = table_from_parquet(source.seekable(), notices)
            table.format = "parquet"
        else:
            decoder = Decoder(source.head, encoding, notices)
            table = _read_text(
                source, decoder, notices, format, _one_character(delimiter), header_line, column
            )
            table.encoding = decoder.encoding
            table.bytes_read = source.fraction_read
        yield table


def _read_text(
    source: Source,
    decoder: Decoder,
    notices: Notices,
    given: str | None,
    delimiter: str | None,
    header_line: int | None,
    column: str | None,
) -> Table:
    format = given or format_of(source.name)
    if format in ("json", "jsonl") or (not given and not delimiter and _JSON_START.match(decoder.head)):
        file = source.seekable()

        def read() -> Iterator[str]:
            file.seek(0)
            return decoder.pieces(file)

        table = table_from_json(read, notices)
        table.format = "json" if decoder.head.lstrip().startswith("[") or format == "json" else "jsonl"
        return table
    if format == "parquet" or _MARKUP_START.match(decoder.head):
        raise InputError(f"{source.name}: it does not hold a table that can be read; save it as CSV or XLSX")

    lines = decoder.lines(source.stream())
    dialect = guess_dialect(decoder.head, delimiter=delimiter, default="\t" if format == "tsv" else ",")
    if format in (None, "lines"):
        asked = delimiter or header_line or (column and (dialect.named or column not in ("text", "1")))
        if given or not (asked or dialect.is_convincing()):
            rows = (Row(number, [line.rstrip("\r\n")]) for number, line in enumerate(lines, 1))
            table = Table(["text"], rows, notices)
            table.format = "lines"
            return table
        if not asked:
            notices.say("read as a table; for one text on each line, give --input-format lines")
    grid = split_rows(lines, dialect, notices)
    table = table_from_grid(
        grid, notices, header_line=header_line, column=column, delimiter=dialect.delimiter
    )
    table.format = "tsv" if format == "tsv" or (format != "csv" and dialect.delimiter == "\t") else "csv"
    return table


def _one_character(delimiter: str | None) -> str | None:
    if delimiter is None:
        return None
    character = _DELIMITER_NAMES.get(delimiter.lower(), delimiter)
    if len(character) != 1 or character in '"\r\n':
        raise InputError(f"--delimiter {delimiter!r}: give one character, such as ';', or the word tab")
    return character
