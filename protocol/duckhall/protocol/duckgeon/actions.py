"""What a duck may decide. A `target` is the `id` of a duck or a Beastie in the view."""

from .. import wire
from .view import At


class PickClass(wire.Action, frozen=True):
    """Before the first Room: choose your Class. Two ducks may choose the same."""

    duck_class: str


class Fight(wire.Action, frozen=True):
    """Spend a die, as a DuckFighter, to attack a Beastie with a Funkard. Your goose dice join the roll.

    A Funkard that hits every Beastie in reach is listed once, with the first of them as its target.
    """

    card: str
    target: str


class Use(wire.Action, frozen=True):
    """Spend a die, as a DuckFighter, on a Funkard that helps a duck, who may be you."""

    card: str
    target: str


class FirstAid(wire.Action, frozen=True):
    """Spend a die to bring a Down Duck in base contact back to 1 Fatty."""

    target: str


class Loot(wire.Action, frozen=True):
    """Put a die, as a LootCounter, in the Room's loot pool: one for each kill that you made this turn."""


class RollMove(wire.Action, frozen=True):
    """Spend a die as a DuckMover. Your next prompt lists the spaces that the roll can reach."""


class Move(wire.Action, frozen=True):
    """After `roll_move`: go to a space. Your own space is listed too, for staying put."""

    to: At


class Goose(wire.Action, frozen=True):
    """Put a die, as a DuckDuckGoose, on a conscious duck, who may be you. Its next attack adds that die."""

    target: str


class EndTurn(wire.Action, frozen=True):
    """Give up the dice that you have left. A turn ends by itself when there is nothing else to do."""


class PickLoot(wire.Action, frozen=True):
    """After a Room is clear: take one of the Funkards on offer."""

    card: str


Action = PickClass | Fight | Use | FirstAid | Loot | RollMove | Move | Goose | EndTurn | PickLoot
