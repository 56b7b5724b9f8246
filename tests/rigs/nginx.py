"""A real nginx on loopback, with the configuration that the deployment page shows."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.rigs.redis import free_port
from tests.rigs.waiting import wait_for

PROGRAM = shutil.which("nginx") or "/usr/sbin/nginx"
SITE = Path(__file__).parents[2] / "deploy/nginx.conf"

_MAIN = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events { worker_connections 4096; }
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    include *.site;
}
"""
_DEBIAN_SITE = "server { listen 127.0.0.1:%d default_server; server_name _; return 404; }"


class NginxProcess:
    """Only the addresses differ from the file: it listens on a free port, before servers on these ports.

    With `debian`, it has a default site too, as Debian's package does.
    """

    def __init__(self, *ports, site=None, debian=False):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/games"
        self._ports = ports
        self._debian = debian
        self._text = site or SITE.read_text()

    def _site(self):
        ports = iter(self._ports)

        def upstream(line):
            return f"server 127.0.0.1:{port}{line[1]}" if (port := next(ports, None)) else ""

        site = re.sub(r"server 127\.0\.0\.1:\d+(.*)", upstream, self._text)
        return site.replace("listen 80;", f"listen 127.0.0.1:{self.port};").replace("listen [::]:80;", "")

    def __enter__(self):
        self._folder = TemporaryDirectory(prefix="duckhall-nginx-")
        folder = Path(self._folder.name)
        (folder / "nginx.conf").write_text(_MAIN)
        (folder / "duckhall.site").write_text(self._site())
        if self._debian:
            (folder / "default.site").write_text(_DEBIAN_SITE % self.port)
        self._process = subprocess.Popen([PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        wait_for(self._listening)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    def _listening(self):
        assert self._process.poll() is None, "nginx exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
