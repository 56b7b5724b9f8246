"""How make finds its tools. Each test has a copy of the Makefile, and a PATH of its own."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PINNED = (ROOT / ".python-version").read_text().strip()


class Machine:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(ROOT / "scripts", folder / "scripts")
        for name in ("Makefile", "pyproject.toml", ".python-version"):
            shutil.copy(ROOT / name, folder)
        (folder / "bin").mkdir()
        for name in ("make", "sh", "cat", "sed", "tr", "dirname", "touch", "mkdir", "rm", "cp", "id"):
            (folder / "bin" / name).symlink_to(shutil.which(name))

    def program(self, path, script):
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def python(self, path, version):
        """A Python that claims this version. Its `venv` makes a copy of it, and a pip that does nothing."""
        claim = (
            f"import sys; sys.version_info = ({version.replace('.', ',')}, 0); sys._base_executable = '$0'"
        )
        self.program("pip", "")
        self.program(
            path,
            f"""case $1 in
              --version) echo Python {version}.0 ;;
              -c) exec {sys.executable} -IS -c "{claim}; $2" ;;
              -m) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp pip .venv/bin ;;
            esac""",
        )

    def run(self, *command):
        env = {"PATH": str(self.folder / "bin"), "HOME": str(self.folder)}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)

    def venv_after(self, *targets):
        done = self.run("make", *targets)
        assert done.returncode == 0, done.stderr
        return self.run(".venv/bin/python", "--version").stdout.strip()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "my clone")


def test_an_old_python_is_named_and_leaves_nothing_to_spoil_the_next_run(machine):
    machine.python("bin/python3", "3.11")
    done = machine.run("make", "run")
    assert done.returncode != 0
    assert "needs Python 3.14 or later, but python3 is Python 3.11.0" in done.stderr
    assert "uv python install" in done.stderr
    assert not (machine.folder / ".venv").exists()
    machine.python("bin/python3.15", "3.15")
    assert machine.venv_after(".venv/serves") == "Python 3.15.0"


@pytest.mark.parametrize(
    "path", ["bin/python", ".pyenv/versions/3.14.2/bin/python3", ".local/share/uv/python/cpython/bin/python3"]
)
def test_a_python_is_found_under_any_name_and_replaces_an_old_environment(machine, path):
    machine.python("bin/python3", "3.11")
    machine.run("python3", "-m", "venv")
    machine.python(path, "3.14")
    assert machine.venv_after(".venv/serves") == "Python 3.14.0"


def test_the_python_that_is_asked_for_is_used_or_refused(machine):
    machine.python("bin/python3", "3.14")
    machine.python("old", "3.13")
    machine.python("new", "3.15")
    assert "./old is Python 3.13.0" in machine.run("make", "run", "PYTHON=./old").stderr
    assert machine.venv_after(".venv/serves", "PYTHON=./new") == "Python 3.15.0"


def test_the_tests_need_the_pinned_python(machine):
    machine.python("bin/python3", "3.99")
    assert machine.venv_after(".venv/serves") == "Python 3.99.0"
    assert f"needs Python {PINNED}, but" in machine.run("make", ".venv/installed").stderr
    machine.python(f"bin/python{PINNED}", PINNED)
    assert machine.venv_after(".venv/installed") == f"Python {PINNED}.0"


@pytest.mark.parametrize(("version", "enough"), [("v18.20.4", False), ("v26.0.0", True), ("v100.1.0", True)])
def test_node_must_be_new_enough(machine, version, enough):
    machine.program("bin/node", f"echo {version}")
    machine.program("bin/npm", "")
    done = machine.run("make", "node")
    assert (done.returncode == 0) == enough
    assert (f"needs Node 26 or later, with npm, but node is {version}" in done.stderr) != enough


@pytest.mark.skipif(Path("/Applications/Google Chrome.app").exists(), reason="there is nothing to install")
def test_homebrew_is_asked_for_a_signed_browser(machine):
    machine.program("bin/brew", 'echo "brew $*"')
    assert "brew install --cask google-chrome" in machine.run("sh", "scripts/need.sh", "chromium").stdout
