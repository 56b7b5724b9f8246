"""The true state of a game, and how each fact changes it."""

from collections.abc import Callable
from typing import Any, Self

from msgspec.structs import replace

from duckhall.engine import Ended, Fact, Played, Rules, Secret, TurnBegan
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.content import Breed, Trap
from duckhall.protocol.duckgeon.view import (
    DICE,
    DUCK_IDS,
    DUCKTHULHU,
    MAX_PICKS_EACH,
    Chamber,
    Duck,
    DuckgeonView,
    DuckgeonYou,
    Phase,
)

from .grid import grid_of
from .position import Position
from .quest import Quest


class FunkardDeck(Secret, frozen=True):
    """The order of the Funkard deck, from the top. Used-up and unpicked cards go back into it."""

    cards: tuple[str, ...]


class Dungeon(Position, Rules):
    """The whole state: the position, the course of the quest, and the secret deck."""

    __slots__ = ("listed",)

    listed: tuple[a.Action, ...] | None
    """The legal actions, once they have been asked for in this state."""

    def setup(self) -> None:
        self.quest: Quest = self.content
        self.seat = 0
        self.phase: Phase = "class"
        self.ducks = {id: Duck(id) for id in DUCK_IDS[: self.seats]}
        self.beasties = {}
        self.breeds: dict[str, Breed] = {}
        """By the id of each Beastie that the Room began with."""
        self.traps: tuple[Trap, ...] = ()
        self.room: Chamber | None = None
        self.booster = self.quest.booster
        self.round = self.dice = self.steps = self.kills = self.loot = self.picks = 0
        self.offer: tuple[str, ...] = ()
        self.deck: tuple[str, ...] = ()
        self.funkards, self.in_lair = self.quest.funkards, False
        self.grid, self._kits, self.listed = grid_of(()), {}, None
        self.place_all()

    @property
    def rooms_entered(self) -> int:
        return self.room.number if self.room else 0

    @property
    def loot_cap(self) -> int:
        """The most Funkards that this Room's loot can buy."""
        return 0 if self.in_lair else MAX_PICKS_EACH * self.duck_spaces.bit_count()  # the dead cover none

    def apply(self, fact: Fact) -> None:
        self.listed = None
        if change := _FOLDS.get(type(fact)):
            change(self, fact)

    def deciding(self) -> tuple[int]:
        return (self.seat,)

    def view(self) -> DuckgeonView:
        return DuckgeonView(
            self.quest.title,
            len(self.quest.plans),
            self.phase,
            self.seat,
            tuple(self.ducks.values()),
            self.booster,
            self.quest.price,
            self.room,
            tuple(self.beasties.values()),
            self.round,
            self.dice,
            self.steps,
            self.kills,
            self.loot,
            self.offer,
            self.picks,
            self.loot_cap,
        )

    def you(self, seat: int) -> DuckgeonYou:
        return DuckgeonYou(seat)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._kits, twin.grid, twin.listed = self._kits, self.grid, self.listed
        twin.ducks, twin.beasties, twin.bodies = self.ducks.copy(), self.beasties.copy(), self.bodies.copy()
        return twin


def _without(cards: tuple[str, ...], card: str) -> tuple[str, ...]:
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]


def _shuffled(dungeon: Dungeon, deck: FunkardDeck) -> None:
    dungeon.deck = deck.cards


def _played(dungeon: Dungeon, played: Played) -> None:
    action, duck = played.action, dungeon.duck
    if type(action) is a.Move:
        dungeon.phase, dungeon.steps = "fight", 0
    elif type(action) is a.EndTurn:
        dungeon.dice = 0
    elif dungeon.phase == "fight":
        dungeon.dice -= 1
    if isinstance(action, (a.Fight, a.Use)):
        uses = dungeon.quest.funkards[action.card].uses
        if uses == "once":
            dungeon.change(duck.id, cards=_without(duck.cards, action.card))
            dungeon.deck += (action.card,)
        elif uses != "always":
            dungeon.change(duck.id, spent=(*duck.spent, action.card))


def _turn_began(dungeon: Dungeon, began: TurnBegan) -> None:
    dungeon.seat, dungeon.kills = began.seat, 0
    if dungeon.phase == "fight":
        dungeon.dice = DICE
        if spent := dungeon.duck.spent:
            cards = dungeon.quest.funkards
            dungeon.change(dungeon.duck.id, spent=tuple(card for card in spent if cards[card].uses != "turn"))


def _ended(dungeon: Dungeon, ended: Ended) -> None:
    dungeon.phase = "won" if ended.winners else "lost"
    dungeon.dice = dungeon.kills = 0


def _enlisted(dungeon: Dungeon, enlisted: e.Enlisted) -> None:
    dungeon.ducks[enlisted.duck.id] = enlisted.duck


def _entered(dungeon: Dungeon, entered: e.Entered) -> None:
    dungeon.room, dungeon.traps = entered.room, entered.traps
    dungeon.grid, dungeon.in_lair = grid_of(entered.room.map), entered.room.number == len(dungeon.quest.plans)
    dungeon.beasties = {beastie.id: beastie for beastie in entered.beasties}
    dungeon.breeds = dict(zip(dungeon.beasties, entered.breeds, strict=True))
    dungeon.deck += dungeon.offer
    dungeon.phase, dungeon.offer = "fight", ()
    dungeon.round = dungeon.loot = dungeon.picks = 0
    for duck, at in zip(list(dungeon.ducks.values()), entered.ducks, strict=True):
        dungeon.ducks[duck.id] = replace(duck, at=at, spent=(), geese=0, asleep=False)
    dungeon.place_all()


def _round_began(dungeon: Dungeon, began: e.RoundBegan) -> None:
    dungeon.round = began.round


def _boosted(dungeon: Dungeon, boosted: e.Boosted) -> None:
    dungeon.booster = replace(dungeon.booster, at=boosted.at)
    if boss := dungeon.beasties.get(DUCKTHULHU):
        dungeon.change(boss.id, quack=boss.quack + boosted.quack)


def _move_rolled(dungeon: Dungeon, rolled: e.MoveRolled) -> None:
    dungeon.phase, dungeon.steps = "move", rolled.steps


def _moved(dungeon: Dungeon, moved: e.Moved) -> None:
    dungeon.change(moved.who, at=moved.path[-1])


def _attacked(dungeon: Dungeon, attack: e.Attack) -> None:
    if len(attack.dice) > 1:
        dungeon.change(attack.attacker, geese=0)
    if attack.damage:
        dungeon.change(attack.hit, fatty=max(0, dungeon.figure(attack.hit).fatty - attack.damage))


def _goosed(dungeon: Dungeon, goosed: e.Goosed) -> None:
    dungeon.change(goosed.who, geese=goosed.geese)


def _healed(dungeon: Dungeon, healed: e.Healed) -> None:
    dungeon.change(healed.who, fatty=dungeon.ducks[healed.who].fatty + healed.amount, down=0)


def _rallied(dungeon: Dungeon, rallied: e.Rallied) -> None:
    dungeon.dice += rallied.dice


def _slept_or_woke(dungeon: Dungeon, event: e.Slept | e.Woke) -> None:
    dungeon.change(event.who, asleep=isinstance(event, e.Slept))


def _downed(dungeon: Dungeon, event: e.Downed | e.Bled) -> None:
    dungeon.change(event.who, down=event.turns, geese=0, asleep=False)


def _died(dungeon: Dungeon, died: e.Died) -> None:
    dungeon.change(died.who, down=0, dead=True, at=None)


def _slain(dungeon: Dungeon, slain: e.Slain) -> None:
    dungeon.kills += slain.by in dungeon.ducks and not dungeon.in_lair
    if slain.lingers:
        dungeon.change(slain.who, asleep=False)
    else:
        dungeon.remove(slain.who)


def _rose(dungeon: Dungeon, rose: e.Rose) -> None:
    dungeon.change(rose.who, fatty=rose.fatty, lives=rose.lives)


def _crumbled(dungeon: Dungeon, crumbled: e.Crumbled) -> None:
    dungeon.remove(crumbled.who)


def _looted(dungeon: Dungeon, looted: e.Looted) -> None:
    dungeon.loot = looted.pool
    dungeon.kills -= 1


def _cleared(dungeon: Dungeon, cleared: e.Cleared) -> None:
    dungeon.phase, dungeon.dice, dungeon.kills = "loot", 0, 0


def _loot_rolled(dungeon: Dungeon, rolled: e.LootRolled) -> None:
    dungeon.offer, dungeon.picks, dungeon.loot = rolled.offer, rolled.picks, 0
    dungeon.deck = dungeon.deck[len(rolled.offer) :]


def _gained(dungeon: Dungeon, gained: e.Gained) -> None:
    duck = dungeon.ducks[gained.who]
    armour = duck.armour + dungeon.quest.funkards[gained.card].armour
    dungeon.change(duck.id, cards=(*duck.cards, gained.card), armour=armour)
    dungeon.offer = _without(dungeon.offer, gained.card)
    dungeon.picks -= 1


_FOLDS: dict[type, Callable[[Dungeon, Any], None]] = {
    FunkardDeck: _shuffled,
    Played: _played,
    TurnBegan: _turn_began,
    Ended: _ended,
    e.Enlisted: _enlisted,
    e.Entered: _entered,
    e.RoundBegan: _round_began,
    e.Boosted: _boosted,
    e.MoveRolled: _move_rolled,
    e.Moved: _moved,
    e.Attack: _attacked,
    e.Goosed: _goosed,
    e.Healed: _healed,
    e.Rallied: _rallied,
    e.Slept: _slept_or_woke,
    e.Woke: _slept_or_woke,
    e.Downed: _downed,
    e.Bled: _downed,
    e.Died: _died,
    e.Slain: _slain,
    e.Rose: _rose,
    e.Crumbled: _crumbled,
    e.Looted: _looted,
    e.Cleared: _cleared,
    e.LootRolled: _loot_rolled,
    e.Gained: _gained,
}
