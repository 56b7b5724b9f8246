"""The wire types of Duckgeon, gathered for a client."""

from ..types import GameTypes
from . import actions, events, story, view
from .texts import DuckgeonGuide

TYPES = GameTypes(
    actions=actions.Action,
    events=events.Event,
    view=view.DuckgeonView,
    you=view.DuckgeonYou,
    options=view.DuckgeonOptions,
    hints=view.Hint,
    guide=DuckgeonGuide,
    event_words=story.tell,
    action_words=story.label,
)
