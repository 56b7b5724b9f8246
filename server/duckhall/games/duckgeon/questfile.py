"""Reading and checking a quest file. docs/quests.md is its manual."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, inspect
from msgspec.structs import replace

from duckhall.protocol.duckgeon.compendium import COMPENDIUM
from duckhall.protocol.duckgeon.content import Breed, Health, Score, Strike, Text, Title, Trap, Written
from duckhall.protocol.duckgeon.texts import describe_breed, describe_trap
from duckhall.protocol.duckgeon.view import DUCK_IDS, Booster, Chamber, Snare
from duckhall.protocol.text import plain

from .floorplan import Flaw, read_map
from .quest import BOSS, BY_PARTY, MAX_FIRINGS, MAX_ROOMS, MAX_SNARES, Count, Plan, Quest, Strength

MAX_BYTES = 100_000
MAX_KEY_DOTS = 50
BOSS_MARK = "D"

# The memory that `tomllib` takes for a key grows as the square of its parts.
_LONG_KEY = re.compile(
    rb"""(?:\.[ \t]*(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*){%d}""" % (MAX_KEY_DOTS + 1)
)


class _Track(Written, frozen=True):
    end: Count = 24
    every: Count = 4


class _Duckthulhu(Written, frozen=True):
    quack: Score | Annotated[tuple[Score, ...], BY_PARTY] = COMPENDIUM.beasties[BOSS].quack
    fatty: Health | Annotated[tuple[Health, ...], BY_PARTY] = COMPENDIUM.beasties[BOSS].fatty
    lives: Count | Annotated[tuple[Count, ...], BY_PARTY] = (1, 2, 3, 4, 5, 6)


class _Setting(Written, frozen=True):
    snare: str
    rounds: Annotated[tuple[Count, ...], Meta(min_length=1, max_length=MAX_FIRINGS)]


class _Room(Written, frozen=True):
    title: Title
    map: str
    text: Text = ""
    snares: Annotated[tuple[_Setting, ...], Meta(max_length=MAX_SNARES)] = ()


class _File(Written, frozen=True):
    format: Literal[1]
    title: Title
    rooms: Annotated[tuple[Any, ...], Meta(min_length=1, max_length=MAX_ROOMS)]
    blurb: Text = ""
    loot_price: Count = 6
    booster: _Track = _Track()
    duckthulhu: _Duckthulhu = _Duckthulhu()
    legend: dict[str, Any] = msgspec.field(default_factory=dict)
    beasties: dict[str, Any] = msgspec.field(default_factory=dict)
    snares: dict[str, Any] = msgspec.field(default_factory=dict)


def read_quest(data: bytes) -> Quest:
    """The quest in a file's bytes. It raises `Flaw`, which names the place and the cause."""
    if len(data) > MAX_BYTES:
        raise Flaw(f"the file is over the limit of {MAX_BYTES:,} bytes")
    if key := _LONG_KEY.search(data):
        raise Flaw(f"line {data.count(b'\n', 0, key.start()) + 1}: a key has over {MAX_KEY_DOTS} dots")
    try:
        file = _convert(tomllib.loads(data.decode("utf-8-sig")), _File)
    except UnicodeDecodeError:
        raise Flaw("the file is not UTF-8 text. Save it as UTF-8") from None
    except RecursionError:
        raise Flaw("its lists and tables are nested too deeply") from None
    except ValueError as error:
        raise Flaw(f"the file is not TOML: {error}") from None
    breeds = COMPENDIUM.beasties | dict(_own("beasties", file.beasties, Breed))
    traps = COMPENDIUM.snares | dict(_own("snares", file.snares, Trap))
    _check_titles(breeds, traps)
    legend = {BOSS_MARK: BOSS}
    for mark, breed in file.legend.items():
        with _place(f"legend.{mark}"):
            if not re.fullmatch("[A-Za-z]", mark) or mark == BOSS_MARK:
                raise Flaw(f"a mark is one letter, and {BOSS_MARK} is always Duckthulhu")
            legend[mark] = _find("Beastie", _convert(breed, str), breeds)
    plans = []
    for number, room in enumerate(file.rooms, 1):
        with _place(f"room {number}"):
            plans.append(_plan(number, _convert(room, _Room), legend, breeds, traps))
            bosses = [spawn.ducks for spawn in plans[-1].spawns if spawn.breed == BOSS]
            if bosses != ([1] if number == len(file.rooms) else []):
                raise Flaw(f"draw Duckthulhu ({BOSS_MARK}) once, for every party, in the last Room only")
    if file.booster.end < len(plans):
        raise Flaw(f"booster.end: at {file.booster.end}, the party cannot get to room {len(plans)}")
    by_party = [
        (n,) * len(DUCK_IDS) if isinstance(n, int) else n for n in msgspec.structs.astuple(file.duckthulhu)
    ]
    return Quest(
        format=1,
        title=_words("title", file.title),
        blurb=_words("blurb", file.blurb),
        price=file.loot_price,
        booster=Booster(0, file.booster.end, file.booster.every),
        duckthulhu=tuple(map(Strength, *by_party, strict=False)),
        plans=tuple(plans),
        breeds={spawn.breed: breeds[spawn.breed] for plan in plans for spawn in plan.spawns},
        classes=COMPENDIUM.classes,
        funkards=COMPENDIUM.funkards,
    )


def _plan(
    number: int, room: _Room, legend: dict[str, str], breeds: dict[str, Breed], traps: dict[str, Trap]
) -> Plan:
    rows, starts, spawns = read_map(room.map, legend, breeds)
    set_traps = tuple(traps[_find("Snare", setting.snare, traps)] for setting in room.snares)
    snares = tuple(
        Snare(trap.title, describe_trap(trap), tuple(sorted(set(setting.rounds))))
        for trap, setting in zip(set_traps, room.snares, strict=True)
    )
    here = {spawn.breed: breeds[spawn.breed] for spawn in spawns}
    notes = tuple(
        describe_breed(id, breed) for id, breed in here.items() if breed != COMPENDIUM.beasties.get(id)
    )
    chamber = Chamber(number, _words("title", room.title) or "A nameless Room", rows, snares, notes)
    return Plan(chamber, _words("text", room.text), starts, spawns, set_traps)


def _own[Own: (Breed, Trap)](
    table: str, written: dict[str, Any], kind: type[Own]
) -> Iterator[tuple[str, Own]]:
    for id, fields in written.items():
        with _place(f"{table}.{id}"):
            own = _convert(fields, kind)
            if _id(id) == BOSS:
                raise Flaw("set Duckthulhu's strength under [duckthulhu]")
            if not re.fullmatch(r"\w{1,40}", _id(id)):
                raise Flaw("an id is up to 40 letters, digits and underscores")
            prefers = own.prefers and _find("Class", own.prefers, COMPENDIUM.classes)
            own = replace(own, title=_words("title", own.title), prefers=prefers)
            # A title serves as an id in play, beside "duck:0" and "Furry Ghost Mouse 2".
            if not re.fullmatch(r"[^:]*[^:0-9]", own.title):
                raise Flaw("title: it must hold a name, with no colon, and not end in a digit")
            if isinstance(own, Breed):
                own = replace(own, attaccs=tuple(map(_strike, own.attaccs)))
            else:
                own = replace(own, strike=_strike(own.strike))
        yield _id(id), own


def _strike(strike: Strike) -> Strike:
    if (strike.kind == "item") != (strike.against is not None):
        raise Flaw("an attack of kind 'item' must name its resisting stat in `against`, and no other may")
    if strike.kind in ("choppy", "shooty") and strike.needs_contact != (strike.kind == "choppy"):
        raise Flaw("reach: Choppy always needs contact, and Shooty always needs sight")
    return replace(strike, title=_words("title", strike.title))


def _check_titles(breeds: dict[str, Breed], traps: dict[str, Trap]) -> None:
    seen: dict[str, str] = {}
    titles = [(f"beasties.{id}", breed.title) for id, breed in breeds.items()]
    for place, title in titles + [(f"snares.{id}", trap.title) for id, trap in traps.items()]:
        if seen.setdefault(title, place) != place:
            raise Flaw(f"{place}: {title!r} is already the title of {seen[title]}")


def _words(key: str, text: str) -> str:
    """A text as one line. Braces are refused because `{2}` stands for a player in the game's sentences."""
    line = " ".join(text.split())
    if plain(line) != line or "{" in line or "}" in line:
        raise Flaw(f"{key}: text cannot hold braces or control characters")
    return line


def _id(typed: str) -> str:
    return "_".join(typed.lower().replace("-", " ").split())


def _find(what: str, typed: str, known: Collection[str]) -> str:
    if _id(typed) not in known:
        raise Flaw(f"unknown {what} {typed[:40]!r}. {_advice(_id(typed), known)}")
    return _id(typed)


def _advice(typed: str, known: Collection[str]) -> str:
    close = get_close_matches(typed[:40].lower(), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"The choices are {', '.join(known)}"


def _convert[T](value: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$.")
    path = path.removesuffix("`")
    if wrong := re.fullmatch(r"(?:Object contains unknown field `|Invalid enum value ')(.*).", cause, re.S):
        what = "key" if cause.startswith("Object") else "value"
        cause = f"unknown {what} {wrong[1][:40]!r}. {_advice(wrong[1], _expected(kind, path))}"
    elif path == "format":
        cause = "it must be the number 1, the only format that this version of Duckhall reads"
    else:
        cause = cause.replace("Object missing required field", "missing key")
    path = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path)
    raise Flaw(f"{path}: {cause}" if path else cause)


def _expected(kind: type, path: str) -> list[str]:
    """The keys or the values that are allowed at a place."""
    info: Any = inspect.type_info(kind)
    for key in re.findall(r"[a-z_]+", path):
        info = next(field.type for field in info.fields if field.name == key)
        info = getattr(info, "item_type", None) or getattr(info, "types", [info])[0]
    return [field.name for field in info.fields] if hasattr(info, "fields") else list(map(str, info.values))


@contextmanager
def _place(place: str) -> Iterator[None]:
    try:
        yield
    except Flaw as flaw:
        raise Flaw(f"{place[:60]}: {flaw}") from None
