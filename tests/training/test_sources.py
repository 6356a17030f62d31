import hashlib
import socket
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from hitormiss.training import sources
from hitormiss.training.progress import silent
from tests import samples


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Points the public shot data at a loopback server, and the cache at a scratch folder."""
    (tmp_path / "site").mkdir()
    samples.shots().write_csv(tmp_path / "site" / "shots.csv")
    right = hashlib.sha256((tmp_path / "site" / "shots.csv").read_bytes()).hexdigest()
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def pin(checksum=right, port=server.server_port):
            public = sources.PublicData(
                "A test", f"http://127.0.0.1:{port}/", {"shots.csv": checksum}, {}
            )
            monkeypatch.setitem(sources.PUBLIC_DATA, "shot", public)
            return public

        yield pin
        server.shutdown()


def test_with_no_files_it_downloads_once_and_trains(hitormiss, publish, tmp_path):
    publish()
    assert hitormiss("train", "shot", "--out", tmp_path / "first").code == 0
    (tmp_path / "site" / "shots.csv").unlink()
    assert hitormiss("train", "shot", "--out", tmp_path / "second").code == 0
    assert (tmp_path / "second" / "shot.joblib").exists()


def test_only_an_archives_training_folder_is_unpacked(publish, tmp_path):
    (tmp_path / "review.txt").write_text("Superb.")
    with tarfile.open(tmp_path / "site/set.tar.gz", "w:gz") as packed:
        for part in ("train", "test"):
            packed.add(tmp_path / "review.txt", f"set/{part}/pos/0_9.txt")
    checksum = hashlib.sha256((tmp_path / "site/set.tar.gz").read_bytes()).hexdigest()
    public = publish()
    archive = sources.Archive(f"{public.base_url}set.tar.gz", checksum, "set/train")
    for _ in range(2):
        paths = replace(public, archives=[archive]).download(silent)
        assert paths == [tmp_path / "cache/shots.csv", tmp_path / "cache/set/train"]
    assert [*(tmp_path / "cache").rglob("*.txt")] == [paths[1] / "pos/0_9.txt"]


def test_a_wrong_checksum_is_refused_and_not_kept(hitormiss, publish, tmp_path):
    publish(checksum="0" * 64)
    ran = hitormiss("train", "shot", "--out", tmp_path)
    assert (ran.code, "checksum" in ran.err) == (1, True)
    assert list((tmp_path / "cache").iterdir()) == []


def test_an_offline_user_is_told_what_to_do(hitormiss, publish, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        publish(port=deaf.getsockname()[1])
        ran = hitormiss("train", "shot", "--out", tmp_path)
    assert (ran.code, "offline" in ran.err, "FILES" in ran.err) == (1, True, True)
