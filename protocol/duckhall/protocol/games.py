"""The registry of wire types: each game adds itself to these unions, to `GUIDES` and to `story.TELLERS`."""

from .duckgeon import actions as duckgeon_actions
from .duckgeon import events as duckgeon_events
from .duckgeon import texts as duckgeon_texts
from .duckgeon import view as duckgeon_view
from .sitting_ducks import actions as sitting_ducks_actions
from .sitting_ducks import events as sitting_ducks_events
from .sitting_ducks import texts as sitting_ducks_texts
from .sitting_ducks.view import SittingDucksView, Unplayable
from .wire import Ended, Happening, TurnBegan

Action = sitting_ducks_actions.Action | duckgeon_actions.Action


class Played(Happening, frozen=True):
    """A seat made a decision. It is the first event of every move."""

    seat: int
    action: Action


Event = Played | TurnBegan | Ended | sitting_ducks_events.Event | duckgeon_events.Event
View = SittingDucksView | duckgeon_view.DuckgeonView
Hint = Unplayable | duckgeon_view.Hint

GUIDES = {guide.id: guide for guide in (sitting_ducks_texts.GUIDE, duckgeon_texts.GUIDE)}
