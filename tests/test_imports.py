"""Imports run one way, and only the server needs the `server` extra."""

import subprocess
import sys

import pytest

EXTRA = {"starlette", "uvicorn", "redis", "uvloop", "prometheus_client", "structlog"}
MAY_USE = {
    "protocol": set(),
    "client": {"protocol"},
    "terminal": {"protocol", "client"},
    "engine": {"protocol"},
    "games": {"protocol", "engine"},
    "bots": {"protocol", "engine", "games"},
    "lab": {"protocol", "engine", "games", "bots", "client"},
    "server": {"protocol", "engine", "games", "bots", "web"},
}
IMPORT_ALL = """
import importlib, pkgutil, sys
package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


@pytest.mark.parametrize("package", MAY_USE)
def test_package_imports_only_what_lies_below_it(package):
    modules = subprocess.check_output(
        [sys.executable, "-c", IMPORT_ALL, f"duckhall.{package}"], text=True
    ).split()
    assert {name.split(".")[1] for name in modules if name.startswith("duckhall.")} <= MAY_USE[package] | {
        package
    }
    assert bool(EXTRA.intersection(modules)) == (package == "server")
