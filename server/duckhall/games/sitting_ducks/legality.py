"""Where each card may be played. One objection for each card both lists its plays and explains a refusal.

An objection is a template over the action's fields, filled in only if someone is told.
"""

from duckhall.protocol.sitting_ducks import actions as a

from .pond import Pond


def always(pond: Pond, action: a.QuickShot | a.LineForward | a.DisorderlyConduct | a.DuckShuffle) -> None:
    return None


def take_aim(pond: Pond, action: a.TakeAim) -> str | None:
    return "Space {space} already has a target." if action.space in pond.targets else None


def shoot(pond: Pond, action: a.Shoot) -> str | None:
    return None if action.space in pond.targets else "Space {space} has no target."


def _two_targets(pond: Pond, space: int) -> str | None:
    both = space in pond.targets and space + 1 in pond.targets
    return None if both else "Space {space} and the one behind it must both have targets."


def double_barrel(pond: Pond, action: a.DoubleBarrel) -> str | None:
    if not pond.rulebook:
        return _two_targets(pond, action.space)
    free = [space for space in range(a.SPACES) if space not in pond.targets]
    pairs = [space for space in free if space + 1 in free]
    if pairs:
        return None if action.space in pairs else "Space {space} and the one behind it must both be free."
    return None if action.space in free else "Space {space} already has a target."


def two_birds(pond: Pond, action: a.TwoBirds) -> str | None:
    if pond.line[action.space].duck is None or pond.line[action.space + 1].duck is None:
        return "Space {space} and the one behind it must both hold ducks."
    return _two_targets(pond, action.space)


def misfire(pond: Pond, action: a.Misfire) -> str | None:
    if action.target not in pond.targets:
        return "Space {target} has no target."
    if pond.line[action.target].duck is None and not pond.rulebook:
        return "Space {target} has no duck."
    return "Space {space} has no duck." if pond.line[action.space].duck is None else None


def bump(pond: Pond, action: a.BumpLeft | a.BumpRight) -> str | None:
    if action.space not in pond.targets:
        return "Space {space} has no target."
    to = action.space + (-1 if isinstance(action, a.BumpLeft) else 1)
    return "The target on space {space} would land on another." if to in pond.targets else None


def swim(pond: Pond, action: a.MoveAhead | a.HangingBack | a.FastForward) -> str | None:
    space = pond.line[action.space]
    return None if pond.seat in (space.duck, space.hidden) else "Space {space} has no duck of yours."


def duck_and_cover(pond: Pond, action: a.DuckAndCover) -> str | None:
    yours = pond.line[action.space]
    if yours.duck != pond.seat or yours.hidden is not None:
        return "Space {space} has no lone duck of yours."
    if yours.diving is not None:
        return "The duck on space {space} is diving."
    cover = pond.line[action.cover]
    if cover.duck is None or cover.hidden is not None:
        return "Space {cover} has no lone duck to hide behind."
    if pond.rulebook and cover.duck == pond.seat:
        return "By the rulebook, the cover must be another player's duck."
    return None


def bottoms_up(pond: Pond, action: a.BottomsUp) -> str | None:
    space = pond.line[action.space]
    if space.duck is None:
        return "Space {space} has no duck."
    return None if space.diving is None else "The duck on space {space} is already diving."


BY_TARGETS_ALONE = frozenset((always, take_aim, shoot, double_barrel, bump))
"""These do not read the line, so their answers are remembered."""
