"""DuckWars Duckgeon, by Epsilon Gaming for Geeks. This is an unofficial implementation."""

from collections.abc import Mapping

from msgspec.structs import replace

from duckhall.engine import Game
from duckhall.games import own_board
from duckhall.protocol import Code, Refused
from duckhall.protocol.duckgeon.texts import GUIDE, QUESTS
from duckhall.protocol.duckgeon.types import TYPES
from duckhall.protocol.duckgeon.view import DuckgeonOptions
from duckhall.protocol.guide import Entry

from .dungeon import FunkardDeck
from .greedy import greedy
from .library import own_quests, quest_files, quest_id, shipped_quest
from .quest import Quest
from .rules import Duckgeon
from .sampling import sample
from .search import search


def duckgeon_with(own: Mapping[str, Quest]) -> Game:
    """The game, with a host's own quests beside the shipped ones."""
    choices = (*QUESTS, *(Entry(id, quest.title, quest.blurb) for id, quest in own.items()))
    ids = [choice.id for choice in choices]

    def content(options: DuckgeonOptions) -> Quest:
        id = quest_id(options.quest) or ids[0]
        if id not in ids:
            message = f"There is no quest {options.quest[:40]!r}. The quests are {', '.join(ids)}."
            raise Refused(Code.BAD_OPTIONS, message)
        return own.get(id) or shipped_quest(id)

    return Game(
        GUIDE.id,
        GUIDE.title,
        seats=(GUIDE.min_seats, GUIDE.max_seats),
        cooperative=True,
        animated=True,
        rules=Duckgeon,
        actions=TYPES.actions,
        facts=TYPES.events | FunkardDeck,
        view=TYPES.view,
        you=TYPES.you,
        options=TYPES.options,
        hints=TYPES.hints,
        tell=TYPES.event_words,
        label=TYPES.action_words,
        texts=replace(GUIDE, settings=(replace(GUIDE.settings[0], choices=choices),)),
        board=own_board(GUIDE.id),
        sample=sample,
        bots={"greedy": greedy, "search": search},
        content_type=Quest,
        content=content,
        with_quests=lambda folder: duckgeon_with(own_quests(quest_files(folder))),
    )


game = duckgeon_with({})
