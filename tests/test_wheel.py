"""The package as a stranger gets it: installed elsewhere, without extras, beside a `models.py` of theirs."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal

ROOT = Path(__file__).parents[1]
pytestmark = [pytest.mark.wheel, pytest.mark.timeout(900)]


def build(source, folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, source], check=True
    )
    return next(Path(folder).glob("*.whl"))


def test_a_git_url_gives_a_whole_package():
    with zipfile.ZipFile(build(f"git+{ROOT.as_uri()}", "from-git")) as wheel:
        names = set(wheel.namelist())
    assert {
        "taxotui/schema.sql",
        "taxotui/storage/workspace.py",
        "taxotui/models/placement/prior.npz",
    } < names
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"taxotui"}


def test_a_plain_install_does_the_main_jobs(monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    subprocess.run(["env/bin/pip", "install", "-q", build(ROOT, "built")], check=True)
    Path("models.py").write_text("raise RuntimeError('This is the user\\'s own module')")
    monkeypatch.setenv("PYTHONPATH", os.getcwd())  # noqa: PTH109
    monkeypatch.setenv("TAXOTUI_DB", "demo.duckdb")
    monkeypatch.setenv("TAXOTUI_CACHE", "cache")

    def taxotui(*arguments):
        return json.loads(subprocess.check_output(["env/bin/taxotui", *arguments, "--json"]))

    app = Terminal("env/bin/taxotui", "demo", "--db", "demo.duckdb")
    app.type("", "Review (29)")
    app.type("3Y\rc\r", "Committed v2")
    app.type("4", "TPM by version")
    app.type("5tr", "Run 1 is ready")
    app.kill()
    Path("terms.csv").write_text("label\nCat scratching posts\n")
    assert taxotui("expand", "terms.csv", "--offline")["placements"][0]["parent"] == "Cats"
    assert 0 < taxotui("metrics")["tpm"] < 1 and taxotui("evaluate")["macro_f1"] > 0.6
    assert (
        taxotui("export", "-o", "shop.ttl")["concepts"]
        == taxotui("import", "shop.ttl", "--name", "shop")["concepts"]
    )
    tuned = subprocess.run(["env/bin/taxotui", "train", "--recipe", "tuned"], capture_output=True, text=True)
    assert tuned.returncode == 1 and "pip install '.[train]'" in tuned.stderr
