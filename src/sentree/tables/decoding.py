"""From bytes to lines of text, in whatever encoding they were saved."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from sentree.core.errors import InputError
from sentree.tables.table import Notices

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc00-\udcff]")
# Windows reads the five bytes that its code page leaves out as the control characters of those numbers.
_AS_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)}


def _mark_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like surrogateescape, but for UTF-16 too: keeps bad bytes until their line number is known."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("sentree.mark", _mark_bytes)


class Decoder:
    """Settles on an encoding from a file's first bytes, then decodes the file with it."""

    def __init__(self, head: bytes, encoding: str | None, notices: Notices) -> None:
        self._notices = notices
        self.encoding = encoding or _guess(head)
        self._forgiving = encoding is None and self.encoding in ("utf-8", "utf-8-sig", "cp1252")
        self._told = self.encoding == "cp1252"
        try:
            self.head = head.decode(self.encoding, "sentree.mark").lstrip("\ufeff")
            b" ".decode(self.encoding, "ignore")  # An empty head would let any name pass.
            self.encoding = codecs.lookup(self.encoding).name
        except (LookupError, UnicodeError):
            raise InputError(
                f"--encoding {encoding}: no such encoding; try utf-8, cp1252 or utf-16"
            ) from None
        if len(re.findall("[\x00-\x08\x0e-\x19]", self.head)) > 4 + len(self.head) // 50:
            raise InputError(
                f"{notices.name}: this is not {self.encoding} text; "
                "give --encoding, or save it as CSV, XLSX, JSON or Parquet"
            )
        if encoding is None and not self.encoding.startswith("utf"):
            known_as = "Windows-1252" if self.encoding == "cp1252" else self.encoding
            notices.say(f"not UTF-8, so read as {known_as}; if letters look wrong, give --encoding")

    def lines(self, stream: IO[bytes]) -> Iterator[str]:
        """The lines with their ends, which may be LF, CRLF or CR."""
        return self._decode(stream, -1)

    def pieces(self, stream: IO[bytes]) -> Iterator[str]:
        """The lines, with long ones cut in pieces: a whole JSON array may be one line."""
        return self._decode(stream, 1 << 16)

    def _decode(self, stream: IO[bytes], longest: int) -> Iterator[str]:
        text = io.TextIOWrapper(stream, self.encoding, "sentree.mark", newline="")
        number = 1
        try:
            while line := text.readline(longest):
                if not line.isascii():
                    line = line.lstrip("\ufeff")  # Joined files have a BOM in the middle too.
                    if _UNDECODED.search(line):
                        line = self._mend(line, number)
                if line != "\x1a":  # DOS's end-of-file mark
                    yield line
                number += line.endswith(("\n", "\r"))
        except UnicodeError:  # UTF-16 and UTF-32 refuse to start without a BOM.
            raise InputError(
                f"{self._notices.name}: this is not {self.encoding}; leave out --encoding"
            ) from None
        finally:
            if not stream.closed:
                text.detach()  # Or it would close a file that is to be read again.

    def _mend(self, line: str, number: int) -> str:
        place = f"{self._notices.name}, line {number}"
        if not self._forgiving:
            raise InputError(f"{place}: this is not {self.encoding}; give the right one with --encoding")
        if not self._told:
            self._told = True
            self._notices.fault(number, "bad bytes", "bytes that are not UTF-8 are read as Windows-1252")
        return line.translate(_AS_WINDOWS)


def _guess(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 16:
        return "utf-16-be" if even > odd else "utf-16-le"
    text = codecs.getincrementaldecoder("utf-8")("sentree.mark").decode(head)
    bad = len(_UNDECODED.findall(text))
    if bad <= 2 * (len(re.findall("[^\x00-\x7f]", text)) - bad):
        return "utf-8"
    # Detectors mistake Western text for other Latin code pages, so ask one only about other scripts.
    if sum(map(len, re.findall(rb"[\x80-\xff]{4,}", head))) > max(20, bad / 2):
        from charset_normalizer import from_bytes

        if best := from_bytes(head[: head.rfind(b"\n") + 1] or head).best():
            return best.encoding
    # Excel for Mac: its apostrophe and its é are a capital Õ and Ž to Windows.
    mac, windows = (len(re.findall(rb"[a-z][%b]" % marks, head)) for marks in (b"\xd5\x8e", b"\x92\xe9"))
    return "mac-roman" if mac > windows else "cp1252"
