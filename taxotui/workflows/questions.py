"""Ready SQL questions. `$taxonomy`, `$version` and `$label` stand for what the user is looking at."""

from string import Template
from textwrap import dedent

from taxotui.workflows.queries import quoted

QUESTIONS = {
    "The history, newest first": """
        SELECT version, origin, message, summary, author, created_at
        FROM versions WHERE taxonomy = $taxonomy
        ORDER BY version DESC""",
    "Every concept, with its path": """
        SELECT path, key, definition, id
        FROM concepts_at($taxonomy, $version) WHERE path IS NOT NULL
        ORDER BY path""",
    "The most-changed concepts": """
        SELECT arg_max(label, version) AS label, count(*) AS changes, list(DISTINCT kind) AS kinds, concept_id
        FROM changes WHERE taxonomy = $taxonomy AND version > 1
        GROUP BY concept_id ORDER BY changes DESC, label""",
    "What became of this label?": """
        SELECT version, kind, label, before, after, concept_id
        FROM changes
        WHERE taxonomy = $taxonomy AND concept_id IN (
            SELECT concept_id FROM changes WHERE lower($label) IN (lower(label), lower(before))
        )
        ORDER BY version""",
    "Every rename, with who and why": """
        SELECT version, before, after, author, message, concept_id
        FROM changes JOIN versions USING (taxonomy, version)
        WHERE taxonomy = $taxonomy AND kind = 'renamed'
        ORDER BY version DESC""",
    "Changes by author and kind": """
        SELECT author, kind, count(*) AS changes
        FROM changes JOIN versions USING (taxonomy, version)
        WHERE taxonomy = $taxonomy AND version > 1
        GROUP BY ALL ORDER BY changes DESC""",
    "What refinements renamed": """
        SELECT refinement, result_version, model, before, after, concept_id
        FROM proposals JOIN refinements USING (taxonomy, refinement)
        WHERE taxonomy = $taxonomy AND kind = 'renamed' AND decision = 'accepted'
        ORDER BY refinement DESC, proposal""",
    "Acceptance rate and cost by model": """
        SELECT model, count(*) AS runs, sum(decided) AS decided,
            round(sum(accepted) / nullif(sum(decided), 0), 2) AS acceptance, sum(cost_usd) AS cost_usd
        FROM refinements LEFT JOIN (
            SELECT taxonomy, refinement, count_if(decision = 'accepted') AS accepted,
                count_if(decision IN ('accepted', 'rejected')) AS decided
            FROM proposals GROUP BY ALL
        ) USING (taxonomy, refinement)
        GROUP BY model ORDER BY runs DESC""",
    "Rejected and invalid proposals": """
        SELECT refinement, decision, kind, label, after, coalesce(cause, reason) AS why, concept_id
        FROM proposals WHERE taxonomy = $taxonomy AND decision IN ('rejected', 'invalid')
        ORDER BY refinement DESC, proposal""",
    "Where retired concepts went": """
        SELECT old.label AS retired, old.key, new.path AS replaced_by, coalesce(new.id, old.id) AS concept_id
        FROM concepts_at($taxonomy, $version) AS old
        LEFT JOIN concepts_at($taxonomy, $version) AS new ON new.id = old.replaced_by[1]
        WHERE old.deprecated ORDER BY retired""",
    "Concepts without a definition": """
        SELECT path, id FROM concepts_at($taxonomy, $version)
        WHERE definition IS NULL AND NOT deprecated ORDER BY path""",
    "Labels that stand in several places": """
        SELECT label, path, id FROM concepts_at($taxonomy, $version) WHERE NOT deprecated
        QUALIFY count(*) OVER (PARTITION BY lower(label)) > 1
        ORDER BY lower(label), path""",
    "The parents with the most children": """
        SELECT parent.path, count(*) AS children, parent.id
        FROM concepts_at($taxonomy, $version) AS child
        JOIN concepts_at($taxonomy, $version) AS parent ON parent.id = child.parent_id
        GROUP BY ALL ORDER BY children DESC""",
    "Concepts by depth": """
        SELECT depth, count(*) AS concepts, count(definition) AS defined
        FROM concepts_at($taxonomy, $version) WHERE depth IS NOT NULL
        GROUP BY depth ORDER BY depth""",
}


def question_sql(title: str, taxonomy: str, version: int, label: str) -> str:
    template = Template(dedent(QUESTIONS[title]).strip())
    return template.substitute(taxonomy=quoted(taxonomy), version=version, label=quoted(label))
