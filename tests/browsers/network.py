"""A browser's whole network: a SOCKS proxy that leads one name to our ports, and refuses the rest."""

import socket
import struct
from contextlib import suppress
from select import select
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

HOST = "ducks.test"
_DOMAIN_NAME = 3
_NO_LOGIN = b"\5\0"
_GRANTED, _REFUSED = (b"\5" + status + b"\0\1" + bytes(6) for status in (b"\0", b"\2"))


class _Tunnel(StreamRequestHandler):
    rbufsize = 0

    def _field(self):
        return self.rfile.read(ord(self.rfile.read(1)))

    def handle(self):
        with suppress(OSError, TypeError):  # either end may hang up at any moment
            self.rfile.read(1)
            self._field()
            self.wfile.write(_NO_LOGIN)
            named = self.rfile.read(4)[3:] == bytes([_DOMAIN_NAME]) and self._field() == HOST.encode()
            if not named or (port := struct.unpack("!H", self.rfile.read(2))[0]) not in self.server.ports:
                self.wfile.write(_REFUSED)
                return
            with socket.create_connection(("127.0.0.1", port)) as far:
                self.wfile.write(_GRANTED)
                self._relay({self.request: far, far: self.request})

    def _relay(self, opposite):
        while data := (end := select(opposite, [], [])[0][0]).recv(65536):
            opposite[end].sendall(data)


class Network(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.port = self.server_address[1]
        self.ports = set()
        Thread(target=self.serve_forever, daemon=True).start()

    def origin(self, scheme, port):
        """Let the browser reach this port, under a name that it does not take for its own machine."""
        self.ports.add(port)
        return f"{scheme}://{HOST}:{port}"

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
