import pytest

from duckhall.protocol import Refused
from duckhall.protocol.text import link_code, room_code, visible_name


@pytest.mark.parametrize(
    "typed",
    [
        "k7qf 2mxd.",
        '"K7QF\u20132MXD"',
        "\ufeffK7QF2MXD\r\n",
        "https://x.test/?room=K7QF2MXD.",
        "https://x.test/?room=K7QF2MXD and be quick",
        "Want a game? Join (https://x.test/hall/?from=me&room=k7qf2mxd), now!",
        "<https://x.test/?room=K7QF%202MXD&fbclid=a#top>",
    ],
)
def test_room_code_is_found_in_what_people_paste(typed):
    assert room_code(typed) == "K7QF2MXD"


@pytest.mark.parametrize(
    "typed", ["", "K7QF2MX", "K7QF2MXDA", "K7QF2MX0", "http://x/?room=K7QF2MXDA", "http://x/?broom=K7QF2MXD"]
)
def test_what_is_not_a_room_code_is_refused(typed):
    with pytest.raises(Refused, match="not a room code"):
        room_code(typed)


@pytest.mark.parametrize("typed", [" k7qf 2mxd-9abc ", "Open https://x.test/#link=K7QF-2MXD-9ABC. Thanks"])
def test_link_code_is_found_in_what_people_paste(typed):
    assert link_code(typed) == "K7QF2MXD9ABC"


def test_a_mistyped_link_code_is_not_repeated_since_most_of_it_is_secret():
    with pytest.raises(Refused, match="12 letters") as refusal:
        link_code("K7QF-2MXD-9AB")
    assert "2MXD" not in str(refusal.value)


@pytest.mark.parametrize("typed", ["", " \t", "\u200b", "\u200d\u2060 \ufe0f", "\u3164", "\u2800\u00ad"])
def test_a_name_that_cannot_be_seen_is_no_name(typed):
    assert visible_name(typed) == ""


@pytest.mark.parametrize("name", ["Ada L.", "?", "鴨", "👩\u200d🚀"])
def test_a_name_that_can_be_seen_is_kept(name):
    assert visible_name(f"  {name}\n") == name
