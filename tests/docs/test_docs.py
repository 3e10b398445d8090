"""The docs are run: every `sh` block of the README and the tour, and every `sql` block."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from taxotui.config import load_config
from taxotui.workflows.demo import prepare_demo
from tests.docs.generate import DOCS, PAGES, page
from tests.tui.driver import running

ROOT = DOCS.parent


def blocks(path, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", path.read_text(encoding="utf-8"), re.S | re.M)
    assert found
    return found


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == page(name), "Run `make docs`."


def test_links_lead_somewhere():
    for path in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")
        ):
            text = (path.parent / (target or path.name)).read_text(encoding="utf-8")
            headings = {
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in re.findall("# (.*)", text)
            }
            assert not anchor or anchor in headings, f"{path.name}: {target}#{anchor}"


@pytest.mark.parametrize(("name", "made"), [("README.md", "shop.ttl"), ("docs/tour.md", "model/model.onnx")])
def test_the_commands_work(name, made, monkeypatch):
    Path("taxotui").mkdir()
    Path("taxotui/sample").symlink_to(ROOT / "taxotui" / "sample")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    script = "".join(blocks(ROOT / name, "sh"))
    done = subprocess.run(["bash", "-exc", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stderr[-2000:]
    assert Path(made).stat().st_size


async def test_the_tours_keys_work(workspace):
    prepare_demo(workspace, "you")
    steps = re.findall(r"^\| `(.*?)` \|.*\| (.*?) \|$", (DOCS / "tour.md").read_text(encoding="utf-8"), re.M)
    assert len(steps) > 10
    async with running(workspace, size=(120, 40)) as user:
        for keys, shown in steps:
            for part in keys.split("` `"):
                await user.type({"Enter": "\n", "Esc": "\x1b"}.get(part, part))
            await user.until(lambda shown=shown: shown in user.screen)


def test_the_queries_give_rows(workspace, taxotui):
    prepare_demo(workspace, "you")
    taxotui("review", "accept", "--all")
    taxotui("review", "commit")
    taxotui("metrics", "--trend")
    for query in blocks(DOCS / "sql.md", "sql"):
        assert taxotui.sql(query), query


@pytest.mark.parametrize("name", ["configuration.md", "providers.md"])
def test_the_settings_load(name, tmp_path):
    for text in blocks(DOCS / name, "toml"):
        (file := tmp_path / "config.toml").write_text(text, encoding="utf-8")
        assert str(file) in {setting.source for setting in load_config(file).settings()}
