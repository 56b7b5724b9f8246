"""A game's settings in words, and their values from what people type."""

from collections.abc import Mapping
from math import inf, isfinite
from typing import Any

import msgspec

from duckhall.protocol import Code, Refused, Table
from duckhall.protocol.guide import Guide, Setting

_SWITCHES = dict.fromkeys(("on", "yes", "true", "1"), True) | dict.fromkeys(
    ("off", "no", "false", "0"), False
)


def folded(name: str) -> str:
    """A name without its letter case, spaces and dashes."""
    return "".join(filter(str.isalnum, name.lower()))


def is_switch(setting: Setting) -> bool:
    return not setting.choices and isinstance(setting.default, bool | None)


def find_setting(guide: Guide, name: str) -> Setting | None:
    return next((setting for setting in guide.settings if folded(setting.id) == folded(name)), None)


def values_of(table: Table, guide: Guide) -> dict[str, Any]:
    """The room's value of each setting, by id."""
    options = dict(msgspec.to_builtins(table.options))
    return {setting.id: options.get(setting.id, setting.default) for setting in guide.settings}


def read_options(guide: Guide, typed: Mapping[str, str]) -> dict[str, Any]:
    """Options by id, from their names and values as someone typed them."""
    options = {}
    for name, text in typed.items():
        if not (setting := find_setting(guide, name)):
            known = ", ".join(setting.id for setting in guide.settings)
            offered = f"Its options are {known}." if known else "It has none."
            raise Refused(Code.BAD_OPTIONS, f"{guide.title} has no option {name!r}. {offered}")
        options[setting.id] = read_value(setting, text)
    return options


def read_value(setting: Setting, text: str) -> bool | float | str:
    """A choice that the guide lacks is left for the server to judge."""
    value: bool | float | str | None = text
    if is_switch(setting):
        value = _SWITCHES.get(folded(text))
    elif isinstance(setting.default, int | float):
        value = _number(setting, text)
    elif setting.choices:
        alike = [choice.id for choice in setting.choices if folded(choice.id) == folded(text)]
        value = alike[0] if len(alike) == 1 else text
    if value is None:
        raise Refused(Code.BAD_OPTIONS, f"{setting.title} must be {allowed(setting)}, not {text!r}.")
    return value


def _is_whole(setting: Setting) -> bool:
    return bool(setting.choices or (setting.step and setting.step % 1 == 0))


def _number(setting: Setting, text: str) -> float | None:
    try:
        number = int(text) if _is_whole(setting) else float(text)
    except ValueError:
        return None
    least, most = (
        -inf if setting.least is None else setting.least,
        inf if setting.most is None else setting.most,
    )
    return number if least <= number <= most and (isinstance(number, int) or isfinite(number)) else None


def allowed(setting: Setting) -> str:
    """What a switch or a number may be."""
    if is_switch(setting):
        return "on or off"
    bounds = [(setting.least, "from"), (setting.most, "up to")]
    kind = "a whole number" if _is_whole(setting) else "a number"
    return " ".join([kind, *(f"{word} {bound:g}" for bound, word in bounds if bound is not None)])


def described(setting: Setting, value: Any) -> str:
    """A setting and its value in a few words. Empty for a switch that is off."""
    if is_switch(setting):
        return setting.title if value else ""
    choice = next((choice for choice in setting.choices if choice.id == str(value)), None)
    if choice and choice.title != choice.id:
        return choice.title
    return "" if value in (None, "") else f"{setting.title}: {value}"
