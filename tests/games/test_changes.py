import json

import pytest

from duckhall.lab.replay import load_log
from duckhall.protocol.codec import encode
from tests.logs.golden import golden


@pytest.mark.parametrize("path", golden(), ids=lambda path: path.stem)
def test_laying_each_events_changes_over_a_view_gives_the_next_view(path):
    log = load_log(path)
    match, view = log.match(), None
    for _, facts in log.facts():
        match.fold(facts)
        if view and match.step % 7:  # a step that no one asked about must not upset the next
            changes = json.loads(encode(match.changes()))
            assert len(changes) == len(match.events())
            for change in changes:
                view = log.game.types.changed(view, change)
            assert view == match.rules.view()
        view = match.rules.view()
