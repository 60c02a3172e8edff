"""The bytes of a table: a file, a pipe or standard input, gzipped or not."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, cast

from sentree.core.errors import InputError
from sentree.core.files import StrPath

HEAD_BYTES = 1 << 18


class Source:
    """Lets the first bytes be examined, and then read again with the rest, even from a pipe."""

    def __init__(self, path: StrPath, stack: ExitStack) -> None:
        piped = os.fspath(path) == "-"
        self.name = "standard input" if piped else os.fspath(path)
        self._stack = stack
        try:
            self._raw = sys.stdin.buffer if piped else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"{path}: cannot read it ({error.strerror}); check the path") from None
        self._size = Path(path).stat().st_size if not piped and self._raw.seekable() else 0
        self.head = self._read(self._raw, HEAD_BYTES)
        self._rest: IO[bytes] = self._raw
        self._replays: list[_Replay] = []
        if self.head.startswith(b"\x1f\x8b"):
            self._rest = cast(IO[bytes], gzip.GzipFile(fileobj=self.stream()))
            self.head = self._read(self._rest, HEAD_BYTES)

    def stream(self) -> io.BufferedReader:
        """All the bytes, to be read once."""
        self._replays.append(_Replay(self, self.head, self._rest))
        return io.BufferedReader(self._replays[-1], 1 << 14)

    def seekable(self) -> IO[bytes]:
        """All the bytes as a real file: a temporary copy, if they come from a pipe or from gzip."""
        file = self._raw
        if not self._size or self._rest is not self._raw:
            try:
                file = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(self.stream(), file)
                file.flush()
            except OSError as error:
                raise InputError(
                    f"{self.name}: cannot keep a copy ({error.strerror}); set TMPDIR to a larger disk"
                ) from None
        file.seek(0)
        return file

    def fraction_read(self) -> float | None:
        return self._replays[0].position / self._size if self._size and self._replays else None

    def _read(self, stream: IO[bytes], size: int) -> bytes:
        try:
            return stream.read(size)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InputError(f"{self.name}: the gzip data is damaged or cut short; fetch it again") from None
        except OSError as error:
            raise InputError(f"{self.name}: cannot read it ({error.strerror}); check the disk") from None


class _Replay(io.RawIOBase):
    def __init__(self, source: Source, head: bytes, rest: IO[bytes]) -> None:
        self._source, self._head, self._rest = source, io.BytesIO(head), rest
        self.position = 0
        self._ended = len(head) < HEAD_BYTES  # A terminal would wait for a second Ctrl-D.

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer))
        if not data and not self._ended:
            data = self._source._read(self._rest, len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
