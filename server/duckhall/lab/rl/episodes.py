"""One game after another, with numbered actions: the part that both environments share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from gymnasium.error import ResetNeeded

from duckhall.engine import Match, Played
from duckhall.games import load_game, with_quests
from duckhall.protocol import Action, Code, Refused

from .encoding import Encoding
from .lookup import find_encoding

RENDER_MODES = ["ansi", "human"]


@dataclass(frozen=True)
class Setup:
    """What was asked of an environment."""

    game: str
    seats: int | None = None
    encoding: str | Encoding | None = None
    quests: Path | str | None = None
    render_mode: str | None = None
    options: dict[str, Any] = field(default_factory=dict)


class Episodes:
    """The current match of an environment. It pickles as its set-up, its deal and the actions so far."""

    def __init__(self, setup: Setup) -> None:
        if setup.render_mode not in (None, *RENDER_MODES):
            message = f"There is no render mode {setup.render_mode!r}. Use {' or '.join(RENDER_MODES)}."
            raise Refused(Code.BAD_OPTIONS, message)
        game = with_quests(load_game(str(setup.game)), None if setup.quests is None else Path(setup.quests))
        self.game, self._setup = game, setup
        self.seats = game.guide.usual_seats if setup.seats is None else setup.seats
        game.check_seats(self.seats)
        encoding_name, self.encoding = find_encoding(game.id, setup.encoding)
        self.name = f"{game.id}_{encoding_name}"
        self._options = game.read_options(setup.options)
        self._content = game.content(self._options)
        self._match: Match | None = None
        self._legal: dict[int, dict[int, Action]] = {}

    @property
    def match(self) -> Match:
        if self._match is None:
            raise ResetNeeded("Call reset() first, to deal a game.")
        return self._match

    def deal(self, seed: str) -> None:
        self._match = Match.new(self.game, self.seats, self._options, seed, self._content)
        self._match.deal()
        self._legal = {}

    def play(self, seat: int, action: Action) -> None:
        self.match.play(seat, action)
        self._legal = {}

    def legal(self, seat: int) -> dict[int, Action]:
        """What a seat may do, by number."""
        if seat not in self._legal:
            awaited = seat in self.match.awaited
            self._legal[seat] = self.encoding.number(self.match.turn(seat)) if awaited else {}
        return self._legal[seat]

    def reward(self, seat: int) -> int:
        """1 for a win, -1 for a loss, and 0 for a draw or a game in play."""
        ending = self.match.ending
        if ending is None or not (ending.winners or self.game.guide.cooperative):
            return 0
        return 1 if seat in ending.winners else -1

    def render(self) -> str | None:
        """Print the board in `human` mode, and return the view as JSON in `ansi` mode."""
        view = self.match.rules.view()
        if self._setup.render_mode == "human":
            print(self.encoding.draw(view), end="\n\n")
        return msgspec.json.encode(view).decode() if self._setup.render_mode == "ansi" else None

    def __getstate__(self) -> tuple[Setup, str | None, list[tuple[int, bytes]]]:
        if self._match is None:
            return self._setup, None, []
        played = [step[0] for step in self._match.steps[1:] if isinstance(step[0], Played)]
        return self._setup, self._match.seed, [(one.seat, msgspec.json.encode(one.action)) for one in played]

    def __setstate__(self, state: tuple[Setup, str | None, list[tuple[int, bytes]]]) -> None:
        setup, seed, played = state
        Episodes.__init__(self, setup)
        if seed is not None:
            self.deal(seed)
        for seat, action in played:
            self.play(seat, self.game.types.read_action(action))
