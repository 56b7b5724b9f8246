"""What each event of a step changed in the view, so that a board can act it out without knowing a rule."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple

from duckhall.protocol import Event

from .facts import Fact
from .rules import Rules


class Changes(NamedTuple):
    """The changes of a match's latest step, and the state from which those of later steps are worked out."""

    steps: int
    """How many steps `rules` has folded."""
    rules: Rules
    by_event: tuple[dict[str, Any], ...] = ()
    """For each event, the new value of each field of the view that it changed."""

    def after(self, steps: Sequence[Sequence[Fact]]) -> Changes:
        """The changes of the last of these steps, which go on from those already folded."""
        rules, by_event = self.rules.copy(), []
        for step in steps[self.steps : -1]:
            for fact in step:
                rules.apply(fact)
        before = rules.view()
        for fact in steps[-1]:
            rules.apply(fact)
            if isinstance(fact, Event):
                view = rules.view()
                fields = zip(view.__struct_encode_fields__, astuple(before), astuple(view), strict=True)
                by_event.append({name: new for name, old, new in fields if new is not old and new != old})
                before = view
        return Changes(len(steps), rules, tuple(by_event))
