"""Checked files and the cache, against a server on loopback."""

import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import PurePosixPath
from types import SimpleNamespace

import numpy as np
import pytest

from data_prep import cache, sources
from etcic.errors import InputError

FILE = PurePosixPath("toy/numbers.bin")
CONTENT = bytes(range(200))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A manifest of one file, and a server that has it."""
    remote = tmp_path / "site/owner/name/abc/a folder/numbers.bin"
    remote.parent.mkdir(parents=True)
    remote.write_bytes(CONTENT)
    entry = {
        "file": str(FILE),
        "repository": "owner/name",
        "commit": "abc",
        "path": "a folder/numbers.bin",
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
    }
    requests, failures = [], []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not failures:
                super().do_GET()
            elif status := failures.pop():  # else the connection just closes
                self.send_error(status)

        def log_request(self, *_):
            requests.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(sources, "HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(sources, "manifest", lambda: {str(FILE): entry})
    monkeypatch.setattr(sources, "_WAITS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("ETCIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ETCIC_DATA", raising=False)
    yield SimpleNamespace(
        remote=remote, requests=requests, failures=failures, entry=entry, cache=tmp_path / "cache"
    )
    server.shutdown()
    server.server_close()


@pytest.fixture
def local(site, tmp_path, monkeypatch):
    path = tmp_path / "data" / FILE
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    monkeypatch.setenv("ETCIC_DATA", str(tmp_path / "data"))
    return path


class Reader:
    def __init__(self):
        self.calls = 0

    def read(self, path, scale="1"):
        self.calls += 1
        return {"values": np.frombuffer(path.read_bytes(), np.uint8) * float(scale)}

    def __call__(self, **options):
        return cache.read_cached("toy/numbers", self.read, [FILE], **options)["values"]


def test_the_manifest_pins_every_file():
    for entry in sources.manifest().values():
        assert re.fullmatch("[0-9a-f]{40}", entry["commit"])
        assert re.fullmatch("[0-9a-f]{64}", entry["sha256"])


def test_a_file_is_downloaded_once(site):
    assert sources.fetch(FILE).read_bytes() == CONTENT
    assert sources.fetch(FILE).is_relative_to(site.cache)
    assert site.requests == ["/owner/name/abc/a%20folder/numbers.bin"]


def test_a_damaged_download_is_fetched_again(site):
    sources.fetch(FILE).write_bytes(b"damaged")
    assert sources.fetch(FILE).read_bytes() == CONTENT


@pytest.mark.parametrize("served", [b"other bytes", None])
def test_a_failed_download_names_both_remedies_and_leaves_nothing(site, served):
    site.remote.write_bytes(served) if served else site.remote.unlink()
    with pytest.raises(InputError, match=r"^Cannot download .*internet.*ETCIC_DATA.*$"):
        sources.fetch(FILE)
    assert not [path for path in site.cache.rglob("*") if path.is_file()]


def test_only_a_passing_failure_is_tried_again(site):
    site.failures += [503, None]
    assert sources.fetch(FILE).read_bytes() == CONTENT
    sources.fetch(FILE).unlink()
    for failures, left in (([404, 404], 1), ([429] * 5, 2)):
        site.failures[:] = failures
        with pytest.raises(InputError, match="Cannot download"):
            sources.fetch(FILE)
        assert len(site.failures) == left


def test_a_download_needs_somewhere_to_go(site):
    site.cache.write_text("a file, not a folder")
    with pytest.raises(InputError, match="set ETCIC_CACHE"):
        sources.fetch(FILE)


def test_a_local_copy_is_used_without_the_network(site, local):
    assert sources.fetch(FILE) == local
    assert site.requests == []


@pytest.mark.parametrize("fault", ["absent", "corrupt"])
def test_a_bad_local_copy_is_refused_even_when_cached(site, local, fault):
    reader = Reader()
    reader()
    local.unlink() if fault == "absent" else local.write_bytes(CONTENT[:-1])
    with pytest.raises(InputError, match=rf"^.*numbers.bin is {fault}.*unset ETCIC_DATA.*$"):
        reader()
    assert site.requests == []


def test_the_cache_saves_reading_and_leaves_the_data_folder_alone(local):
    reader = Reader()
    np.testing.assert_array_equal(reader(), reader())
    assert reader.calls == 1
    assert list(local.parent.iterdir()) == [local]


def test_the_cache_follows_options_and_files(site, local):
    reader = Reader()
    assert reader(scale="2")[1] == 2
    assert reader(scale="3")[1] == 3
    local.write_bytes(CONTENT[::-1])
    site.entry["sha256"] = hashlib.sha256(CONTENT[::-1]).hexdigest()
    assert reader(scale="3")[1] == 3 * 198


def test_the_cache_follows_the_code_of_the_loader(local, tmp_path):
    source = tmp_path / "loader.py"
    for answer in (1, 2):
        source.write_text(f"def read(path):\n    return {{'values': np.array([{answer}])}}\n")
        namespace = {"np": np}
        exec(compile(source.read_text(), source, "exec"), namespace)
        assert cache.read_cached("toy", namespace["read"], [FILE])["values"] == [answer]


def test_a_damaged_cache_never_changes_the_result(site, local):
    reader = Reader()
    expected = reader()
    (entry,) = site.cache.rglob("*.h5")
    intact = entry.read_bytes()
    damaged = [b"", intact[: len(intact) // 2]]
    damaged += [
        intact[:at] + bytes([intact[at] ^ 0xFF]) + intact[at + 1 :]
        for at in range(0, len(intact), 37)
    ]
    for content in damaged:
        entry.write_bytes(content)
        np.testing.assert_array_equal(reader(), expected)
    calls = reader.calls
    reader()
    assert reader.calls == calls > 2


def test_an_unwritable_cache_is_done_without(site, local):
    site.cache.write_text("a file, not a folder")
    assert Reader()()[7] == 7
