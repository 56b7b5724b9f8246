"""A tournament's result as one HTML page, which needs no script and no other file."""

from html import escape
from math import ceil, floor

import msgspec

from ..offline.failures import Failure
from .report import INTERVALS, Report
from .results import Standing

_STYLE = """
:root { color-scheme: light dark; --ink: light-dark(#22252f, #fff8e7); --quiet: light-dark(#5c5a56, #b9d6dc);
  --rule: light-dark(#e2d5b5, #2d5868); --mark: light-dark(#176d8a, #ffc83d) }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.45 system-ui, sans-serif;
  color: var(--ink); background: light-dark(#fffcf3, #10303c) }
h1 { margin-bottom: 0 }
p, thead, .dropped { color: var(--quiet) }
section, pre { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0 .5rem; height: 1.75rem; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--rule) }
.name { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 12rem }
.chart { width: 40%; min-width: 14rem; padding: 0 1.25rem }
svg { display: block; width: 100%; height: 1.75rem; overflow: visible;
  fill: var(--mark); stroke: var(--mark) }
svg text { fill: currentColor; stroke: none; font-size: 12px; font-weight: 400; text-anchor: middle }
svg .grid { stroke: var(--rule) }
pre { padding: .75rem; border: 1px solid var(--rule); border-radius: 6px }
"""


class _Axis:
    """Ratings, as places across the chart."""

    def __init__(self, standings: list[Standing]) -> None:
        low = min((one.interval[0] for one in standings), default=1500)
        high = max((one.interval[1] for one in standings), default=1500)
        step = next(step for step in (5, 10, 25, 50, 100, 250, 500, 1000, 10_000) if high - low <= 6 * step)
        first = floor(low / step)
        self.ticks = range(first * step, max(first + 1, ceil(high / step)) * step + 1, step)

    def at(self, rating: float) -> str:
        return f"{(rating - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"

    def labels(self) -> str:
        return "".join(f'<text x="{self.at(tick)}" y="70%">{tick}</text>' for tick in self.ticks)

    def bar(self, one: Standing) -> str:
        grid = (f'<line class="grid" x1="{self.at(x)}" x2="{self.at(x)}" y2="100%"/>' for x in self.ticks)
        low, high = map(self.at, one.interval)
        line = f'<line x1="{low}" x2="{high}" y1="50%" y2="50%" stroke-width="2"/>'
        return f'{"".join(grid)}{line}<circle cx="{self.at(one.rating)}" cy="50%" r="4"/>'


def html(report: Report) -> str:
    axis = _Axis([one for one in report.standings if one.games and not one.dropped])
    rows = "\n".join(_row(rank, one, axis) for rank, one in enumerate(report.standings, 1))
    options = "".join(
        f", {name}={value}" for name, value in msgspec.to_builtins(report.options).items() if value
    )
    dropped = [
        f"<li><b>{escape(one.name)}</b>: {escape(one.dropped)}</li>"
        for one in report.standings
        if one.dropped
    ]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(report.title)} tournament</title>
<style>{_STYLE}</style>
<h1>{escape(report.title)} tournament</h1>
<p>{escape(report.summary() + options)}.</p>
<section><table>
<thead><tr><th>Rank</th><th class="name">Bot</th><th>Rating</th>
<th class="chart"><svg role="img" aria-label="Ratings and their intervals">{axis.labels()}</svg></th>
<th>Interval</th><th>Games</th><th>Win rate</th><th>Faults</th></tr></thead>
<tbody>
{rows}
</tbody></table></section>
<p>{INTERVALS} A lead of 400 points means winning ten times as often at the same table.</p>
{f"<h2>Dropped</h2><ul>{''.join(dropped)}</ul>" if dropped else ""}
{f"<h2>Faults</h2>{''.join(map(_failure, report.faults))}" if report.faults else ""}
</html>
"""


def _row(rank: int, one: Standing, axis: _Axis) -> str:
    ranked = one.games and not one.dropped
    low, high = one.interval
    chart = f'<svg aria-hidden="true">{axis.bar(one)}</svg>' if ranked else "dropped" if one.dropped else ""
    rating, interval = (f"{one.rating:.0f}", f"{low:.0f} to {high:.0f}") if ranked else ("", "")
    return (
        f'<tr class="{"dropped" if one.dropped else ""}"><td>{rank if ranked else ""}</td>'
        f'<td class="name">{escape(one.name)}</td><td>{rating}</td><td class="chart">{chart}</td>'
        f"<td>{interval}</td><td>{one.games:,}</td><td>{one.win_rate:.1%}</td><td>{one.faults:,}</td></tr>"
    )


def _failure(failure: Failure) -> str:
    return f"<pre>{escape('\n'.join(failure.lines()).strip())}</pre>"
