"""A crowd at play on a site, through a seeded schedule of faults."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from random import Random

from tests.chaos.checker import Verdict, check
from tests.chaos.crowd import crowd_at
from tests.chaos.results import check_results, climbers_at, finished_games
from tests.chaos.site import Site
from tests.rigs.waiting import PATIENCE

DEATHS = (Site.kill_server, Site.drain_server)
"""Play must resume before these are mended. After any other fault, it must resume once that is mended."""
FAULTS = (
    *DEATHS,
    Site.kill_server,
    Site.freeze_server,
    Site.kill_redis,
    Site.freeze_redis,
    Site.kill_server_and_redis,
    Site.cut_redis_links,
    Site.drop_redis_replies,
    Site.cut_client_links,
    Site.drop_client_replies,
)


def schedule(seed, longest):
    """Shuffled rounds of every fault: the fault, its server, its length and the calm before it."""
    random = Random(seed)
    while True:
        for fault in random.sample(FAULTS, len(FAULTS)):
            yield fault, random.randrange(3), longest * random.random() ** 2, longest * random.random() / 5


@dataclass
class Aftermath:
    verdict: Verdict
    pauses: dict
    """From each fault's name to the seconds that play took to resume, each time."""
    errors: list
    """The lines that servers logged as errors."""


async def storm(
    rooms, faults, moves=0, seed=0, longest=6, think=0.5, patience=PATIENCE, tell=lambda line: None
):
    """Inject faults until there have been this many, and this many moves. Then let the games finish."""
    pauses = defaultdict(list)
    async with Site() as site:
        async with (
            crowd_at(*site.urls, rooms=rooms, seed=seed, think=think) as crowd,
            climbers_at(*site.urls) as climbers,
        ):
            for number, (fault, server, length, calm) in enumerate(schedule(seed, longest), 1):
                await asyncio.sleep(calm)
                async with fault(site, server):
                    pause = await (crowd.moves_on(patience) if fault in DEATHS else asyncio.sleep(length))
                pause = pause or await crowd.moves_on(patience)
                pauses[fault.__name__].append(pause)
                tell(f"{number:4}  {fault.__name__:22} resumed in {pause:5.2f} s  {crowd.moves:8,} moves")
                if number >= faults and crowd.moves >= moves:
                    break
            await crowd.finish(10 * patience)
        clients = [client for party in crowd.parties for client in party.clients]
        # The proxies run on this loop, so the long work is done in threads.
        verdict = await asyncio.to_thread(check, crowd.testimonies, site.redis.client)
        finished = await asyncio.to_thread(finished_games, site.redis.client)
        await check_results(verdict, site.nginx.url, clients, climbers, finished)
        lines = [line for server in site.servers for line in server.output.splitlines()]
        errors = [line for line in lines if '"level": "error"' in line or line.startswith("Traceback")]
        return Aftermath(verdict, dict(pauses), errors)
