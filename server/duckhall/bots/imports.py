"""Separate imports for bots that share a process."""

import os
import sys
from pathlib import Path
from types import ModuleType

UNIQUE = "_bot_"
"""Begins the name of a module that no other bot could ask for, so it is never swapped out."""

_active: Imports | None = None


class Imports:
    """One bot's `sys.path`, and the modules that it has imported from its own folders.

    `activate` swaps them in, so every way of importing finds that bot's files, at any time.
    Installed libraries are shared.
    """

    def __init__(self, folder: Path) -> None:
        self._shared = [entry for entry in sys.path if not (_active and _active._added(entry))]
        self._path = [str(folder), *self._shared]
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        self._seen: set[str] = set()
        self._others = self._count = 0
        """How many modules there were without this bot's and with them. A change shows an import."""

    def activate(self) -> None:
        global _active
        last, modules = _active, sys.modules
        if last is self:
            return
        if last is not None:
            last._path = sys.path
            if len(modules) != last._count:
                last._claim_new_modules()
            for name in last._modules:
                modules.pop(name, None)
        _active, sys.path = self, self._path
        if len(modules) != self._others:
            self._seen, self._others = set(modules), len(modules)
            self._count = len(modules.keys() | self._modules.keys())
        if self._modules:
            modules |= self._modules

    def _added(self, entry: str) -> bool:
        return entry not in self._shared

    def _claim_new_modules(self) -> None:
        folders = {
            self._folder,
            Path.cwd(),
            *(Path(entry).resolve() for entry in filter(self._added, sys.path)),
        }
        new = {name: module for name, module in sys.modules.copy().items() if name not in self._seen}
        own = {name for name, module in new.items() if "." not in name and self._owns(module, folders)}
        self._modules = {name: module for name, module in new.items() if name.partition(".")[0] in own}
        self._seen |= new.keys() - self._modules.keys()
        self._others, self._count = len(sys.modules) - len(self._modules), len(sys.modules)

    def _owns(self, module: ModuleType, folders: set[Path]) -> bool:
        spec = getattr(module, "__spec__", None)
        if spec is None or spec.name == "duckhall" or spec.name.startswith(UNIQUE):
            return False
        places = spec.submodule_search_locations or ([spec.origin] if spec.has_location else [])
        return any(Path(os.path.dirname(place)).resolve() in folders for place in places)
