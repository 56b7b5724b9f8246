"""Which pages may connect, and whom a request counts against."""

import pytest

from duckhall.cli.serve import serve
from duckhall.server.ops.settings import Settings


def settings(*flags):
    given = serve.make_context("serve", list(flags)).params
    return Settings(**{name: given[name] for name in Settings.__dataclass_fields__ if name in given})


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("http://ducks.example:8080", "ducks.example", True),
        ("https://ducks.example:8443", "Ducks.Example", True),
        ("http://[fd00::1]:8080", "[fd00::1]", True),
        ("https://ducks.example", "ducks.example:443", True),
        ("http://ducks.example:8080", "ducks.example:8000", False),
        ("http://ducks.example:8080", "ducks.example:80", False),
        ("http://ducks.example", "ducks.example:8000", False),
        ("http://ducks.example.net:8080", "ducks.example", False),
        ("http://[fd00::2]", "[fd00::1]", False),
        ("null", "ducks.example", False),
        ("", "ducks.example", False),
    ],
)
def test_a_page_of_the_same_host_may_connect_even_if_a_proxy_drops_the_port(origin, host, allowed):
    assert settings().allows_origin(origin, host) is allowed


@pytest.mark.parametrize("flag", ["--public-url", "--allow-origin"])
@pytest.mark.parametrize("typed", ["https://ducks.example", " HTTPS://Ducks.example:443/games/ "])
def test_an_origin_is_allowed_however_it_was_typed(flag, typed):
    assert settings(flag, typed).allows_origin("https://ducks.example", "127.0.0.1:8000")
    assert not settings(flag, typed).allows_origin("https://ducks.example:8443", "127.0.0.1:8000")


@pytest.mark.parametrize(
    ("forwarded", "address"),
    [
        ("192.0.2.7:51234", "192.0.2.7"),
        ("192.0.2.7:51234, 127.0.0.2:80", "192.0.2.7"),
        ("[2001:db8::7]:51234", "2001:db8::/64"),
        ("[2001:db8::7]", "2001:db8::/64"),
        ("2001:db8::7:80", "2001:db8::/64"),
        ("[]:80", "127.0.0.1"),
    ],
)
def test_a_forwarded_address_may_have_a_port(forwarded, address):
    assert settings().client_address("127.0.0.1", [forwarded]) == address
