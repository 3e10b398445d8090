"""The installed program in a real pseudo-terminal."""

import os
import select
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, *arguments):
        self._terminal, its_end = pty.openpty()
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "30"}
        command = [sys.executable, "-m", "taxotui", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, stdin=its_end, stdout=its_end, stderr=its_end, env=environment
        )
        os.close(its_end)

    def type(self, keys, *awaited):
        """Sends the keys, and reads on until each of the texts has been drawn, in order."""
        os.write(self._terminal, keys.encode())
        seen = b""
        for text in map(str.encode, awaited):
            while text not in seen:
                assert select.select([self._terminal], [], [], 60)[0], (text, seen[-2000:])
                seen += os.read(self._terminal, 65536)
            seen = seen.partition(text)[2]


def test_saved_edits_survive_sigkill_and_a_rollback_restores_the_export(shop, taxotui):
    first = taxotui("export", "--format", "jsonl")
    app = Terminal("--db", shop.workspace.path)
    app.type("", "Kitchen")
    app.type("rGalley\rjmboats\r/mugs\rMpans\r", "3 edits", "saved")
    assert "Boats > Cups" in taxotui.paths()
    app.process.kill()
    app.process.wait()

    app = Terminal("--db", shop.workspace.path)
    app.type("", "3 edits")
    app.type("ucTwo edits\r2Gr\r", "Rolled back to v1")
    app.type("q", "\x1b[?1049l")
    assert app.process.wait() == 0
    assert taxotui.json("diff", "v1", "v2")["counts"] == {"renamed": 1, "moved": 1}
    assert taxotui("export", "--format", "jsonl") == first


def test_the_demo_shows_the_whole_loop_without_a_key():
    app = Terminal("demo")
    app.type("", "Review (29)")
    app.type("3Y\rc\r", "Committed v2")
    app.type("q", "\x1b[?1049l")
    assert app.process.wait() == 0
