"""Public data sets: downloaded once into the user's cache, and checked against their hashes."""

import hashlib
import os
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import IO

from sentree.core.errors import InputError
from sentree.core.files import cache_folder, replacing

_CHUNK = 1 << 20
_PATIENCE = 30  # Seconds of silence before a download is given up.
Notify = Callable[[str], None]


@dataclass(frozen=True)
class Download:
    """`sha256` names the files to keep: members of a zip file, or the downloaded file itself."""

    name: str
    url: str
    sha256: Mapping[str, str]
    most_bytes: int

    @property
    def variable(self) -> str:
        """The environment variable that overrides `url`."""
        return f"SENTREE_{self.name.upper()}_URL"


SST = Download(
    "sst",
    "https://nlp.stanford.edu/sentiment/trainDevTestTrees_PTB.zip",
    {
        "trees/train.txt": "e2f3f41b0b1e6d4dddc0effe3bfc2d27ed8928079aa9a03d652311614fc5feb7",
        "trees/dev.txt": "0e9336aed6e4730e19f58d00a77b3f0297efdb755f7b5e598c98a05e3f97ea40",
        "trees/test.txt": "6e54806dee95cf80cd918e7dfb3f6770f6df24bf826f289a4d1f709e1c8f6761",
    },
    most_bytes=20 << 20,
)
IMDB = Download(
    "imdb",
    "https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
    {"aclImdb_v1.tar.gz": "c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe"},
    most_bytes=200 << 20,
)


def sst_file(split: str, notify: Notify | None = None) -> Path:
    """The Stanford Sentiment Treebank's "train", "dev" or "test" trees."""
    return fetch(SST, notify) / "trees" / f"{split}.txt"


def imdb_reviews(notify: Notify | None = None) -> Iterator[str]:
    """The text of IMDB's 100,000 film reviews."""
    with tarfile.open(fetch(IMDB, notify) / "aclImdb_v1.tar.gz", "r|gz") as archive:
        for member in archive:
            if Path(member.name).parent.name in ("pos", "neg", "unsup") and (
                file := archive.extractfile(member)
            ):
                yield file.read().decode()


def fetch(download: Download, notify: Notify | None = None) -> Path:
    """The folder that holds the download's files. Any that is missing or damaged is fetched again."""
    folder = cache_folder() / "data" / download.name
    missing = [name for name, wanted in download.sha256.items() if _hash_of(folder / name) != wanted]
    if not missing:
        return folder
    url = os.environ.get(download.variable) or download.url
    if notify:
        notify(f"downloading {url} into {folder}")
    try:
        for name in missing:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder) as received:
            _receive(download, url, received)
            for name in missing:
                _keep(download, url, received, name, folder / name)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot write there ({error.strerror}); set SENTREE_CACHE to another folder"
        ) from None
    return folder


def _receive(download: Download, url: str, received: IO[bytes]) -> None:
    try:
        with urllib.request.urlopen(url, timeout=_PATIENCE) as response:
            _copy(response, received, download.most_bytes)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"{url}: cannot download it ({getattr(error, 'reason', error)}); "
            f"check the connection, or set {download.variable} to a copy's address"
        ) from None


def _keep(download: Download, url: str, received: IO[bytes], name: str, target: Path) -> None:
    """Put one file in its place, if it is the right one."""
    wrong = InputError(
        f"{url}: it does not hold the expected {name}; try again, or set {download.variable} to a true copy"
    )
    received.seek(0)
    whole = download.url.endswith(f"/{name}")
    with replacing(target) as draft:
        try:
            with (
                nullcontext(received) if whole else zipfile.ZipFile(received).open(name) as source,
                draft.open("wb") as kept,
            ):
                _copy(source, kept, download.most_bytes)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError):
            raise wrong from None
        if _hash_of(draft) != download.sha256[name]:
            raise wrong


def _copy(source: IO[bytes], target: IO[bytes], most_bytes: int) -> None:
    while chunk := source.read(_CHUNK):
        target.write(chunk)
        if target.tell() > most_bytes:
            raise ValueError("it is far larger than expected")


def _hash_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
