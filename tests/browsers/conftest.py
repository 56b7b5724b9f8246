"""WebKitGTK and Firefox. `make browsers` runs this folder, and `make test` leaves it out."""

import pytest

from duckhall.lab.process import ServerProcess
from tests.browsers.network import Network
from tests.browsers.page import Page
from tests.browsers.webdriver import WINDOW, firefox, webkit
from tests.web.quests import ONE_ROOM

BROWSERS = [pytest.param(one, marks=pytest.mark.xdist_group(one.__name__)) for one in (webkit, firefox)]


@pytest.fixture(scope="session")
def network():
    with Network() as network:
        yield network


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    quests = tmp_path_factory.mktemp("quests")
    (quests / "short.toml").write_text(ONE_ROOM)
    with ServerProcess("--quests", str(quests), "--no-rate-limits") as server:
        yield server


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request, network, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home"), network.port) as command:
        command("SetWindowRect", **WINDOW)
        yield command


@pytest.fixture
def page(browser):
    """It fails the test on any error that the last page left uncaught."""
    yield (page := Page(browser))
    assert page.run("return errors") == []


@pytest.fixture
def site(network, server):
    """A plain-HTTP origin that is not localhost."""
    return network.origin("http", server.port)
