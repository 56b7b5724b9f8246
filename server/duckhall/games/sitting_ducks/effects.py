"""What each card does."""

from duckhall.engine import Chance, Facts
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks import events as e
from duckhall.protocol.sitting_ducks.actions import SPACES
from duckhall.protocol.sitting_ducks.view import Space

from .pond import DuckDeck, Pond


def deal_line(pond: Pond, chance: Chance) -> Facts:
    yield DuckDeck(chance.shuffled(pond.cards_in_line() + pond.deck))
    yield e.LineDealt(tuple(map(Space, pond.deck[:SPACES])))


def end_dive(pond: Pond, space: int) -> Facts:
    held = pond.line[space]
    if held.duck is not None and held.diving is not None:
        yield e.Surfaced(space, held.duck)


def _shot(pond: Pond, space: int, target: int | None) -> e.Shot:
    held = pond.line[space]
    if held.duck is None:
        return e.Shot(space, "water", None, target)
    if held.diving is None:
        return e.Shot(space, "duck" if held.hidden is None else "cover", held.duck, target)
    if held.hidden is None:
        return e.Shot(space, "diver", held.duck, target)
    return e.Shot(space, "hidden", held.hidden, target)


def take_aim(pond: Pond, action: a.TakeAim, chance: Chance) -> Facts:
    yield e.Aimed(action.space)


def shoot(pond: Pond, action: a.Shoot | a.QuickShot, chance: Chance) -> Facts:
    yield _shot(pond, action.space, action.space if action.space in pond.targets else None)


def two_shots(pond: Pond, action: a.TwoBirds | a.DoubleBarrel, chance: Chance) -> Facts:
    front, rear = action.space, action.space + 1
    if pond.rulebook and isinstance(action, a.DoubleBarrel):
        yield from (e.Aimed(space) for space in (front, rear) if space < SPACES and space not in pond.targets)
    else:
        # The rear goes first, so that closing up cannot move a duck into or out of the other shot.
        yield _shot(pond, rear, rear)
        yield _shot(pond, front, front)


def misfire(pond: Pond, action: a.Misfire, chance: Chance) -> Facts:
    yield _shot(pond, action.space, action.target)


def bump(pond: Pond, action: a.BumpLeft | a.BumpRight, chance: Chance) -> Facts:
    yield e.Bumped(action.space, action.space + (-1 if isinstance(action, a.BumpLeft) else 1))


def line_forward(pond: Pond, action: a.LineForward, chance: Chance) -> Facts:
    yield from end_dive(pond, 0)
    yield e.SwamOff(pond.line[0].duck, pond.line[0].hidden)


def swap(pond: Pond, action: a.MoveAhead | a.HangingBack, chance: Chance) -> Facts:
    yield e.Swam(action.space, action.space + (-1 if isinstance(action, a.MoveAhead) else 1))


def fast_forward(pond: Pond, action: a.FastForward, chance: Chance) -> Facts:
    yield e.Swam(action.space, 0)


def disorderly_conduct(pond: Pond, action: a.DisorderlyConduct, chance: Chance) -> Facts:
    yield e.Rearranged(action.order)


def duck_shuffle(pond: Pond, action: a.DuckShuffle, chance: Chance) -> Facts:
    for space in range(SPACES):
        yield from end_dive(pond, space)
    yield from deal_line(pond, chance)


def duck_and_cover(pond: Pond, action: a.DuckAndCover, chance: Chance) -> Facts:
    yield e.Hid(action.space, action.cover, pond.seat)


def bottoms_up(pond: Pond, action: a.BottomsUp, chance: Chance) -> Facts:
    duck = pond.line[action.space].duck
    assert duck is not None
    yield e.Dived(action.space, duck, pond.seat)
