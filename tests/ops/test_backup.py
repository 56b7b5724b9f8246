"""The deployment page's commands for backup and restore, as they stand there."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

from duckhall.lab.process import ServerProcess
from duckhall.server.ops.prune import Kind, prune
from tests.rigs.wire import step

PAGE = (Path(__file__).parents[2] / "docs/deployment.md").read_text()


def run(purpose, data, folder):
    commands = re.search(f"```sh\n# {purpose}.*?\n(.*?)```", PAGE, re.DOTALL)[1]
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=os.environ | {"DATA": str(data)}, check=True)


async def test_a_backup_of_a_running_server_restores_its_games_as_they_were(wires, tmp_path):
    with ServerProcess(data=tmp_path / "my games") as server:
        players = await wires.table(server, server)
        await step(players)
        saved = players[0].last
        run("Back up", server.data, tmp_path)
        await step(players)
        server.stop()
        run("Restore", server.data, tmp_path)

        for _ in range(2):  # what is played after a restore must outlast the next restart
            server.start()
            for index, old in enumerate(players):
                players[index] = await wires(server, token=old.token)
                await players[index].enter("join", room=old.room)
                assert (players[index].last["mark"], players[index].last["view"]) == (
                    saved["mark"],
                    saved["view"],
                )
            await step(players)
            saved = players[0].last
            server.stop()


async def test_a_folder_that_was_just_restored_can_be_pruned(wires, tmp_path):
    with ServerProcess() as server:
        await wires.table(server, server)
        run("Back up", server.data, tmp_path)
    (restored := tmp_path / "restored").mkdir()
    run("Restore", restored, tmp_path)
    found = await asyncio.to_thread(prune, "", restored, 1, set())
    assert found.counts == {Kind.RECENT: 1}
