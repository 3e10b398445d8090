import os
import resource
import signal
import subprocess
from pathlib import Path

import duckdb
import pytest

from benchmarks import crashes
from benchmarks.terminal import TAXOTUI
from benchmarks.workspaces import made_up
from taxotui.models.taxonomy import edits as e
from taxotui.storage.workspace import Workspace
from tests.projects import CommandLine, committed, draft_edits, with_texts
from tests.tui.driver import running


def start(workspace, *arguments, **options):
    command = [*TAXOTUI, "--db", workspace.path, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def test_sigkill_loses_nothing_that_was_called_saved(tmp_path):
    assert crashes.survive(tmp_path, rounds=10, seed=1) > 0


async def test_the_app_and_several_commands_at_once_lose_no_update(shop, taxotui):
    async with running(shop.workspace) as user:
        writers, typed = [start(shop.workspace, "edit", "add", f"Command {n}") for n in range(4)], 0
        while any(writer.poll() is None for writer in writers):
            await user.type(f"oApp {typed}\n\x1b")
            typed += 1
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 4
    assert {*(f"Command {n}" for n in range(4)), *(f"App {n}" for n in range(typed))} < set(taxotui.paths())


def test_a_full_disk_gets_one_line_and_harms_nothing(shop, taxotui, tmp_path):
    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    command = start(shop.workspace, "import", made_up(tmp_path, 3000), preexec_fn=fill)
    (message,) = command.communicate()[1].splitlines()
    assert command.returncode == 1 and "Check the disk's free space" in message
    assert [listing["name"] for listing in taxotui.json("list")] == ["shop"] and taxotui.json("doctor")["ok"]


def test_a_read_only_workspace_can_be_read_but_says_why_it_cannot_be_written(shop, tmp_path):
    # Root may write anywhere, unless it gives that power up.
    plain_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    shop.workspace.path.chmod(0o444)
    tmp_path.chmod(0o555)
    try:
        reading, writing = (
            subprocess.run(
                [*plain_user, *TAXOTUI, "--db", shop.workspace.path, *step], capture_output=True, text=True
            )
            for step in (["tree"], ["edit", "add", "Tea"])
        )
    finally:
        tmp_path.chmod(0o755)
    assert "Kitchen" in reading.stdout
    assert writing.returncode == 1 and "permissions" in writing.stderr and writing.stderr.count("\n") == 1


def test_a_closed_pipe_and_ctrl_c_end_quietly(workspace, taxotui, tmp_path):
    taxotui("import", made_up(tmp_path, 20_000))
    for stop in (lambda command: command.stdout.close(), lambda command: command.send_signal(signal.SIGINT)):
        with start(workspace, "tree") as command:
            command.stdout.readline()
            stop(command)
            command.stdout.closed or command.stdout.read()
            assert command.stderr.read().strip() == "" and command.wait() in (1, 130, 141)


def test_a_pipe_gets_utf8_under_any_code_page(shop):
    draft_edits(shop, e.Add("茶"))
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments in (["tree"], ["export", "--format", "csv"]):
        assert "茶" in start(shop.workspace, *arguments, env=windows, encoding="utf-8").communicate()[0]


def test_a_backup_holds_drafts_and_models_and_never_overwrites(shop, taxotui, capsys):
    with_texts(shop)
    taxotui("train")
    draft_edits(shop, e.Rename("Cups", "Teacups"))
    taxotui("backup", "copy.duckdb")
    assert "exists already" in taxotui.fails("backup", "copy.duckdb")
    expected = taxotui.paths(), taxotui.json("evaluate")["macro_f1"]
    taxotui("taxonomy", "delete", "shop", "--yes")
    restored = CommandLine(Workspace(Path("copy.duckdb")), capsys)
    assert (restored.paths(), restored.json("evaluate")["macro_f1"]) == expected and restored.json("doctor")[
        "ok"
    ]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DELETE FROM _concepts WHERE id = 'Boats'", "v2 has 8 concepts, but was stored with 9"),
        ("UPDATE _concepts SET parents = ['Woks'] WHERE id = 'Pans'", "form a cycle"),
        ("DELETE FROM _versions WHERE version = 1", "missing"),
    ],
)
def test_doctor_finds_damage(shop, taxotui, damage, message):
    committed(shop, e.Rename("Cups", "Teacups"))
    assert "2 versions" in taxotui("doctor")
    with duckdb.connect(shop.workspace.path) as connection:
        connection.execute(damage)
    status, out = taxotui._run(["doctor"])
    assert status == 3 and message in out


def test_completion_and_version():
    def output(*arguments, **environment):
        return subprocess.check_output([*TAXOTUI, *arguments], text=True, env=os.environ | environment)

    assert "complete " in output("completion", "bash") and output("--version").startswith("taxotui 0.")
    assert "rollback" in output(_TAXOTUI_COMPLETE="bash_complete", COMP_WORDS="taxotui ro", COMP_CWORD="1")
