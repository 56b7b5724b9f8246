"""The peers' packages, at pinned versions, in a folder that git ignores."""

import filecmp
import shutil
import sys
from functools import cache
from pathlib import Path

import click

from .processes import output

BENCH = Path(__file__).parent
PEERS = BENCH / "peers"
INSTALLED = PEERS / ".installed"


@cache
def node_folder():
    """The packages and a fresh copy of our scripts, since Node finds packages only above a script."""
    wanted, done = PEERS / "package.json", INSTALLED / "installed.json"
    if not (done.exists() and filecmp.cmp(wanted, done)):
        click.echo("Installing the peers from npm.", err=True)
        INSTALLED.mkdir(exist_ok=True)
        shutil.copy(wanted, INSTALLED)
        output("npm", "install", "--prefix", INSTALLED, "--no-audit", "--no-fund")
        shutil.copy(wanted, done)
    for script in BENCH.glob("*/*.js"):
        copy = INSTALLED / script.relative_to(BENCH)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(script, copy)
    return INSTALLED


def node(script, *arguments, flags=()):
    return ["node", *flags, node_folder() / script, *arguments]


def python_package(requirement):
    """A folder for PYTHONPATH that holds the package, so that it stays out of our own environment."""
    folder = INSTALLED / f"{requirement.replace('==', '-')}-{sys.implementation.cache_tag}"
    if not folder.exists():
        click.echo(f"Installing {requirement} from PyPI.", err=True)
        output(sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, requirement)
    return folder
