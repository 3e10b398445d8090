"""The installed program in a real pseudo-terminal."""

import re

from benchmarks.terminal import TAXOTUI, Terminal


def test_saved_edits_survive_sigkill_and_a_rollback_restores_the_export(shop, taxotui):
    first = taxotui("export", "--format", "jsonl")
    app = Terminal(*TAXOTUI, "--db", shop.workspace.path)
    app.type("", "Kitchen")
    app.type("rGalley\rjmboats\r/mugs\rMpans\r", "3 edits", "saved")
    assert "Boats > Cups" in taxotui.paths()
    app.kill()

    app = Terminal(*TAXOTUI, "--db", shop.workspace.path)
    app.type("", "3 edits")
    app.type("ucTwo edits\r2Gr\r", "Rolled back to v1")
    app.type("q", "\x1b[?1049l")
    assert app.process.wait() == 0
    assert taxotui.json("diff", "v1", "v2")["counts"] == {"renamed": 1, "moved": 1}
    assert taxotui("export", "--format", "jsonl") == first


def test_the_demo_shows_the_whole_loop_without_a_key():
    app = Terminal(*TAXOTUI, "demo")
    app.type("", "Review (29)")
    app.type("3Y\rc\r", "Committed v2")
    app.type("q", "\x1b[?1049l")
    assert app.process.wait() == 0


def test_no_color_draws_no_colour(shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    app = Terminal(*TAXOTUI, "--db", shop.workspace.path)
    app.type("", "Kitchen", "help")
    app.kill()
    assert all(
        red == green == blue for red, green, blue in re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", app.drawn)
    )
