"""`duckhall quest`."""

from pathlib import Path

import click


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH...")
def quest(paths: tuple[Path, ...]) -> None:
    """Check Duckgeon quest files.

    Each PATH is a file or a folder of them. A host offers a folder with `duckhall serve --quests FOLDER`.
    """
    from duckhall.games.duckgeon.library import own_quests, quest_files
    from duckhall.protocol.duckgeon.view import DUCK_IDS

    files = [file for path in paths for file in (quest_files(path) if path.is_dir() else [path])]
    for id, found in own_quests(files).items():
        click.echo(f"{id}: {found.title} is ready to play.")
        for plan in found.plans:
            room = plan.room
            counts = [sum(spawn.ducks <= n for spawn in plan.spawns) for n in range(1, len(DUCK_IDS) + 1)]
            snares = "".join(f"; {snare.title}" for snare in room.snares)
            click.echo(
                f"  {room.number}. {room.title}: {len(room.map[0])} by {len(room.map)}; "
                f"Beasties for 1 to {len(counts)} ducks: {' '.join(map(str, counts))}{snares}"
            )
