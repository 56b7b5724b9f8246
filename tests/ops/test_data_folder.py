"""The private Redis on a data folder that is damaged, and on a machine whose locale is."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from redis import Redis
from structlog.testing import capture_logs

from duckhall.protocol import DuckhallError
from duckhall.server.storage import append_only, private_redis
from tests.rigs.redis import PROGRAM
from tests.rigs.waiting import wait_for
from tests.server.test_start_up import failure

MANIFEST = "appendonlydir/appendonly.aof.manifest"
BASE = "appendonlydir/appendonly.aof.2.base.rdb"
TAIL = "appendonlydir/appendonly.aof.2.incr.aof"


def talk(folder, work):
    with private_redis.private_redis(folder) as url, Redis.from_url(url) as redis:
        return work(redis)


def read(redis):
    return b"".join(redis.lrange("room", 0, -1))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A store with a in its snapshot, then b alone, then c and d in one transaction."""

    def write(redis):
        redis.rpush("room", "a")
        redis.bgrewriteaof()
        wait_for(lambda: not redis.info()["aof_rewrite_in_progress"])
        redis.rpush("room", "b")
        redis.pipeline().rpush("room", "c").rpush("room", "d").execute()

    talk(folder := tmp_path_factory.mktemp("whole"), write)
    return folder


@pytest.fixture
def folder(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "data", symlinks=True)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def rewrite(file, change):
    file.write_bytes(change(file.read_bytes()))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (MANIFEST, None, "manifest is missing"),
        (BASE, None, "base.rdb is missing"),
        (TAIL, None, "incr.aof is missing"),
        ("appendonlydir", None, "appendonlydir is missing"),
        (MANIFEST, lambda text: b"", "manifest is damaged"),
        (MANIFEST, lambda text: text[:-5], "manifest is damaged"),
        (MANIFEST, lambda text: text.splitlines(keepends=True)[0], "does not list"),
        (BASE, lambda data: b"", "base.rdb is empty"),
        (TAIL, lambda data: data[:23] + bytes(9) + data[23:], "damaged before its end"),
    ],
)
def test_a_store_that_is_not_whole_is_refused_and_left_untouched(folder, name, change, cause):
    file = folder / name
    rewrite(file, change) if change else shutil.move(file, folder.parent)
    before = contents(folder)
    with pytest.raises(DuckhallError, match=f"{cause}.*Put it back"):
        talk(folder, read)
    assert contents(folder) == before


def test_the_refusal_is_one_line_and_the_documented_manifest_opens_every_game(folder):
    (folder / MANIFEST).unlink()
    assert "A damaged data folder" in failure("--data", folder)
    page = (Path(__file__).parents[2] / "docs/deployment.md").read_text()
    lines = [line for line in page.splitlines(keepends=True) if line.startswith("file appendonly")]
    (folder / MANIFEST).write_text("".join(lines))
    assert talk(folder, read) == b"abcd"


@pytest.mark.parametrize(
    ("change", "left"),
    [
        (lambda data: data[:-3], b"ab"),
        (lambda data: data[: data.index(b"*1\r\n$4\r\nEXEC")], b"ab"),
        (lambda data: data[: data.index(b"*1\r\n$5\r\nMULTI")], b"ab"),
        (lambda data: b"", b"a"),
        (lambda data: data[:-20] + bytes(20), b"ab"),
        (lambda data: data + bytes(3 << 20), b"abcd"),
    ],
)
def test_a_cut_or_blank_tail_is_mended_once_with_a_copy_and_a_warning(folder, change, left):
    rewrite(folder / TAIL, change)
    found = (folder / TAIL).read_bytes()
    with capture_logs() as logs:
        assert talk(folder, lambda redis: redis.rpush("room", "e") and read(redis)) == left + b"e"
        assert talk(folder, read) == left + b"e"
    (copy,) = folder.glob("*.damaged-*")
    assert copy.read_bytes() == found
    assert [(line["event"], line["copy"]) for line in logs] == [("store_mended", str(copy))]


def test_a_whole_store_with_no_noted_sizes_opens_with_no_warning(folder):
    (folder / append_only.SIZES).unlink()
    with capture_logs() as logs:
        assert talk(folder, read) == b"abcd"
    assert logs == []


def test_a_backup_that_redis_would_ignore_is_refused(folder, tmp_path):
    shutil.copy(folder / BASE, folder / "appendonly.aof")
    with pytest.raises(DuckhallError, match="would ignore"):
        talk(folder, read)
    shutil.copy(folder / BASE, tmp_path / "dump.rdb")
    with pytest.raises(DuckhallError, match=r"Rename it to appendonly\.aof"):
        talk(tmp_path, read)
    (tmp_path / "dump.rdb").rename(tmp_path / "appendonly.aof")
    assert talk(tmp_path, read) == b"a"


def test_it_starts_when_the_locale_is_not_installed(folder, tmp_path, monkeypatch):
    """Redis 7.2 and later exit if `setlocale` fails. The wrapper makes any release do that."""
    wrapper = tmp_path / "redis-server"
    wrapper.write_text(
        f"#!/bin/sh\n'{sys.executable}' -c 'import locale; locale.setlocale(locale.LC_COLLATE, \"\")'"
        f" && exec '{shutil.which(PROGRAM)}' \"$@\"\n"
    )
    wrapper.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for variable in ("LANG", "LC_COLLATE", "LC_ALL"):
        monkeypatch.setenv(variable, "xx_XX.UTF-8")
    assert talk(folder, read) == b"abcd"
