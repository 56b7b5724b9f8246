"""What a user of release 0.1 wrote from its docs keeps working. Nothing in the folder 0.1 is ever edited.

It has that release's example files, its pages' blocks and commands, its options, and its documented names.
"""

import shutil
from pathlib import Path

import pytest

from tests.rigs.examples import blocks, file_name, python_blocks

RELEASE = Path(__file__).with_name("0.1")
DOCS = RELEASE / "docs"
BLOCKS = python_blocks(sorted(DOCS.iterdir()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A reader's working folder and home, with the files that the docs told them to save."""
    for block in BLOCKS.values():
        if name := file_name(block):
            (tmp_path / name).write_text(block)
    (tmp_path / "quests").mkdir()
    (tmp_path / "quests/bakery.toml").write_text(*blocks(DOCS / "quests.md", "toml"))
    shutil.copy(RELEASE.parents[1] / "logs/format-1/sitting-ducks.jsonl", tmp_path / "game.jsonl")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    return tmp_path
