from pathlib import Path

import pytest

from taxotui.config import user_file
from taxotui.tui.commands import COMMANDS
from taxotui.tui.keymap import Keymap


def write_user_file(text):
    user_file().parent.mkdir(parents=True, exist_ok=True)
    user_file().write_text(text)


def test_each_value_comes_with_its_source(taxotui, monkeypatch):
    write_user_file('author = "team"\ntheme = "nord"\nlanguage = "fi"\n[keys]\ntree.rename = "e"')
    Path("taxotui.toml").write_text('theme = "light"\nlanguage = "sv"\nkeys."tree.move" = ["v"]')
    monkeypatch.setenv("TAXOTUI_LANGUAGE", "de")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-secret-value")
    shown = {key: (entry["value"], entry["source"]) for key, entry in taxotui.json("config").items()}
    assert shown["author"] == ("team", str(user_file())) and shown["keys.tree.rename"][0] == "e"
    assert (shown["theme"], shown["keys.tree.move"]) == (
        ("light", "./taxotui.toml"),
        (["v"], "./taxotui.toml"),
    )
    assert (shown["language"], shown["db"][1]) == (("de", "TAXOTUI_LANGUAGE"), "--db")
    assert shown["llm.profiles.anthropic.provider"] == ("anthropic", "ANTHROPIC_API_KEY")
    assert "sk-secret" not in taxotui("config")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('thme = "dark"', "no setting “thme”. Did you mean “theme”"),
        (
            '[llm.profiles.a]\nprovider = "openai"\nmodel = "m"\napi_key = "sk-secret"',
            "“llm.profiles.a.api_key”",
        ),
        ('[keys]\ntree.renam = "e"', "Did you mean “tree.rename”"),
        ('[keys]\ntree.rename = "ctrl-r"', "is not a key"),
        ('[keys]\ntree.rename = "e"\napp.undo = "e"', "to both"),
        ("[llm]\nspending_cap_usd = -1", "llm.spending_cap_usd"),
        ("theme = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_refused_by_name(taxotui, text, words):
    write_user_file(text)
    assert words in taxotui.fails("list") and "sk-secret" not in taxotui.notes


@pytest.mark.parametrize("text", ['db = "x"', '[llm.profiles.a]\nprovider = "openai"\nmodel = "m"'])
def test_a_file_in_the_current_folder_cannot_redirect_anything(taxotui, text):
    Path("taxotui.toml").write_text(text)
    assert "may set only" in taxotui.fails("list")
    assert taxotui.json("--config", "taxotui.toml", "list") == []


def test_the_starter_file_is_valid_with_every_line_uncommented(taxotui):
    taxotui("config", "--init")
    assert "exists already" in taxotui.fails("config", "--init")
    lines = user_file().read_text().splitlines()
    write_user_file(
        "\n".join(line[2:] if " = " in line or line.startswith("# [llm") else line for line in lines)
    )
    assert len([key for key in taxotui.json("config") if key.startswith("keys.")]) == len(COMMANDS)


def test_every_command_has_a_key_of_its_own_and_every_chord_a_plain_twin():
    keymap = Keymap({})
    for command in COMMANDS.values():
        assert all(keymap.command(key, [command.scope]) is command for key in command.keys)
        assert any("ctrl+" not in key and "alt+" not in key for key in command.keys), command.id


def test_a_remapped_key_is_taken_from_its_usual_command():
    keymap = Keymap({"app.undo": "r"})
    assert (
        keymap.command("r", ["tree", "app"]).id == "app.undo" and keymap.command("u", ["tree", "app"]) is None
    )
