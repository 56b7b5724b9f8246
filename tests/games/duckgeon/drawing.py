"""Positions drawn as text, and dice that roll what they are told.

A digit is that seat's duck, and a letter is a Beastie from `LEGEND`. The rest is as in a quest's map.
"""

import re

from msgspec.structs import replace

from duckhall.engine import Match
from duckhall.engine.chance import Chance
from duckhall.games.duckgeon import game as DUCKGEON
from duckhall.games.duckgeon.floorplan import _spawns
from duckhall.games.duckgeon.quest import Plan, Strength
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.view import Chamber, Odds, Snare, Unusable

LEGEND = {
    "m": "furry_ghost_mouse",
    "z": "very_dead_duckzie",
    "a": "bony_bowduck",
    "B": "crazy_raptor_boar",
    "t": "armored_snapping_turtle",
    "k": "knitting_spider",
    "w": "weasel_cultist",
    "M": "grumbly_tumbly_manticore",
    "D": "duckthulhu",
}
MOUSE, DUCKZIE, BOWDUCK, BOAR, TURTLE, SPIDER, WEASEL, MANTICORE, _ = (
    COMPENDIUM.beasties[breed].title for breed in LEGEND.values()
)
ME, FRIEND, THIRD = "duck:0", "duck:1", "duck:2"


class Loaded(Chance):
    """Each draw is the next of these faces: 1 is the first of any choice. Decks are left as they are."""

    def __init__(self, faces):
        self.faces = list(faces)

    def begin(self, prompt, seat=None):
        pass

    def below(self, limit):
        assert self.faces, "the rules drew more than the test expected"
        assert self.faces[0] <= limit
        return self.faces.pop(0) - 1

    def shuffled(self, items):
        return tuple(items)


class Position:
    """Seat 0's first turn. A Room with Duckthulhu is the last, and any other is followed by itself."""

    def __init__(self, drawing, classes="duckidin", snares=None, lives=1, **ducks_fields):
        lines = [line.split() for line in drawing.strip().splitlines()]
        marks = {(x, y): mark for y, line in enumerate(lines) for x, mark in enumerate(line)}
        starts = tuple(at for mark, at in sorted((mark, at) for at, mark in marks.items() if mark.isdigit()))
        spawns = tuple(_spawns({at: (mark, "") for at, mark in marks.items()}, LEGEND, COMPENDIUM.beasties))
        traps = {COMPENDIUM.snares[id]: rounds for id, rounds in (snares or {}).items()}
        rows = tuple(re.sub(r"\w", ".", "".join(line)) for line in lines)
        room = Chamber(1, "Here", rows, tuple(Snare(trap.title, "", when) for trap, when in traps.items()))
        plans = [Plan(replace(room, number=number), "", starts, spawns, tuple(traps)) for number in (1, 2, 3)]
        quest = replace(
            DUCKGEON.content(DUCKGEON.read_options()),
            plans=tuple(plans[:1] if "D" in drawing else plans),
            breeds=COMPENDIUM.beasties,
            duckthulhu=(Strength(quack=5, fatty=9, lives=lives),) * 6,
        )
        self.match = Match.new(DUCKGEON, len(starts), {}, "", quest)
        self.state = self.match.rules
        self.match.deal()
        for duck_class in (classes.split() * 6)[: len(starts)]:
            self.play(a.PickClass(duck_class))
        self.set(ME, **ducks_fields)

    def __getitem__(self, who):
        return self.state.figure(who)

    def set(self, who, **fields):
        self.state.change(who, **fields)
        self.state.listed = None
        self.match._actions = {}
        return self

    def down(self, who, turns=3):
        return self.set(who, fatty=0, down=turns)

    def play(self, action, *faces):
        """The events that follow, which must use up exactly these faces."""
        self.match._chance = loaded = Loaded(faces)
        self.match.play(self.match.seat, action)
        assert not loaded.faces, "the rules drew less than the test expected"
        return self.match.events()[1:]

    def fight(self, card, target, *faces):
        """The first attack that follows."""
        return only(e.Attack, self.play(a.Fight(card, target), *faces))[0]

    def end_round(self, *faces):
        """End every turn that is left in this round. The faces are for what follows the last."""
        while any(duck.standing for duck in list(self.state.ducks.values())[self.state.seat + 1 :]):
            self.play(a.EndTurn())
        return self.play(a.EndTurn(), *faces)

    def offers(self, kind):
        return only(kind, self.match.actions(self.match.seat))

    def targets(self, card):
        return [one.target for one in self.offers(a.Fight | a.Use) if one.card == card]

    def odds(self, card, target):
        number = self.match.actions(self.match.seat).index(a.Fight(card, target))
        return next(hint for hint in only(Odds, self.match.hints(self.match.seat)) if hint.action == number)

    def why_not(self, card):
        return next(
            hint.why for hint in only(Unusable, self.match.hints(self.match.seat)) if hint.card == card
        )

    def shade(self, spaces):
        """The position again, with `*` on each free one of these spaces."""
        rows = [list(row) for row in self.state.room.map]
        letters = {breed: mark for mark, breed in LEGEND.items()}
        marks = [(at, "*") for at in spaces]
        marks += [(duck.at, duck.id[-1]) for duck in self.state.ducks.values() if duck.at]
        marks += [(at, letters[one.breed]) for one in self.state.beasties.values() for at in one.spaces]
        for (x, y), mark in marks:
            rows[y][x] = mark
        return [" ".join(row) for row in rows]

    def looks_like(self, drawing, spaces=()):
        assert self.shade(spaces) == [line.strip() for line in drawing.strip().splitlines()]


def only(kind, items):
    return [item for item in items if isinstance(item, kind)]
