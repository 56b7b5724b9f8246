import json

import pytest

from duckhall.lab.replay import load_log
from duckhall.server.transport.replay_worker import updates_of
from tests.logs.coverage import COMBAT, WANTED, shown
from tests.logs.edits import parsed
from tests.logs.golden import golden
from tests.protocol.validation import check
from tests.rigs.games import GAMES

each_log = pytest.mark.parametrize("path", golden(), ids=lambda path: path.stem)


@each_log
def test_it_replays_offline(duckhall_replay, path):
    """If a rule was changed on purpose, run `make golden`."""
    duckhall_replay(path)


@each_log
def test_it_replays_live(duckhall_server, duckhall_replay, path):
    duckhall_replay(path, duckhall_server.url)


@pytest.mark.parametrize("game", GAMES)
def test_between_them_they_show_every_card_event_and_combat_rule(game):
    assert {rule.split()[0] for rule in COMBAT} == {f"C{number}" for number in range(1, 15)}
    assert WANTED[game].difference(*(shown(load_log(path)) for path in golden(game))) == set()


async def played_on_bare_sockets(wires, server, log):
    """Each seat's wire and then a spectator's, after a whole game with chat and a refusal on the way."""
    header, _, *moves = parsed(log)
    host, *guests, watcher = everyone = [
        await wires(server, name=name, words=True) for name in (*header["names"], "Spectator")
    ]
    room = await host.create(**{key: header[key] for key in ("game", "seats", "options", "seed")})
    for guest in guests:
        await guest.ask("join", room=room)
    await watcher.ask("watch", room=room)
    await host.ask("chat", room=room, text="Quack")
    await host.ask("list_rooms")
    await watcher.ask("act", room=room, prompt=1, action=moves[0]["action"])
    for move in moves:
        await everyone[move["seat"]].ask("act", room=room, prompt=move["step"], action=move["action"])
    for wire in everyone:
        await wire.expect("update", lambda update: "outcome" in update)
    return everyone


@each_log
async def test_every_live_frame_fits_the_schema_and_a_retelling_is_what_was_sent(
    duckhall_server, wires, path
):
    log = load_log(path)
    everyone = await played_on_bare_sockets(wires, duckhall_server, path.read_bytes())
    for seat, wire in zip((*range(log.seats), None), everyone, strict=True):
        check("Request", wire.sent)
        check("Message", wire.heard)
        retold = [json.loads(update) for update in updates_of(log, seat)]
        assert retold[0].pop("check") == {"result": "passed"}
        assert list(map(in_any_room, retold)) == [in_any_room(one) for one in wire.updates if "view" in one]
    kinds = {message["type"] for wire in everyone for message in wire.heard}
    assert kinds == {"welcome", "ok", "error", "update", "said", "presence"}


def in_any_room(update):
    same = {key: value for key, value in update.items() if key not in ("room", "seq", "mark", "ack")}
    if table := update.get("table"):
        names = [seat["name"] for seat in table["seats"]]
        same["table"] = table["game"], table["options"], table["seed_hash"], names
    return same
