"""The course of a game: Classes, then Room after Room of rounds and loot, and the end."""

from collections.abc import Sequence

from duckhall.engine import Chance, Facts
from duckhall.engine.lazy import Lazy
from duckhall.protocol import Ended, TurnBegan
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.view import Hint

from .beasties import beasties_act, decided, spawn_beasties, spring_snares, won
from .combat import bleed, explode
from .dungeon import Dungeon, FunkardDeck
from .effects import EFFECTS, heal
from .hints import fight_hints, move_hints
from .legality import explain, legal_actions


class Duckgeon(Dungeon):
    """The rules of Duckgeon, on the state in `Dungeon`."""

    def deal(self, chance: Chance) -> Facts:
        cards = [id for id, card in sorted(self.quest.funkards.items()) for _ in range(card.copies)]
        yield FunkardDeck(chance.shuffled(cards))
        yield TurnBegan(0)

    def resolve(self, seat: int, action: a.Action, chance: Chance) -> Facts:
        yield from EFFECTS[type(action)](self, action, chance)
        if self.phase == "class":
            if self.seat + 1 < len(self.ducks):
                yield TurnBegan(self.seat + 1)
            else:
                yield from self._next_room(chance)
        elif self.phase == "loot":
            yield from self._share_loot(self.seat + 1, chance)
        elif self.phase == "fight" and not self._turn_goes_on():
            yield from self._play_on(self.seat + 1, chance)

    def actions(self, seat: int) -> tuple[a.Action, ...]:
        return legal_actions(self)

    def objection(self, seat: int, action: a.Action) -> str:
        return explain(self, action)

    def hints(self, seat: int) -> Sequence[Hint]:
        if self.phase not in ("fight", "move"):
            return ()
        return Lazy(
            fight_hints if self.phase == "fight" else move_hints, self.snapshot(), legal_actions(self)
        )

    def _turn_goes_on(self) -> bool:
        if not self.dice or decided(self):
            return False
        if self.beasties:
            return len(legal_actions(self)) > 1  # more than ending it
        return any(isinstance(action, a.Loot | a.Use) for action in legal_actions(self))

    def _play_on(self, first: int, chance: Chance) -> Facts:
        """From one seat's place in the round, as far as the next decision or the end."""
        while self.beasties and not decided(self):
            # With only fallen Undead left, the ducks have nothing to wait for but their rolls.
            if any(beastie.fatty for beastie in self.beasties.values()):
                for seat, duck in list(enumerate(self.ducks.values()))[first:]:
                    if duck.standing:
                        yield TurnBegan(seat)
                        return
                    if duck.asleep:
                        yield e.Woke(duck.id)
                    elif duck.down:
                        yield from bleed(duck)
            yield from beasties_act(self, chance)
            if self.beasties and not decided(self):
                yield self._boost()
                yield from self._next_round(chance)
            first = 0
        if decided(self):
            yield Ended(tuple(range(len(self.ducks))) if won(self) else ())
        else:
            yield from self._clear_room(chance)

    def _boost(self) -> e.Boosted:
        at = self.booster.at + 1
        return e.Boosted(at, quack=int(at % self.booster.every == 0))

    def _next_round(self, chance: Chance) -> Facts:
        if not decided(self):
            yield e.RoundBegan(self.round + 1)
            yield from spring_snares(self, chance)

    def _next_room(self, chance: Chance) -> Facts:
        if self.room:
            yield self._boost()
        if not decided(self):
            plan = self.quest.plans[self.rooms_entered]
            ducks = tuple(
                None if duck.dead else at for duck, at in zip(self.ducks.values(), plan.starts, strict=False)
            )
            beasties = tuple(spawn_beasties(self, plan))
            breeds = tuple(self.quest.breeds[beastie.breed] for beastie in beasties)
            yield e.Entered(plan.room, ducks, beasties, breeds, plan.traps, plan.text)
            yield from self._next_round(chance)
        yield from self._play_on(0, chance)

    def _clear_room(self, chance: Chance) -> Facts:
        yield e.Cleared()
        yield from [heal(duck, 1) for duck in self.ducks.values() if duck.down]
        if self.loot:
            dice = tuple(explode(chance) for _ in range(self.loot))
            total = sum(map(sum, dice))
            picks = min(total // self.quest.price, self.loot_cap, len(self.deck))
            yield FunkardDeck(chance.shuffled(self.deck))
            yield e.LootRolled(dice, total, picks, self.deck[: picks + 1] if picks else ())
        # Late seats get the fewest turns in a fight, so the first pick goes round from the last seat.
        yield from self._share_loot(-self.rooms_entered, chance)

    def _share_loot(self, first: int, chance: Chance) -> Facts:
        if self.picks:
            ducks = list(self.ducks.values())
            seats = [seat % len(ducks) for seat in range(first, first + len(ducks))]
            yield TurnBegan(next(seat for seat in seats if not ducks[seat].dead))
        else:
            yield from self._next_room(chance)
