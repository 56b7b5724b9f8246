"""A player's other devices: linking one with a short code, and signing them out.

A code's first letters select its record, and the rest prove it. Each address may try each record only a few
times, so guessing is hopeless, and no one's wrong guesses stand in the way of someone else's right code.
"""

import asyncio
from itertools import batched
from secrets import compare_digest, token_hex

from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Ok
from duckhall.protocol.requests import Link, SignOutOthers
from duckhall.protocol.text import link_code

from ..ops.fairness import current_owner
from ..storage.accounts import FIRST, LINK_SECONDS, MOST_DEVICES, Offer
from .context import Caller, Lobby
from .identity import claimant_of, identity_of, link_digest, new_link_code, new_token, room_secret

SELECTOR_LENGTH = 4
TRIES = 10
"""How often one address may try one code's record."""
DIGEST_COST = 0.01
"""The seconds that hashing one code is charged as."""


async def _digest(lobby: Lobby, code: str, player: str) -> str:
    await lobby.scheduler.pace(current_owner.get(), DIGEST_COST)
    return await asyncio.to_thread(link_digest, code, player)


async def secret_of(lobby: Lobby, token: str) -> str:
    """What a player's room codes are made from, on whichever device."""
    player, device = identity_of(token)
    return room_secret(token) if device == FIRST else (await lobby.accounts.read(player, device)).secret


async def link(lobby: Lobby, caller: Caller, request: Link) -> None:
    lobby.limits.links.spend(caller.address, caller.player)
    player, account = caller.player, await lobby.accounts.read(*identity_of(caller.token))
    if account.other_devices >= MOST_DEVICES - 1:
        raise Refused(Code.LIMIT_REACHED, f"You have {MOST_DEVICES} devices. Sign the others out first.")
    if not account.secret:
        await lobby.accounts.keep(player, caller.name, room_secret(caller.token))
    while True:
        code = new_link_code()
        offer = Offer(player, account.epoch, await _digest(lobby, code, player))
        if await lobby.accounts.offer(code[:SELECTOR_LENGTH], offer):
            break
    grouped = "-".join(map("".join, batched(code, 4, strict=True)))
    caller.send(Ok(request.id, link=grouped, link_seconds=LINK_SECONDS))


async def redeem(lobby: Lobby, address: str, typed: str, key: str | None) -> str:
    """Spend a link code, for a new token of the player who asked for it."""
    accounts, code = lobby.accounts, link_code(typed)
    selector = code[:SELECTOR_LENGTH]
    offer = await accounts.try_offer(selector, address, TRIES)
    if (
        offer
        and compare_digest(offer.digest, await _digest(lobby, code, offer.player))
        and await accounts.claim(selector, offer, claimant_of(key or token_hex(16)))
        and await accounts.add_device(offer, identity_of(token := new_token(offer.player)).device)
    ):
        return token
    if await accounts.count_wrong(address) > lobby.limits.wrong_links:
        raise Refused(Code.RATE_LIMITED, "Too many wrong link codes from your address. Check the code.")
    raise Refused(Code.BAD_LINK, "That link code is wrong, used or too old. Ask for a new one.")


async def sign_out_others(lobby: Lobby, caller: Caller, request: SignOutOthers) -> None:
    lobby.limits.links.spend(caller.address, caller.player)
    await lobby.accounts.sign_out_others(*identity_of(caller.token))
    caller.send(Ok(request.id))
