"""Sitting Ducks, by Keith Meyers."""

from duckhall.engine import Game
from duckhall.games import own_board
from duckhall.protocol.sitting_ducks.texts import GUIDE
from duckhall.protocol.sitting_ducks.types import TYPES

from .greedy import greedy
from .pond import DrawPile, DuckDeck
from .rules import SittingDucks
from .sampling import sample
from .search import search

game = Game(
    GUIDE.id,
    GUIDE.title,
    seats=(GUIDE.min_seats, GUIDE.max_seats),
    animated=True,
    rules=SittingDucks,
    actions=TYPES.actions,
    facts=TYPES.events | DuckDeck | DrawPile,
    view=TYPES.view,
    you=TYPES.you,
    options=TYPES.options,
    hints=TYPES.hints,
    tell=TYPES.event_words,
    label=TYPES.action_words,
    texts=GUIDE,
    board=own_board(GUIDE.id),
    sample=sample,
    bots={"greedy": greedy, "search": search},
)
