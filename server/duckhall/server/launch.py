"""Starting up: check all that can be checked, say where the server is, then run its workers."""

import os
import resource
import signal
import socket
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from uvicorn.supervisors import Multiprocess

from duckhall.games import add_files, installed
from duckhall.protocol import DuckhallError

from .app import uvicorn_config
from .ops.logs import configure_logs
from .ops.metrics import FOLDER_VARIABLE
from .ops.settings import Settings
from .storage.outside_redis import check_redis
from .storage.private_redis import private_redis

STOPS = (signal.SIGTERM, signal.SIGINT)
MACOS_OPEN_MAX = 10240


def serve(host: str, port: int, workers: int, data: Path, settings: Settings) -> None:
    """With no Redis in the settings, a private one runs on `data`."""
    configure_logs(settings.log_level)
    add_files(settings.game)
    installed(settings.quests)
    early_stops: list[int] = []

    def stop_early(number: int, _: object) -> None:
        early_stops.append(number)  # the exit is swallowed if it interrupts a finaliser
        sys.exit()

    for stop in STOPS:
        signal.signal(stop, stop_early)
    nohup = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    on_hangup = signal.SIG_IGN if nohup else lambda *_: signal.raise_signal(signal.SIGTERM)
    signal.signal(signal.SIGHUP, on_hangup)
    raise_file_limit()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        address, port = listener.getsockname()[:2]
        if settings.redis:
            check_redis(settings.redis)
        redis = settings.redis or stack.enter_context(private_redis(data))
        local_only = ip_address(address).is_loopback and not settings.public_url
        config = uvicorn_config(replace(settings, redis=redis, local_only=local_only), workers)
        print(_banner(address, port, settings.public_url, None if settings.redis else data), flush=True)
        _shield_children_from_ctrl_c()
        if workers == 1:
            server = uvicorn.Server(config)
            for stop in STOPS:
                signal.signal(stop, server.handle_exit)
            if not early_stops:
                server.run([listener])
        else:
            os.environ[FOLDER_VARIABLE] = stack.enter_context(tempfile.TemporaryDirectory())
            supervisor = Multiprocess(config, [listener])
            signal.signal(signal.SIGHUP, on_hangup)  # in place of the supervisor's own
            if not early_stops:
                supervisor.run()


def _shield_children_from_ctrl_c() -> None:
    """Keep SIGINT from every process that is started from now on, even while it is still importing.

    A terminal signals them all, but the server stops its own, in order. They inherit this thread's
    mask, and an idle thread takes the signal for this process.
    """
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def raise_file_limit() -> None:
    """Allow as many open files as the system will. macOS calls its hard limit infinite, and refuses that."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, max(soft, MACOS_OPEN_MAX)):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return


def _listen(host: str, port: int) -> socket.socket:
    host = host.strip().removeprefix("[").removesuffix("]")
    ipv6 = ":" in host
    try:
        return socket.create_server(
            (host, port),
            family=socket.AF_INET6 if ipv6 else socket.AF_INET,
            backlog=8192,
            dualstack_ipv6=ipv6 and socket.has_dualstack_ipv6(),  # so that :: takes IPv4 too
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise DuckhallError(
            f"Cannot listen on {host} port {port}: {cause}. Try another --host or --port."
        ) from None


def _banner(address: str, port: int, public_url: str, data: Path | None) -> str:
    everywhere = ip_address(address).is_unspecified
    host = "localhost" if everywhere else f"[{address}]" if ":" in address else address
    lines = [f"Duckhall is open at http://{host}:{port}"]
    if public_url:
        lines.append(f"Invite links begin with {public_url}")
    elif everywhere:
        lines.append(f"Friends on your network can use this machine's address, with port {port}.")
    elif ip_address(address).is_loopback:
        lines.append("Only this machine can connect. For friends: make run HOST=0.0.0.0, or --host 0.0.0.0")
    if data:
        lines.append(f"Games are kept in {data}")
    return "\n".join(lines)
