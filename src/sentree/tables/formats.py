"""The formats of tables, and the file names that stand for them."""

from pathlib import Path

from sentree.core.errors import InputError
from sentree.core.files import StrPath

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet", "lines")

_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".txt": "lines",
}


def format_of(path: StrPath) -> str | None:
    return _SUFFIXES.get(Path(Path(path).name.lower().removesuffix(".gz")).suffix)


def check_format(format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise InputError(f"no format is named {format!r}; choose one of {', '.join(FORMATS)}")
