"""Quest files on disk: the shipped ones, and any that a host adds."""

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from duckhall.protocol import DuckhallError
from duckhall.protocol.duckgeon.texts import QUESTS

from .floorplan import Flaw
from .quest import Quest
from .questfile import MAX_BYTES, read_quest

SHIPPED = Path(__file__).with_name("quests")


def quest_id(typed: str) -> str:
    """The id in a file's name or a player's option, in any letter case."""
    return "-".join(typed.lower().replace("_", " ").split())


def load_quest(path: Path) -> Quest:
    try:
        with path.open("rb") as file:
            return read_quest(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise DuckhallError(f"{path}: {error.strerror}.") from None
    except Flaw as flaw:
        raise DuckhallError(f"{path}: {flaw}{'' if str(flaw).endswith('?') else '.'}") from None


@cache
def shipped_quest(id: str) -> Quest:
    return load_quest(SHIPPED / f"{id}.toml")


def quest_files(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".toml" and path.name[0] != "."]
    except OSError as error:
        raise DuckhallError(f"{folder}: {error.strerror}.") from None
    if not paths:
        raise DuckhallError(
            f"{folder}: there is no quest in this folder. A quest is a file that ends in .toml."
        )
    return sorted(paths)


def own_quests(paths: list[Path]) -> dict[str, Quest]:
    """The quests in these files, by id. A file's name is its quest's id.

    Players choose by title, so the id stands in for a blank one, and is added to one that is taken.
    """
    quests: dict[str, Quest] = {}
    titles = {shipped.title.casefold() for shipped in QUESTS}
    for path in paths:
        id = quest_id(path.stem)
        if id in quests or any(id == shipped.id for shipped in QUESTS):
            raise DuckhallError(f"{path}: there is already a quest named {id!r}. Rename the file.")
        if not (0 < len(id) <= 40 and id.isprintable()):
            raise DuckhallError(f"{path}: the file's name is its quest's id, which has 1 to 40 characters.")
        quest = load_quest(path)
        title = quest.title or id
        while title.casefold() in titles:
            title = f"{title} ({id})"
        titles.add(title.casefold())
        quests[id] = replace(quest, title=title)
    return quests
