"""The wire types of Sitting Ducks, gathered for a client."""

from ..types import GameTypes
from . import actions, events, story, view

TYPES = GameTypes(
    actions=actions.Action,
    events=events.Event,
    view=view.SittingDucksView,
    you=view.SittingDucksYou,
    options=view.SittingDucksOptions,
    hints=view.Unplayable,
    event_words=story.tell,
    action_words=story.label,
)
