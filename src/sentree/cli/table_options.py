"""The options of every command that reads a table. All but `About` are passed on to `open_table`."""

from typing import Annotated

import typer

TableFile = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        help="CSV, TSV, XLSX, JSON, JSON Lines, Parquet or plain lines, or their gzip; - for standard input.",
        show_default=False,
    ),
]
Column = Annotated[
    str | None,
    typer.Option(
        "--column",
        "-c",
        metavar="NAME",
        help="The column that holds the text, by name or by number from 1. Guessed if not given.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="Such as utf-8, cp1252 or utf-16. Guessed if not given.",
    ),
]
Delimiter = Annotated[
    str | None,
    typer.Option(
        "--delimiter",
        metavar="CHAR",
        help="What separates the cells, such as ';' or tab. Guessed if not given.",
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(
        "--sheet",
        metavar="NAME",
        help="A workbook's sheet, by name or by number from 1. If not given, the one with the most text.",
    ),
]
HeaderLine = Annotated[
    int | None,
    typer.Option(
        "--header-line",
        metavar="N",
        min=0,
        help="The line that names the columns, or 0 if none does. Guessed if not given.",
    ),
]
InputFormat = Annotated[
    str | None,
    typer.Option(
        "--input-format",
        metavar="FORMAT",
        help="csv, tsv, xlsx, jsonl, json, parquet or lines. Guessed if not given.",
    ),
]
About = Annotated[
    list[str] | None,
    typer.Option(
        "--about",
        metavar="TERMS",
        help="Things to find the opinion of, with any synonyms: battery,screen,bag=luggage=suitcase.",
    ),
]
