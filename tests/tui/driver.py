"""The app as a user meets it: keys go in, and the screen is read."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from taxotui.config import load_config
from taxotui.storage.workspace import Workspace
from taxotui.tui.app import Workbench
from taxotui.tui.commands import COMMANDS
from taxotui.tui.launch import PATIENCE, load
from taxotui.tui.memory import Memory
from tests.trees import outline


@asynccontextmanager
async def running(workspace, size=(100, 30)):
    config, memory = load_config(db=workspace.path), Memory.load()
    app = Workbench(config, memory, load(Workspace(config.db, PATIENCE), None, config, memory))
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(app, pilot)
        await user.wait()
        yield user
        # As when a user quits. Left to itself, `run_test` closes the screens while workers still draw.
        app.exit()
        await user.until(lambda: not app.is_running)


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def wait(self, *, for_background=True):
        """Until every key has had its effect, and that is saved and drawn."""
        app = self.app

        def busy():
            working = any(worker.group == "background" for worker in app.workers) or app.desk.unsaved
            return app.is_running and (not app.keyboard.idle or (for_background and working))

        for _ in range(2):
            await self.until(lambda: not busy())
            if app.is_running:
                await self.pilot.pause(0)

    async def until(self, condition):
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(0.002)

    async def press(self, *keys, for_background=True):
        await self.pilot.press(*keys)
        await self.wait(for_background=for_background)

    async def do(self, *ids, for_background=True):
        """Runs commands by pressing their keys."""
        for id in ids:
            keys = self.app.keymap.by_command[id]
            key = next((k for k in keys if len(k) > 1), keys[0]) if self.app.typing else keys[0]
            assert self.app.keymap.command(key, self.app.frame.scopes()) is COMMANDS[id]
            await self.press(key, for_background=for_background)

    async def type(self, text):
        """All at once, as a fast typist or a script would. A newline is Enter."""
        names = {"\n": "enter", "\t": "tab", " ": "space", "\x1b": "escape"}
        for character in text:
            self.app.post_message(events.Key(names.get(character, character), character))
        await self.pilot.pause(0)
        await self.wait()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause(0)
        await self.wait()

    async def go(self, label):
        await self.type(f"/{label}\n\x1b")
        assert self.cursor == label

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def status(self):
        return "".join(text for text, _ in self.app.frame.status.left)

    @property
    def taxonomy(self):
        return self.app.frame.tree_tab.taxonomy

    @property
    def outline(self):
        return outline(self.taxonomy)

    @property
    def cursor(self):
        return self.taxonomy.label(self.app.frame.tree_tab.view.concept)

    @property
    def rows(self):
        """The labels that the tree's folds leave in view."""
        folded = self.app.frame.tree_tab.view.outline
        return [self.taxonomy.label(folded.trail_at(index)[-1]) for index in range(len(folded))]

    def children(self, id):
        return [self.taxonomy.label(child) for child in self.taxonomy.children(id)]
