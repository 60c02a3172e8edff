"""Every download here comes from a server on loopback."""

import hashlib
import io
import json
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from sentree import SentreeError
from sentree.cli.main import app
from sentree.training import downloads

TREES = {
    f"trees/{split}.txt": b"(3 (2 A) (3 treat))\n(1 (2 A) (1 bore))\n" * size
    for split, size in [("train", 5), ("dev", 2), ("test", 3)]
}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def expect(monkeypatch, name, files):
    hashes = {file: hashlib.sha256(data).hexdigest() for file, data in files.items()}
    monkeypatch.setattr(downloads, name, replace(getattr(downloads, name), sha256=hashes, most_bytes=10_000))


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(200 if server.content else 404)
            self.end_headers()
            self.wfile.write(server.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.content = 0, zipped(TREES)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in ("SST", "IMDB"):
            monkeypatch.setenv(f"SENTREE_{name}_URL", f"http://127.0.0.1:{server.server_port}/file")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloads, "cache_folder", lambda: tmp_path / "cache")
        expect(monkeypatch, "SST", TREES)
        yield server
        server.shutdown()


def test_train_and_evaluate_download_sst_once(server, tmp_path):
    model = str(tmp_path / "m.safetensors")
    trained = CliRunner().invoke(app, ["train", "sst", "--epochs", "1", "-o", model], catch_exceptions=False)
    assert "on 10 trees" in trained.stderr and "dev root_fine" in trained.stderr
    for name, roots in [("sst", 6), ("sst:dev", 4)]:
        result = CliRunner().invoke(app, ["evaluate", name, "--model", model, "--json"])
        assert json.loads(result.stdout)["roots"] == roots
    assert server.requests == 1


def test_a_damaged_copy_is_fetched_again(server):
    downloads.sst_file("dev").write_text("(3 oops")
    assert downloads.sst_file("dev").read_bytes() == TREES["trees/dev.txt"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({**TREES, "trees/train.txt": b"(2 other)"}), "expected trees/train.txt"),
        (zipped({"other.txt": b""}), "expected trees/train.txt"),
        (zipped(TREES)[:200], "expected trees/train.txt"),
        (b"x" * 20_000, "larger than expected"),
        (b"", "cannot download it .*SENTREE_SST_URL"),
    ],
    ids=["changed", "foreign", "cut short", "huge", "not found"],
)
def test_a_wrong_download_is_refused_and_not_kept(server, tmp_path, content, message):
    server.content = content
    with pytest.raises(SentreeError, match=message):
        downloads.sst_file("train")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_imdb_gives_its_reviews_and_nothing_else(server, monkeypatch):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name in ("train/pos/1_9.txt", "train/urls_pos.txt", "train/unsup/2_0.txt"):
            member = tarfile.TarInfo(f"aclImdb/{name}")
            member.size = len(name)
            archive.addfile(member, io.BytesIO(name.encode()))
    server.content = content.getvalue()
    expect(monkeypatch, "IMDB", {"aclImdb_v1.tar.gz": server.content})
    assert list(downloads.imdb_reviews()) == ["train/pos/1_9.txt", "train/unsup/2_0.txt"]


def test_the_hashes_are_those_of_the_public_treebank(data):
    for name, wanted in downloads.SST.sha256.items():
        assert hashlib.sha256((data / "sst" / name).read_bytes()).hexdigest() == wanted
