"""A link as a QR code, for a phone at the same table."""

from io import StringIO

import segno
from rich.text import Text

from duckhall.client import Client, LinkCode
from duckhall.client.address import Address
from duckhall.protocol.text import plain

from .ink import ACCENT, FAINT
from .visit import command


def qr_code(url: str) -> Text:
    """Two rows of modules to a line. Its colours are fixed, so that it scans in any theme."""
    segno.make_qr(url, error="L").terminal(out := StringIO(), compact=True, border=2)
    return Text("\n").join(Text(line, "#ffffff on #000000") for line in out.getvalue().splitlines())


def local_warning(client: Client, url: str) -> str:
    """What to do if this link would not work from another machine."""
    if not Address.parse(url).local:
        return ""
    remedy = "make run HOST=0.0.0.0" if client.welcome.local_only else "put in its network address"
    return f"These work only on this machine. For others: {remedy}"


def link_instructions(client: Client, link: LinkCode) -> Text:
    """How to use a link code on the other device."""
    ways = {"Code": link.code, "Link": link.url, "Terminal": command(link.url, "player", "link", link.code)}
    lines = [
        Text.assemble((f"{way:<10}", FAINT), (plain(how), f"bold {ACCENT}")) for way, how in ways.items()
    ]
    lines.append(Text(f"Whoever uses one becomes you. It works once, within {link.seconds // 60} minutes."))
    if warning := local_warning(client, link.url):
        lines.append(Text(warning, FAINT))
    return Text("\n").join(lines)
