"""`make fuzz`: run each parser's fuzzer for a while, under a cap on memory."""

import resource
import sys
import traceback
from collections import Counter
from random import Random
from time import monotonic, process_time

import click
import pytest

from duckhall.lab.process import ServerProcess

from .targets import TARGETS

MEMORY_BYTES = 512 * 2**20
SLOW_SECONDS = 1


@click.command(context_settings={"show_default": True})
@click.argument("targets", nargs=-1, type=click.Choice(TARGETS))
@click.option("--seconds", default=120.0, help="For each target.")
@click.option("--first", default=0, help="The seed of the first case. A fault is printed with its own.")
def main(targets, seconds, first):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))  # the server inherits it
    faults = Counter()
    # A quick match that lasted would keep later cases waiting for the seats of earlier ones.
    with ServerProcess("--no-rate-limits", "--quick-seconds", "0.001") as server:
        for name in targets or TARGETS:
            seed, accepted, ends = first, 0, monotonic() + seconds
            while monotonic() < ends:
                began = process_time()
                try:
                    accepted += TARGETS[name](Random(seed), server.url)
                    assert process_time() - began < SLOW_SECONDS, "It was slow."
                except (Exception, pytest.fail.Exception) as error:
                    place = name, type(error), traceback.extract_tb(error.__traceback__)[-1].lineno
                    faults[place] += 1
                    if faults[place] == 1:
                        click.echo(f"{name} --first {seed}\n{traceback.format_exc(-3)[-1500:]}")
                seed += 1
            click.echo(f"{name}: {seed - first:,} cases, of which {accepted:,} were accepted")
        errors = [line for line in server.output.splitlines() if '"level": "error"' in line]
    click.echo("\n".join([*errors[:3], f"{faults.total() + len(errors)} faults"]))
    sys.exit(bool(faults or errors))


main()
