"""`make bench`: run the parts that were named, print their tables, and write them to the docs if asked."""

import re
import signal
import sys
from dataclasses import dataclass

import click

from . import offline, race, report, scale, wide
from .chart import chart
from .neighbours import late_watchers, neighbours
from .processes import LOAD_CORE, Failed, allow_many_sockets, output, pin
from .ratios import ratios
from .servers import SERVERS

COMPARISONS = {"moves": race.moves, "memory": race.memory, "offline": offline.playouts}
SURVEYS = {"wide": wide.MEASURES, "scale": (*scale.MEASURES, late_watchers)}
MEASURES = {measure.__name__: measure for measures in SURVEYS.values() for measure in measures}
PARTS = [*COMPARISONS, *SURVEYS, "duckgeon", "neighbours"]


@dataclass(frozen=True)
class Settings:
    servers: tuple[str, ...]
    rates: tuple[int | None, ...]
    seconds: int
    repeats: int
    attach: str | None
    small: bool

    def count(self, full):
        return full // 20 if self.small else full


def read_rates(context, parameter, rates):
    if not all(re.fullmatch(r"max|[1-9]\d*", rate) for rate in rates):
        raise click.BadParameter("a rate is a whole number above 0, or max")
    return tuple(None if rate == "max" else int(rate) for rate in rates)


@click.command(
    context_settings={"show_default": True},
    help=f"Run the benchmark, or these PARTS of it: {', '.join(PARTS)}. "
    f"One measure of wide or scale can be named too: {', '.join(MEASURES)}.",
)
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, *MEASURES]), metavar="[PARTS]...")
@click.option("--server", "servers", multiple=True, type=click.Choice(SERVERS), help="Only this. Repeatable.")
@click.option(
    "--rate",
    "rates",
    multiple=True,
    default=["1000", "3000", "max"],
    callback=read_rates,
    help="Moves a second, or max. Repeatable.",
)
@click.option("--seconds", default=20, type=click.IntRange(1), help="The length of each measurement.")
@click.option("--repeats", default=3, type=click.IntRange(1), help="Runs behind each median.")
@click.option(
    "--attach",
    metavar="COMMAND",
    help="Run this while Duckhall is under load, such as 'py-spy record -p {pid} -d {seconds} -o flame.svg'.",
)
@click.option("--small", is_flag=True, help="Cut the counts in wide and scale to a twentieth, to try them.")
@click.option("--write", is_flag=True, help="Put the tables and the chart into docs/performance.md.")
def main(parts, servers, write, **options):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    pin(LOAD_CORE)
    allow_many_sockets()
    settings = Settings(servers or tuple(SERVERS), **options)
    if write and (servers or settings.small or settings.attach):
        raise click.UsageError("--write is for whole runs: leave out --server, --small and --attach.")
    failed = False
    for name, text in sections(parts or PARTS, settings, write):
        click.echo(f"\n## {name.replace('_', ' ').capitalize()}\n\n{text}\n")
        failed |= report.FAILED in text
        if write and name in [*PARTS, "hardware"]:
            report.write(name, text)
    sys.exit(failed)


def sections(parts, settings, write):
    found = {}
    for part in parts:
        if part in COMPARISONS:
            found[part], text = COMPARISONS[part](settings)
        elif part == "duckgeon":
            text = duckgeon()
        elif part == "neighbours":
            text = neighbours(settings)
        else:
            text = report.survey(SURVEYS.get(part) or [MEASURES[part]], settings)
        yield part, text
    whole = found.keys() == COMPARISONS.keys()
    if text := ratios(**found):
        yield "ratios", text
    if whole:
        yield "hardware", report.hardware(settings)
        if write:
            report.draw(chart(found["moves"], found["memory"]))


def duckgeon():
    try:
        return output(sys.executable, "-m", "tests.bench.duckgeon").strip()
    except Failed as error:
        return report.failure(error)


if __name__ == "__main__":
    main()
