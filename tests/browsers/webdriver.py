"""WebKitGTK and Firefox, as Debian ships them, driven by WebDriver commands.

WebKitGTK takes the commands over HTTP. Debian has no geckodriver, so Firefox takes them over Marionette, the
socket to which geckodriver would pass them.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import count

from tests.rigs.redis import free_port
from tests.rigs.waiting import wait_for

COMMAND_SECONDS = 60
WINDOW = {"width": 1280, "height": 900}
_HTTP_PATHS = {
    "Navigate": "url",
    "Back": "back",
    "Forward": "forward",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}
_FIREFOX_PREFERENCES = {
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks5_remote_dns": True,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.trr.mode": 5,
    "dom.security.https_first": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class WebDriverError(Exception):
    """The browser could not carry out a command."""


@contextmanager
def _process(command, home, **env):
    """A process and its children, with a home folder of their own and no proxy but the one they are given."""
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), **env}
    with (home / "output").open("a") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _program(*names):
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"{names[0]} is not on PATH. `make browsers` installs it."
    return program


def _connect(process, port, home):
    def attempt():
        assert process.poll() is None, (home / "output").read_text()
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), COMMAND_SECONDS)

    return wait_for(attempt)


@contextmanager
def _display(home):
    """A virtual screen, on a number that Xvfb finds free. WebKitGTK has no headless mode."""
    with _process(
        [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"], home
    ) as xvfb:
        lines = (home / "output").read_text
        yield ":" + wait_for(lambda: next(filter(str.isdigit, lines().splitlines()), None))
        xvfb.terminate()  # so that it removes its lock
        xvfb.wait()


@contextmanager
def webkit(home, socks_port):
    """Yields a function that runs one command."""
    port = free_port()
    command = [_program("WebKitWebDriver"), f"--port={port}"]
    software = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
    with _display(home) as display, _process(command, home, DISPLAY=display, **software) as process:
        _connect(process, port, home).close()

        def post(path, body):
            connection = HTTPConnection("127.0.0.1", port, timeout=COMMAND_SECONDS)
            connection.request("POST", path, json.dumps(body))
            with connection.getresponse() as response:
                value = json.load(response)["value"]
            connection.close()
            if response.status != 200:
                raise WebDriverError(value)
            return value

        options = {"args": ["--automation", f"--proxy=socks5://127.0.0.1:{socks_port}"]}
        wanted = {"acceptInsecureCerts": True, "webkitgtk:browserOptions": options}
        session = post("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        yield lambda name, **body: post(f"/session/{session}/{_HTTP_PATHS[name]}", body)


@contextmanager
def firefox(home, socks_port):
    """Yields a function that runs one command."""
    port, ids = free_port(), count()
    preferences = _FIREFOX_PREFERENCES | {"marionette.port": port, "network.proxy.socks_port": socks_port}
    (home / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    command = [_program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", home]
    with (
        _process(command, home) as process,
        _connect(process, port, home) as peer,
        peer.makefile("rb") as replies,
    ):

        def read():
            length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
            return json.loads(replies.read(int(length)))

        def run(name, **body):
            message = json.dumps([0, next(ids), f"WebDriver:{name}", body])
            peer.sendall(f"{len(message)}:{message}".encode())
            _, _, error, result = read()
            if error:
                raise WebDriverError(error)
            return (result or {}).get("value")

        read()  # its greeting
        run("NewSession", acceptInsecureCerts=True)
        yield run
