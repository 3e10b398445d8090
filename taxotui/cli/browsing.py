"""Commands that read a taxonomy: tree, show, search."""

from collections.abc import Iterator
from typing import Any

import click

from taxotui.cli.base import Context, Styled, aligned, cli, command, note

_SHOWN_IN = "The language to show labels in."


@command(cli, language=_SHOWN_IN)
@click.argument("ref", default="draft")
@click.option("--under", metavar="CONCEPT", help="Show only what is under this.")
@click.option("--depth", type=click.IntRange(1), help="Show only this many levels.")
def tree(context: Context, ref: str, under: str | None, depth: int | None) -> None:
    """Print the hierarchy. A concept with several parents is under each."""
    from taxotui.models.taxonomy.concept import ROOT
    from taxotui.models.taxonomy.lookup import find_concept

    taxonomy, language = context.project.load(ref), context.config.language
    top = find_concept(taxonomy, under, language) if under else ROOT
    rows = list(taxonomy.walk(top, repeat=True, levels=depth))
    concepts = taxonomy.many({id for _, id in rows})
    translation = taxonomy.translation(language)
    records = [
        {
            "id": id,
            "key": (concept := concepts[id]).key,
            "label": concept.wording(translation).label or concept.name,
            "depth": level + 1,
            "parents": concept.parents,
            "deprecated": concept.deprecated,
        }
        for level, id in rows
    ]

    def line(record: dict[str, Any]) -> Any:
        return "  " * (record["depth"] - 1) + record["label"] + "  (deprecated)" * record["deprecated"]

    context.report(records, map(line, records))


@command(cli, language=_SHOWN_IN)
@click.argument("concept")
@click.argument("ref", default="draft")
def show(context: Context, concept: str, ref: str) -> None:
    """Print all that is known of one concept."""
    from taxotui.models.taxonomy.concept import Concept
    from taxotui.models.taxonomy.fields import differing_fields
    from taxotui.models.taxonomy.lookup import find_concept
    from taxotui.workflows.examples import counts_in, labelling

    taxonomy, language = context.project.load(ref), context.config.language
    found = taxonomy[id := find_concept(taxonomy, concept, language)]
    path = taxonomy.path(id, language) if found.in_tree else None
    children, examples = taxonomy.children(id), counts_in(taxonomy, labelling(context.project)).own.get(id, 0)
    record = found._asdict() | found.to_record() | {"path": path, "children": children, "examples": examples}
    wording = found.wording(taxonomy.translation(language))
    record |= {name: text for name, text in wording._asdict().items() if text}

    def rows() -> Iterator[tuple[str, str]]:
        yield from (("path", path or "(outside the hierarchy)"), ("id", id))
        for field in differing_fields(Concept(id), found):
            yield str(field).replace("_", " ", 1), field.show(found, taxonomy) or ""
        yield from (("also under", taxonomy.path(parent, language)) for parent in found.parents[1:])
        if found.deprecated:
            yield "status", "deprecated"
        yield from (("replaced by", taxonomy.path(heir, language)) for heir in found.replaced_by)
        if children:
            yield "children", "; ".join(taxonomy.label(child, language) for child in children)
        if examples:
            yield "examples", f"{examples:,}"

    context.report(record, aligned(list(rows())))


@command(cli, language=_SHOWN_IN)
@click.argument("text")
@click.argument("ref", default="draft")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many to print.")
@click.option("--meaning", is_flag=True, help="By what the text means, through the encoder.")
def search(context: Context, text: str, ref: str, limit: int, meaning: bool) -> None:
    """Find concepts by label, synonym or key, forgiving typos."""
    from taxotui.models.taxonomy import search as index

    taxonomy, language = context.project.load(ref), context.config.language
    if meaning:
        from taxotui.cli.expanding import ranker_for

        found = ranker_for(context, taxonomy, adapt=False).by_meaning(text, limit)
    else:
        found = index.search(taxonomy, text, limit)
    records: list[dict[str, Any]] = [
        {
            "id": (id := hit.concept_id),
            "key": taxonomy[id].key,
            "label": taxonomy.label(id, language),
            "path": taxonomy.path(id, language),
            "field": hit.field,
            "text": hit.text,
        }
        for hit in found.hits
    ]
    lines = (
        Styled.of(r["path"], "  ", ("" if r["field"] == "label" else f"{r['field']}: {r['text']}", "dim"))
        for r in records
    )
    context.report(records, lines)
    if not found.total:
        note(f"Nothing matches “{text}”.")
    elif found.total > len(records):
        note(f"These are the best {len(records):,} of {found.total:,}. --limit shows more.")
