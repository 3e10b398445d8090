"""Quality checks on a version or the draft."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from taxotui.models.errors import EditError
from taxotui.models.quality.catalogue import Severity
from taxotui.models.quality.finding import Finding, Subject
from taxotui.models.quality.report import Report, run_checks
from taxotui.models.taxonomy.edits import Edit
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy
from taxotui.storage.metrics import text_changes
from taxotui.storage.rows import VersionRow
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.history import ancestry
from taxotui.workflows.states import State


def check(state: State, severities: Mapping[str, Severity]) -> Report:
    with collector_paused():
        return run_checks(Subject(state.tree, state.examples.own, _stale_translations(state)), severities)


def fixes(taxonomy: Taxonomy, findings: Iterable[Finding]) -> list[Edit]:
    """One for each concept, and only those that still fit after the ones before."""
    scratch, edits, done = Scratch(taxonomy), list[Edit](), set[str]()
    for finding in findings:
        if finding.fix and finding.concept_id not in done:
            try:
                for edit in finding.fix:
                    edit.apply(scratch)
                    edits.append(edit)
            except EditError:
                continue
            done.add(finding.concept_id)
    return edits


def _stale_translations(state: State) -> dict[str, list[str]]:
    """Those that have not been touched since the main text last was."""
    if not state.taxonomy.languages():
        return {}
    project = state.project
    with project.workspace.read() as tx:
        line = ancestry(
            {row.version: row for row in tx.rows(VersionRow, taxonomy_id=project.id)}, state.version
        )
        changes = [change for change in text_changes(tx, project.id) if change[0] in line]
    drafted = (c for c in state.uncommitted if c.concept_id and c.kind in ("renamed", "updated"))
    changes += [(state.version + 1, c.concept_id or "", c.field or "label") for c in drafted]
    latest: dict[str, dict[str, int]] = defaultdict(dict)
    for version, id, field in changes:
        latest[id][field] = version
    stale = {
        id: [
            f"{name}@{wording.language}"
            for wording in concept.translations
            for name in ("label", "definition", "scope_note")
            if getattr(wording, name)
            and latest[id].get(name, 0) > latest[id].get(f"{name}@{wording.language}", 0)
        ]
        for id, concept in state.taxonomy.many(latest).items()
    }
    return {id: fields for id, fields in stale.items() if fields}
