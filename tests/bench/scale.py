"""Whether costs stay level as sockets, games and abuse pile up. Each measure yields rows, as in `wide`."""

from contextlib import ExitStack
from itertools import cycle
from statistics import mean
from subprocess import PIPE

from websockets.sync.client import connect

from duckhall.protocol.requests import PROTOCOL
from duckhall.server.lobby.history import PAGE
from duckhall.server.lobby.identity import code_from
from duckhall.server.storage.history import HISTORY, Entry, key_of
from duckhall.server.storage.steps import decode_step, unseal
from duckhall.server.storage.store import ROOM

from .installed import node
from .load import loaded
from .processes import Failed, running
from .race import ROOMS, SEATS
from .report import figure
from .servers import OURS, duckhall, redis
from .stopwatch import ask, greeted, ms, start_up, typical
from .wide import cost

OPEN_ROOMS = 20


def mib(size):
    return f"{figure(size / 2**20)} MiB"


def sockets(settings):
    rooms = settings.count(2500)
    with loaded() as load:
        load.open(rooms)
        sample = load.run(1000, settings.seconds, settings.attach)
        name = f"{rooms * SEATS:,} sockets in {rooms:,} rooms, in one process"
        yield name, f"{mib(load.resident_bytes())}; {cost(sample)}"


def many_games(settings):
    """Each game has one player and one bot, which makes it short."""
    step, played, readings = settings.count(20_000) // 4, 0, {}
    with loaded() as load:
        load.open(ROOMS, players=1, bots=["random"])
        for quarter in range(1, 5):
            played += len(load.tell("run", games=quarter * step - played)["finished"])
            readings[played] = load.resident_bytes()
    yield (
        "Memory as two-seat games finish",
        "; ".join(f"{mib(size)} at {n:,}" for n, size in readings.items()),
    )


def finished_games(count):
    """The stored form of four-seat games that people played to the end: each one's dump and size."""
    with loaded() as load:
        load.open(max(count // 5, 1))
        codes = load.tell("run", games=count)["finished"]
        client = load.store.client
        keys = [ROOM + code.encode() for code in codes]
        return [(client.dump(key), client.memory_usage(key, samples=0)) for key in keys]


def stored_games(settings):
    dumps, sizes = zip(*finished_games(settings.count(500)), strict=True)
    result = f"mean {figure(mean(sizes) / 1000)} KB, worst {figure(max(sizes) / 1000)} KB"
    yield f"A finished four-seat game in Redis, over {len(sizes)} games", result

    with redis() as store:
        store.client.config_set("appendonly", "no")  # or the disk would be busy with the filling
        stored = 0
        for total in (100, settings.count(100_000)):
            fill(store.client, dumps, range(stored, total))
            stored = total
            listing, starting = ms(list_lobby(store)), ms(start_up(OURS, store, settings.repeats))
            history = ms(list_history(store, dumps, total))
            yield (
                f"With {total:,} stored games",
                f"{listing} to list {OPEN_ROOMS} open rooms; {history} for history; {starting} to start",
            )


def fill(client, dumps, numbers):
    """A finished game is one key, so a copy under a new code is a whole game, in no one's history."""
    pipeline = client.pipeline(transaction=False)
    for number, dump in zip(numbers, cycle(dumps)):
        pipeline.restore(ROOM + code_from(str(number)).encode(), 0, dump, replace=True)
        if number % 1000 == 0:
            pipeline.execute()
    pipeline.execute()


def list_lobby(store):
    with OURS.serve(store) as instance, greeted(instance) as guest, ExitStack() as stack:
        hosts = [stack.enter_context(greeted(instance)) for _ in range(OPEN_ROOMS)]
        create = {"type": "create", "id": "new", "game": "sitting-ducks", "public": True}
        codes = [ask(host, '"id":"new"', **create)["room"] for host in hosts]

        def listing():
            if len(ask(guest, '"ok"', type="list_rooms", id="1").get("open", ())) != OPEN_ROOMS:
                raise Failed("the lobby did not list the open rooms")

        seconds = typical(100, listing)
        for host, code in zip(hosts, codes, strict=True):
            ask(host, '"id":"gone"', type="leave", id="gone", room=code)
        return seconds


def list_history(store, dumps, total):
    """One player has every stored game in their history."""
    codes = [code_from(str(number)) for number in range(total)]
    originals = (store.client.lrange(ROOM + code.encode(), 0, -1) for code in codes[: len(dumps)])
    ends = [decode_step(unseal(stored)[-1]).at for stored in originals]
    entries = {str(Entry(ended, code)): 0 for code, ended in zip(codes, cycle(ends))}
    with OURS.serve(store) as instance, connect(f"ws://{instance.host}/ws", proxy=None) as socket:
        player = ask(socket, '"welcome"', type="hello", protocol=PROTOCOL)["player"]
        store.client.zadd(key_of(HISTORY, player), entries)

        def listing():
            if len(ask(socket, '"ok"', type="history", id="1").get("games", ())) != min(PAGE, total):
                raise Failed("the history did not list a page of games")

        return typical(100, listing)


def flood(settings):
    """The others are 50 rooms, within the default limits for one address, which the flooder shares."""
    with loaded(duckhall()) as load:
        load.open(50)
        yield "Default limits, 50 rooms", cost(load.run(200, settings.seconds))
        flooder = node("generator/flood.js", load.instances[0].host, settings.seconds + 1)
        # It yields its core to the generator, so that only the server's delay is measured.
        with running(["nice", "-n", 19, *flooder], stdout=PIPE) as process:
            process.stdout.readline()
            sample = load.run(200, settings.seconds, settings.attach)
            answers = int(process.stdout.readline()) // (settings.seconds + 1)
        yield f"The same, while one client floods and gets {answers:,} answers/s", cost(sample)


MEASURES = [sockets, many_games, stored_games, flood]
