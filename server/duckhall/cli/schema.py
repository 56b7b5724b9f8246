import click


@click.command()
@click.argument("games", metavar="[GAME]...", nargs=-1)
@click.option("--asyncapi", "as_asyncapi", is_flag=True, help="Print the AsyncAPI document instead.")
def schema(games: tuple[str, ...], as_asyncapi: bool) -> None:
    """Print the protocol's JSON Schema. It covers these games, or else all that are installed.

    A GAME is an id, or file.py.
    """
    import json

    from duckhall.games import installed, load_game
    from duckhall.protocol import schema

    types = [game.types for game in (map(load_game, games) if games else installed().values())]
    click.echo(json.dumps(schema.asyncapi(types) if as_asyncapi else schema.schema(types), indent=2))
