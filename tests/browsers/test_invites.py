import subprocess

import pytest

from tests.browsers.network import HOST
from tests.browsers.page import CONTROL, ENTER
from tests.rigs.nginx import SITE, NginxProcess
from tests.rigs.waiting import wait_for


class TlsNginx(NginxProcess):
    def _site(self):
        return super()._site().replace(f":{self.port};", f":{self.port} ssl;")


@pytest.fixture
def behind_tls(network, server, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", f"/CN={HOST}"]
    subprocess.run(
        ["openssl", *request, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    tls = f"ssl_certificate {certificate}; ssl_certificate_key {key};\n"
    with TlsNginx(server.port, site=tls + SITE.read_text()) as nginx:
        yield network.origin("https", nginx.port) + "/games"


@pytest.mark.parametrize(("address", "secure"), [("site", False), ("behind_tls", True)])
def test_an_invite_link_is_copied_and_seats_a_newcomer(page, request, address, secure):
    url = request.getfixturevalue(address)
    page.open(f"{url}/")
    assert page.run("return [isSecureContext, 'clipboard' in navigator]") == [secure, secure]
    page.press("Make a room")
    page.press("Copy link")
    page.expect(".toast", "The link is copied.")
    page.type("Message", "v", holding=CONTROL)
    link = wait_for(lambda: page.value("Message"))
    assert link == f"{url}/?room={page.texts('.code')[0]}"
    assert page.texts(".caution") == []
    page.press("Show QR code")
    page.expect("[role=img]", "QR code")

    page.open(f"{url}/icon.svg")
    page.run("localStorage.clear()")
    page.open(link)
    page.type("Your name", "Bo" + ENTER)
    page.expect(".seats li:nth-child(2)", "Bo")
