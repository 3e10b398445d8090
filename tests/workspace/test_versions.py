import subprocess
import sys
from contextlib import suppress

from hypothesis import given, settings

from taxotui.models.errors import EditError, TaxotuiError
from taxotui.models.taxonomy import edits as e
from taxotui.workflows import branches, history, merging
from taxotui.workflows.editor import Editor
from taxotui.workflows.graph import draw_graph
from tests.projects import committed, draft_edits, project_of, reopened
from tests.trees import assert_sound, meaning, random_edit, random_taxonomy, seeds


@settings(max_examples=4)
@given(seeds)
def test_a_stored_version_never_changes(workspace, rng):
    first = random_taxonomy(rng)
    project = project_of(workspace, first, f"t{len(workspace.path.name)}{workspace.stamp()}")
    expected, names = {1: meaning(first)}, ["main"]
    for turn in range(14):
        editor, old = Editor(project), rng.choice(list(expected))
        for _ in range(4):
            with suppress(EditError):
                editor.edit(random_edit(rng, editor.draft.taxonomy))
        with suppress(TaxotuiError):
            match rng.choice(["commit"] * 4 + ["rollback", "revert", "branch", "switch", "merge"]):
                case "commit":
                    editor.save()
                    expected[history.commit(project, "Edit").version] = meaning(editor.draft.taxonomy)
                case "rollback":
                    expected[history.rollback(project, old).version] = expected[old]
                case "branch":
                    names.append(branches.create_branch(project, f"b{turn}", old, switch=True).name)
                case "switch":
                    branches.switch_branch(project, rng.choice(names))
                case action:
                    workflow = merging.revert if action == "revert" else merging.merge_branch
                    made = workflow(project, old, rng.choice(["ours", "theirs"])).version
                    expected[made] = meaning(project.load(made))
    shared = reopened(project)
    for version in rng.sample(list(expected), len(expected)):
        assert_sound(fresh := reopened(project).load(version))
        assert meaning(fresh) == meaning(shared.load(version)) == expected[version]


def test_undo_and_redo_survive_a_restart(shop):
    draft_edits(shop, e.Rename("Cups", "A"), e.Rename("Cups", "B"), e.Remove("Garden"))
    for action, label, size in ((Editor.undo, "B", 9), (Editor.undo, "A", 9), (Editor.redo, "B", 9)):
        editor = Editor(reopened(shop))
        action(editor)
        editor.save()
        assert (reopened(shop).load().label("Cups"), reopened(shop).load().size) == (label, size)
    draft_edits(shop, e.Rename("Mugs", "C"))
    assert [step.description[:6] for step in Editor(reopened(shop)).draft.steps] == ["Rename"] * 3


def test_a_stale_editor_replays_its_edits_and_reports_those_that_no_longer_fit(shop):
    slow = Editor(shop)
    slow.edit(e.Move("Garden", "Boats"))
    slow.edit(e.Rename("Cups", "Beakers"))
    committed(reopened(shop), e.Move("Boats", "Garden"))
    assert ["own descendant" in str(refusal) for refusal in slow.save()] == [True]
    for taxonomy in (slow.draft.taxonomy, reopened(shop).load()):
        assert (taxonomy.path("Boats"), taxonomy.label("Cups")) == ("Garden > Boats", "Beakers")


def test_an_undo_never_takes_back_someone_elses_edit(shop):
    draft_edits(shop, e.Rename("Cups", "Mine"))
    slow = Editor(shop)
    slow.undo()
    draft_edits(reopened(shop), e.Rename("Mugs", "Theirs"))
    assert len(slow.save()) == 1 and reopened(shop).load().label("Mugs") == "Theirs"


def test_writers_in_several_processes_lose_no_update(shop):
    command = [sys.executable, "-m", "taxotui", "--db", shop.workspace.path, "edit", "add"]
    writers = [subprocess.Popen([*command, f"New {number}"]) for number in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert reopened(shop).load().size == 13


def test_ids_are_never_reused_across_branches_or_after_a_rollback(shop):
    additions = [e.Add("Tea") for _ in range(3)]
    committed(shop, additions[0])
    history.rollback(shop, 1)
    committed(shop, additions[1])
    branches.create_branch(shop, "other", 1, switch=True)
    committed(shop, additions[2])
    assert len({shop.load(version).children()[-1] for version in (2, 4, 5)}) == 3


def test_the_graph_shows_a_branch_and_its_merge(shop):
    branches.create_branch(shop, "side", switch=True)
    committed(shop, e.Rename("Cups", "A"), message="On the side")
    branches.switch_branch(shop, "main")
    committed(shop, e.Rename("Mugs", "B"))
    merging.merge_branch(shop, "side")
    assert draw_graph(history.log(shop)) == ["●─╮", "● │", "│ ●", "●─╯"]
    blamed = [(entry.version.message, entry.change.kind) for entry in history.blame(shop, "Cups")]
    assert blamed == [("On the side", "renamed"), ("Start", "added")]
