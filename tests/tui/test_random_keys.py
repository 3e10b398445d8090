"""RANDOM_KEY_ROUNDS asks for more rounds than the six that run by default."""

import os
import random

import pytest
from textual.events import Key

from taxotui.models.taxonomy.edits import Rename
from taxotui.tui.commands import COMMANDS
from taxotui.tui.dialogs.files import PickFile
from taxotui.workflows.demo import prepare_demo
from taxotui.workflows.project import Project
from taxotui.workflows.taxonomies import list_taxonomies
from tests.projects import committed
from tests.trees import AWKWARD, assert_sound
from tests.tui.driver import running

KEYS_A_ROUND = 150
ALL_KEYS = sorted({key for command in COMMANDS.values() for key in command.keys})
# Quitting ends the test, training starts processes, and the menus and the palette lead to both.
LEFT_OUT = {"app.quit", "app.menu", "app.palette", "classifier.train", "classifier.resume"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_KEY_ROUNDS", 6))))
async def test_random_keys_and_sizes_never_crash_it(workspace, seed):
    rng, project = random.Random(seed), prepare_demo(workspace, "tester")
    ids = [id for _, id in project.load().walk()]
    committed(project, *(Rename(id, label) for id, label in zip(ids, AWKWARD, strict=False)))
    async with running(workspace) as user:
        app = user.app
        await user.press(str(seed % 6 + 1))
        for _ in range(KEYS_A_ROUND):
            scopes = app.frame.scopes()
            local = [
                key for c in COMMANDS.values() if c.scope in scopes and c.scope != "app" for key in c.keys
            ]
            key = rng.choice(rng.choice([local, local, ["enter", "enter", "escape", "tab"], ALL_KEYS]))
            # A random path could lead out of the test's folder.
            if isinstance(app.screen, PickFile) or (key in "/~" and not app.at_rest):
                key = "escape"
            if (command := app.keymap.command(key, scopes)) is None or command.id not in LEFT_OUT:
                app.post_message(Key(key, key if len(key) == 1 else None))
                await user.wait(for_background=False)
            if rng.random() < 0.05:
                await user.pilot.resize_terminal(rng.randrange(20, 170), rng.randrange(6, 50))
        await user.wait()
        assert app.is_running
    for listing in list_taxonomies(workspace):
        assert_sound(Project.open(workspace, listing.name, "tester").load())
