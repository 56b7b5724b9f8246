# host.py; run with: python host.py [URL]
import asyncio
import sys

from duckhall.bots import greedy
from duckhall.client import connect


async def main(url="ws://localhost:8000"):
    async with connect(url, name="Host") as client:
        rooms = [await client.create("sitting-ducks", seats=2, bots=["random"]) for _ in range(3)]
        outcomes = await asyncio.gather(*(room.play(greedy) for room in rooms))
        for room, outcome in zip(rooms, outcomes, strict=True):
            print(room.code, "won" if room.you.seat in outcome.winners else "lost")


asyncio.run(main(*sys.argv[1:]))
