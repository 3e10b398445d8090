"""Whether the workspace is whole, and what this machine can do. It sends and downloads nothing."""

import platform
from collections.abc import Iterator
from importlib import metadata
from typing import NamedTuple

from taxotui.config import Config
from taxotui.models.encoder.embedding.loading import fetched_encoder
from taxotui.models.encoder.embedding.runtime import provider_for, usable_cores
from taxotui.models.encoder.errors import has_extra, how_to_install
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.providers.keys import read_key
from taxotui.models.taxonomy.integrity import find_fault
from taxotui.models.words import count
from taxotui.storage import upkeep
from taxotui.storage.rows import BranchRow, TaxonomyRow, VersionRow
from taxotui.storage.workspace import FORMAT, Workspace
from taxotui.workflows import runs
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.project import Project

OK, NOTE, PROBLEM = "ok", "note", "problem"


class Finding(NamedTuple):
    topic: str
    status: str
    detail: str


def examine(workspace: Workspace, config: Config) -> list[Finding]:
    software = f"{metadata.version('taxotui')} on Python {platform.python_version()}"
    software += f", {count(usable_cores(), 'core')}"
    return [
        Finding("taxotui", OK, software),
        *check_workspace(workspace),
        *_models(config),
        *_profiles(config),
    ]


def check_workspace(workspace: Workspace) -> list[Finding]:
    if not workspace.exists:
        return [Finding("workspace", NOTE, f"{workspace.path} will be made by the first import.")]
    try:
        with workspace.read() as tx:
            upkeep.read_everything(tx)
            faults, rows, versions = list(upkeep.dangling(tx)), tx.rows(TaxonomyRow), len(tx.rows(VersionRow))
        with collector_paused():
            faults += [
                f"{row.name}: {fault}" for row in rows for fault in _faults(Project(workspace, row, ""))
            ]
    except TaxotuiError as error:
        faults = [str(error)]
    if faults:
        return [Finding("workspace", PROBLEM, fault) for fault in faults]
    content = f"{count(len(rows), 'taxonomy', 'taxonomies')}, {count(versions, 'version')}"
    return [Finding("workspace", OK, f"{workspace.path}: format {FORMAT}, {content}")]


def _faults(project: Project) -> Iterator[str]:
    with project.workspace.read() as tx:
        branches = tx.rows(BranchRow, taxonomy_id=project.id)
        drafts = [
            (project.draft(tx, branch), project.version(tx, branch.head).concepts) for branch in branches
        ]
    for draft, recorded in drafts:
        if draft.base.size != recorded:
            yield f"v{draft.head} has {count(draft.base.size, 'concept')}, but was stored with {recorded:,}"
        if fault := find_fault({concept.id: concept for concept in draft.taxonomy}):
            yield f"on {draft.branch}, {fault.message}"
    for listed in runs.list_runs(project):
        try:
            run = listed.open()
            if listed.status == runs.FINISHED:
                run.result()
        except TaxotuiError as error:
            yield str(error)


def _models(config: Config) -> Iterator[Finding]:
    try:
        yield Finding("device", OK, f"{config.device}: {provider_for(config.device)}")
    except TaxotuiError as error:
        yield Finding("device", PROBLEM, str(error))
    name = config.encoder or DEFAULT_ENCODER
    if fetched_encoder(name):
        yield Finding("encoder", OK, name)
    else:
        yield Finding(
            "encoder", NOTE, f"{name} is downloaded when first needed, or by `taxotui model fetch`."
        )
    for extra, purpose in (("train", "fine-tuning"), ("ray", "classifying on a cluster")):
        missing = f"Only {purpose} needs it. {how_to_install(extra)}"
        yield Finding(f"{extra} extra", *((OK, "installed") if has_extra(extra) else (NOTE, missing)))


def _profiles(config: Config) -> Iterator[Finding]:
    for name, profile in config.llm.profiles.items():
        try:
            read_key(profile)
            yield Finding(f"llm {name}", OK, f"{profile.model} at {profile.destination}")
        except TaxotuiError as error:
            yield Finding(f"llm {name}", PROBLEM, str(error))
    if not config.llm.profiles:
        yield Finding("llm", NOTE, "No key or profile is set. Prompts can still be pasted into any chat.")
