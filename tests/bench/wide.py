"""Everything else that users wait for. Each measure yields rows of a name and a result."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from duckhall.client import connect
from duckhall.lab.replay import load_log, replay
from duckhall.lab.rl import env
from tests.rigs.games import GAMES, GOOFSPIEL, TIC_TAC_TOE
from tests.rigs.wire import fetch

from .load import loaded
from .processes import DUCKHALL, output
from .race import ROOMS, SEATS
from .report import figure
from .servers import OURS, duckhall, redis
from .stopwatch import ask, greeted, ms, start_up, timed, typical

SHOTS = {"shoot", "double_barrel", "two_birds", "quick_shot", "misfire"}


def cost(sample):
    latency = f"p50 {figure(sample.p50_ms)} ms, p99 {figure(sample.p99_ms)} ms"
    return f"{figure(sample.server_us)} µs of server CPU a move at {figure(sample.rate)} moves/s; {latency}"


def duckgeon_moves(settings):
    with loaded() as load:
        load.open(settings.count(ROOMS), game="duckgeon")
        load.warm_up()
        yield "Duckgeon, rooms of four", cost(load.run(1000, settings.seconds, settings.attach))


def two_servers(settings):
    with loaded(copies=2) as load:
        load.open(settings.count(ROOMS))
        load.warm_up()
        yield "Every room spread over two servers", cost(load.run(1000, settings.seconds, settings.attach))


def private_redis(settings):
    """The default set-up, which syncs every commit to disk."""
    with TemporaryDirectory(prefix="duckhall-bench-") as data:
        server = replace(
            OURS,
            command=lambda port, _: [*DUCKHALL, "serve", "--port", port, "--data", data, "--no-rate-limits"],
        )
        with loaded(server) as load:
            load.open(settings.count(ROOMS))
            load.warm_up()
            yield "With the private Redis, whose CPU is included", cost(load.run(1000, settings.seconds))


def plugged_in(settings):
    with loaded(duckhall("--no-rate-limits", "--game", TIC_TAC_TOE)) as load:
        load.open(settings.count(ROOMS), game="tic-tac-toe", players=2)
        load.warm_up()
        yield "Tic-tac-toe, where a game ends every 8 moves", cost(load.run(1000, settings.seconds))


def requests(settings):
    with redis() as store, OURS.serve(store) as instance, greeted(instance) as socket:
        for name, kind in (("Ask for a link code", "link"), ("List rooms", "list_rooms")):
            yield name, ms(typical(9, lambda kind=kind: ask(socket, '"id":"1"', type=kind, id="1")))
        ladder = f"http://{instance.host}/ladder/sitting-ducks"
        yield "Read a ladder", ms(typical(9, fetch, ladder))


def commands(settings):
    for title, words in {
        "`duckhall check`, Goofspiel": ("check", GOOFSPIEL),
        "`duckhall check`, Duckgeon": ("check", "duckgeon"),
        "`duckhall tournament`, 4 bots, 1,000 games": (
            "tournament",
            "sitting-ducks",
            *["greedy", "random"] * 2,
            "--games",
            1000,
        ),
    }.items():
        yield title, ms(timed(output, *DUCKHALL, *words))


def spectators(settings):
    count = settings.count(1000)
    with loaded() as load:
        yield f"{count:,} spectators enter one room", ms(timed(lambda: load.open(1, spectators=count)))
        yield f"A move before {count:,} spectators", cost(load.run(20, settings.seconds, settings.attach))


def reconnect(settings):
    rooms = settings.count(1250)
    with loaded() as load:
        load.open(rooms)
        load.tell("stagger", least=1, most=20)
        load.tell("drop")
        (old,) = load.instances
        old.process.kill()
        old.process.wait()
        with OURS.serve(load.store, old.port) as new, greeted(new):
            seconds = timed(load.tell, "reconnect")
            load.tell("stagger", least=1, most=1)  # every room must be able to go on
    yield f"{rooms * SEATS:,} clients resume at once on a restarted server", ms(seconds)


def python_client(settings):
    async def play(host, games):
        updates = 0
        async with connect(host, name="Bench") as client:
            began = process_time()
            for _ in range(games):
                room = await client.create("sitting-ducks", bots=["random"] * 3, seats=SEATS)
                async for update in room:
                    updates += 1
                    if update.prompt:
                        await room.act(update.prompt.actions[0])
            return (process_time() - began) / updates

    with redis() as store, OURS.serve(store) as instance:
        seconds = asyncio.run(play(instance.host, games=10))
    yield "Python client, acting on one update in four", f"{figure(seconds * 1e6)} µs of its CPU an update"


async def peaceful_game(host, seats=6):
    """The code of a finished game that was long, because its players shot at water when they could."""
    chance = Random(0)

    def peaceful(turn):
        def harm(action):
            if action.type in SHOTS:
                return -1 if turn.view.line[action.space].duck is None else 2
            return action.type == "take_aim"

        return min(turn.actions, key=lambda action: harm(action) + chance.random())

    async with AsyncExitStack() as stack:
        first, *others = [await stack.enter_async_context(connect(host, name="Bench")) for _ in range(seats)]
        rooms = [await first.create("sitting-ducks", seats=seats, seed="bench")]
        rooms += [await client.join(rooms[0].code) for client in others]
        await asyncio.gather(*(room.play(peaceful) for room in rooms))
        return rooms[0].code


def long_game(settings):
    with redis() as store:
        with OURS.serve(store) as instance:
            code = asyncio.run(peaceful_game(instance.host))
        with OURS.serve(store) as instance, greeted(instance) as socket:

            def enter(**since):
                return ask(socket, '"outcome":', type="watch", id="1", room=code, **since)

            cold = timed(enter)
            name = f"a game of {enter()['seq']:,} updates"
            yield f"Enter {name} on a server that has just started", ms(cold)
            yield f"Catch up on all of {name}", ms(typical(settings.repeats, lambda: enter(after=0)))

            def download():
                return fetch(f"http://{instance.host}/rooms/{code}/log")[1].encode()

            log = download()
            yield f"Download its log, of {len(log) // 1000} KB", ms(typical(settings.repeats, download))
    yield "Read and replay that log", ms(typical(settings.repeats, lambda: replay(load_log(log))))


def environments(settings):
    chance = Random(0)
    for game in GAMES:
        table, steps, began = env(game, SEATS), 0, process_time()
        while process_time() - began < 1:
            table.reset(seed=steps)
            for _ in table.agent_iter():
                observation, _, ended, _, _ = table.last()
                table.step(None if ended else chance.choice(observation["action_mask"].nonzero()[0]))
                steps += not ended
        yield (
            f"RL environment, {GAMES[game].guide.title}",
            f"{figure(steps / (process_time() - began))} steps/s",
        )


def start(settings):
    with redis() as store:
        yield "Start a server, to its first `welcome`", ms(start_up(OURS, store, settings.repeats))
    yield "`duckhall --help`", ms(typical(settings.repeats, output, *DUCKHALL, "--help"))


MEASURES = [
    duckgeon_moves,
    two_servers,
    private_redis,
    plugged_in,
    spectators,
    reconnect,
    python_client,
    long_game,
    environments,
    requests,
    commands,
    start,
]
