"""Reading files however they were saved, and writing them so that a failure loses nothing."""

import codecs
import gzip
import io
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from sentree.core.errors import InputError, InputTypeError

StrPath = str | os.PathLike[str]


def as_path(path: StrPath) -> Path:
    """`Path(path)`, or a clear error for what cannot name a file."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a file's path, not {type(path).__name__}")
    if "\0" in os.fspath(path):
        raise InputError(f"{path!r}: a path cannot hold a null character; check it")
    return Path(path)


@contextmanager
def open_binary(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file for reading, through gzip if its first bytes say so. Failures become `InputError`."""
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(as_path(path).open("rb"))
            if stream.peek(2)[:2] == b"\x1f\x8b":
                stream = cast(io.BufferedReader, stack.enter_context(gzip.GzipFile(fileobj=stream)))
        except OSError as error:
            raise InputError(f"{path}: cannot read it ({error.strerror}); check the path") from None
        try:
            yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{path}: the gzip data is damaged or cut short; fetch it again") from None


def read_lines(path: StrPath) -> Iterator[str]:
    """Yield the lines of a UTF-8 or UTF-16 file, gzipped or not, with any line ends and any BOM."""
    with open_binary(path) as stream:
        wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        text = io.TextIOWrapper(stream, encoding="utf-16" if wide else "utf-8", errors="surrogateescape")
        number = 0
        try:
            for line in text:
                line.encode()  # Fails on the escaped bytes, and so finds the line that holds them.
                number += 1
                yield line.removeprefix("\ufeff")  # Joined files have a BOM in the middle too.
        except UnicodeError:
            raise InputError(
                f"{path}, line {number + 1}: this is not UTF-8; save the file as UTF-8"
            ) from None


def check_writable(path: StrPath) -> None:
    """Refuse an output path now, before long work whose result could not be saved."""
    target = as_path(path)
    if target.is_dir():
        raise InputError(f"{path}: this is a folder; give a file name")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist; create it first")
    if not _is_device(target) and not os.access(target.parent, os.W_OK):
        raise InputError(f"{path}: no permission to write in {target.parent}; choose another place")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a path beside `path` to write to. It takes `path`'s place only if the block succeeds."""
    check_writable(path)
    if _is_device(Path(path)):
        yield Path(path)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"{path}: cannot write it ({error.strerror or error}); nothing was changed"
        ) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def write_text(path: StrPath) -> Iterator[IO[str]]:
    """Open `path` for UTF-8 text through `replacing`, gzipped if its name ends in .gz."""
    with replacing(path) as draft, draft.open("wb") as raw:
        zipped = os.fspath(path).endswith(".gz")
        stream = gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if zipped else raw
        with io.TextIOWrapper(cast(IO[bytes], stream), encoding="utf-8", newline="") as text:
            yield text


def cache_folder() -> Path:
    """Where compiled kernels and downloads are kept: `SENTREE_CACHE`, or the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SENTREE_CACHE") or user_cache_path("sentree"))


def _is_device(path: Path) -> bool:
    """Devices and pipes, such as /dev/stdout, must be written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()
