-- The one definition of a taxotui workspace.
--
-- Users query the views and macros; names that start with an underscore may change with the format.
-- There are no foreign keys, since DuckDB's block ordinary updates, and no index on a large table,
-- since one triples the cost of every save. Writers take turns on the file lock instead.

CREATE TABLE _format (
    version INTEGER NOT NULL,
    written_by VARCHAR NOT NULL
);

CREATE TABLE _taxonomies (
    id BIGINT PRIMARY KEY,
    name VARCHAR NOT NULL,
    branch VARCHAR NOT NULL -- the one that is checked out
);

-- ── History: appended to, never changed ─────────────────────────────────────────────────────────

CREATE TABLE _versions (
    taxonomy_id BIGINT NOT NULL,
    version INTEGER NOT NULL,
    parent INTEGER,
    source INTEGER, -- the version that was merged, reverted or rolled back to
    lineage INTEGER[] NOT NULL, -- itself and its parents' line, as first, last, first, last, …
    branch VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    message VARCHAR NOT NULL,
    author VARCHAR NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    concepts INTEGER NOT NULL,
    summary VARCHAR NOT NULL,
    PRIMARY KEY (taxonomy_id, version)
);

-- A row for each concept that a version changed. In a version, a concept is its latest row in the lineage.
CREATE TABLE _concepts (
    taxonomy_id BIGINT NOT NULL,
    version INTEGER NOT NULL,
    absent BOOLEAN NOT NULL, -- it does not exist from here on, as after a rollback
    id VARCHAR NOT NULL,
    label VARCHAR NOT NULL, -- this and the other texts are in the main language
    parents VARCHAR[] NOT NULL, -- the first is primary
    positions DOUBLE[] NOT NULL, -- one a parent; one for a root; none outside the hierarchy
    key VARCHAR,
    definition VARCHAR NOT NULL,
    scope_note VARCHAR NOT NULL,
    synonyms VARCHAR[] NOT NULL,
    translations STRUCT(
        language VARCHAR, label VARCHAR, definition VARCHAR, scope_note VARCHAR, synonyms VARCHAR[]
    )[] NOT NULL,
    related VARCHAR[] NOT NULL,
    properties STRUCT(name VARCHAR, value VARCHAR, datatype VARCHAR)[] NOT NULL,
    deprecated BOOLEAN NOT NULL,
    replaced_by VARCHAR[] NOT NULL,
    split_from VARCHAR
);

-- Whatever else is versioned, in the same way: the main language, facts about the source file.
CREATE TABLE _attributes (
    taxonomy_id BIGINT NOT NULL,
    version INTEGER NOT NULL,
    name VARCHAR NOT NULL,
    value JSON -- null: unset from here on
);

-- The diff against the parent. A first version has no rows here: all of it is added.
CREATE TABLE _changes (
    taxonomy_id BIGINT NOT NULL,
    version INTEGER NOT NULL,
    number INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    concept_id VARCHAR,
    label VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    before VARCHAR,
    after VARCHAR,
    field VARCHAR
);

-- What an imported file said, which is the base for merging its next release.
CREATE TABLE _imports (
    taxonomy_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    version INTEGER NOT NULL,
    patch JSON NOT NULL -- from that version, which may hold local work, to the file
);

-- ── Work in progress ────────────────────────────────────────────────────────────────────────────

CREATE TABLE _branches (
    taxonomy_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    head INTEGER NOT NULL,
    steps_done INTEGER NOT NULL, -- later steps of the draft were undone, and can be redone
    revision BIGINT NOT NULL, -- new at every write, so that a stale writer notices
    PRIMARY KEY (taxonomy_id, name)
);

CREATE TABLE _draft_steps (
    taxonomy_id BIGINT NOT NULL,
    branch VARCHAR NOT NULL,
    number INTEGER NOT NULL,
    token VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    patch JSON NOT NULL
);

CREATE TABLE _tags (
    taxonomy_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (taxonomy_id, name)
);

-- A merge, revert or import whose conflicts wait for a person. It holds the inputs, never a half result.
CREATE TABLE _merges (
    taxonomy_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    branch VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    message VARCHAR NOT NULL,
    source INTEGER,
    ours INTEGER NOT NULL,
    applied INTEGER, -- for an import, the version that took everything but the conflicts
    base_patch JSON NOT NULL, -- both from the version `ours`
    theirs_patch JSON NOT NULL,
    guesses JSON NOT NULL, -- the ids that an import took for renamed or moved
    choices JSON NOT NULL
);

-- ── Language models ─────────────────────────────────────────────────────────────────────────────

CREATE TABLE _refinements (
    taxonomy_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    branch VARCHAR NOT NULL,
    base_version INTEGER NOT NULL,
    result_version INTEGER,
    sample_of INTEGER, -- the first of several independent samples
    model VARCHAR NOT NULL,
    status VARCHAR NOT NULL,
    options JSON NOT NULL,
    plan JSON NOT NULL, -- what it takes to ask for the missing parts in the same words
    counts JSON NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE _proposals (
    taxonomy_id BIGINT NOT NULL,
    refinement INTEGER NOT NULL,
    number INTEGER NOT NULL,
    kind VARCHAR NOT NULL,
    concept_id VARCHAR,
    label VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    before VARCHAR,
    after VARCHAR,
    reason VARCHAR NOT NULL,
    match_score DOUBLE NOT NULL,
    decision VARCHAR NOT NULL,
    cause VARCHAR,
    result_version INTEGER,
    signature VARCHAR NOT NULL,
    details JSON NOT NULL -- its edits, and the proposals that it needs
);

CREATE TABLE _placements (
    taxonomy_id BIGINT NOT NULL,
    batch INTEGER NOT NULL,
    number INTEGER NOT NULL,
    base_version INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    concept_id VARCHAR NOT NULL, -- what its id will be; other terms of the batch may stand under it
    label VARCHAR NOT NULL,
    definition VARCHAR NOT NULL,
    language VARCHAR,
    proposed_parent_id VARCHAR NOT NULL, -- blank for the top level
    proposed_parent VARCHAR,
    final_parent_id VARCHAR NOT NULL,
    final_parent VARCHAR,
    confidence DOUBLE NOT NULL,
    candidates JSON NOT NULL,
    reason VARCHAR NOT NULL,
    warning VARCHAR, -- why a person should look at it
    duplicate_id VARCHAR,
    decision VARCHAR NOT NULL,
    concluded BOOLEAN NOT NULL -- its decision has been carried out
);

CREATE TABLE _llm_calls (
    taxonomy_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    refinement INTEGER,
    placement_batch INTEGER,
    part INTEGER NOT NULL,
    host VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    prompt VARCHAR NOT NULL,
    reply VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cached_tokens BIGINT NOT NULL,
    cost_usd DOUBLE,
    seconds DOUBLE NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);

-- ── Examples and classifiers ────────────────────────────────────────────────────────────────────

CREATE TABLE _examples (
    taxonomy_id BIGINT NOT NULL,
    id VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    concept_ids VARCHAR[] NOT NULL, -- as it came; each version forwards them
    split VARCHAR NOT NULL,
    group_key VARCHAR,
    version INTEGER NOT NULL, -- the one that its labels were looked up in
    number BIGINT NOT NULL
);

CREATE TABLE _training_runs (
    taxonomy_id BIGINT NOT NULL,
    number INTEGER NOT NULL,
    version INTEGER NOT NULL,
    uncommitted_edits INTEGER NOT NULL,
    recipe VARCHAR NOT NULL,
    encoder VARCHAR NOT NULL,
    seed BIGINT NOT NULL,
    settings JSON NOT NULL,
    data_checksum VARCHAR NOT NULL,
    examples JSON NOT NULL, -- how many, by split
    status VARCHAR NOT NULL,
    macro_f1 DOUBLE,
    seconds DOUBLE,
    created_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE _metrics (
    taxonomy_id BIGINT NOT NULL,
    version INTEGER NOT NULL,
    encoder VARCHAR,
    texts VARCHAR, -- what was embedded; null for the figures of a training run
    run INTEGER,
    step INTEGER,
    depth INTEGER,
    concept_id VARCHAR,
    name VARCHAR NOT NULL,
    value DOUBLE
);

-- ── Reading a version ───────────────────────────────────────────────────────────────────────────

CREATE MACRO _lineage(of_taxonomy, of_version) AS TABLE
    SELECT unnest(flatten(list_transform(
        range(1, len(lineage), 2), lambda i: generate_series(lineage[i], lineage[i + 1])
    ))) AS version
    FROM _versions
    WHERE taxonomy_id = of_taxonomy AND version = of_version;

-- Joining the few later rows is far cheaper than ranking all of them.
CREATE MACRO _concept_rows(of_taxonomy, of_version) AS TABLE
    WITH line AS NOT MATERIALIZED (
        FROM _concepts
        WHERE taxonomy_id = of_taxonomy AND version IN (FROM _lineage(of_taxonomy, of_version))
    )
    SELECT line.*
    FROM line
    LEFT JOIN (SELECT id, max(version) AS latest FROM line WHERE version > 1 GROUP BY id) AS later
        ON line.id = later.id
    WHERE NOT absent AND line.version = coalesce(later.latest, 1);

CREATE MACRO _name(label, translations, key, id) AS coalesce(
    nullif(label, ''), list_filter(translations, lambda t: t.label != '')[1].label, key, id
);

CREATE MACRO _taxonomy_id(wanted) AS coalesce(
    (SELECT id FROM _taxonomies WHERE name = wanted),
    error(concat('There is no taxonomy called ', wanted, '. Try: FROM taxonomies'))
);

CREATE MACRO _version_number(of_taxonomy, wanted) AS coalesce(
    (
        SELECT max(version)
        FROM (
            SELECT taxonomy_id, version, unnest([version::VARCHAR, 'v' || version]) AS name FROM _versions
            UNION ALL SELECT taxonomy_id, version, name FROM _tags
            UNION ALL SELECT taxonomy_id, head, name FROM _branches
        )
        WHERE taxonomy_id = of_taxonomy AND name = wanted::VARCHAR
    ),
    error(concat('There is no version, tag or branch ', wanted, '. Try: FROM versions'))
);

CREATE MACRO _concepts_with_paths(of_taxonomy, of_version) AS TABLE
    WITH RECURSIVE
    named AS MATERIALIZED (
        SELECT id, _name(label, translations, key, id) AS name, parents[1] AS parent_id
        FROM _concept_rows(of_taxonomy, of_version)
        WHERE len(positions) > 0
    ),
    tree (id, path, depth) AS (
        SELECT id, name, 1 FROM named WHERE parent_id IS NULL
        UNION ALL
        SELECT named.id, tree.path || ' > ' || named.name, tree.depth + 1
        FROM tree JOIN named ON named.parent_id = tree.id
    )
    SELECT
        id, key, _name(label, translations, key, id) AS label, path, depth, deprecated,
        parents[1] AS parent_id, parents,
        nullif(definition, '') AS definition, nullif(scope_note, '') AS scope_note,
        synonyms, translations, related, properties, replaced_by
    FROM _concept_rows(of_taxonomy, of_version) LEFT JOIN tree USING (id);

-- ── What users query ────────────────────────────────────────────────────────────────────────────

-- The arguments get new names first: a caller's own column `version` would otherwise be taken for ours.
CREATE MACRO concepts_at(taxonomy, version) AS TABLE
    SELECT concepts.*
    FROM (SELECT taxonomy AS asked_name, version AS asked_ref),
        LATERAL (SELECT _taxonomy_id(asked_name) AS found_id),
        LATERAL (SELECT _version_number(found_id, asked_ref) AS found_version),
        _concepts_with_paths(found_id, found_version) AS concepts;

CREATE VIEW taxonomies AS
    SELECT t.name AS taxonomy, t.branch, b.head AS version, v.concepts, b.steps_done AS uncommitted_edits
    FROM _taxonomies AS t
    JOIN _branches AS b ON b.taxonomy_id = t.id AND b.name = t.branch
    JOIN _versions AS v ON v.taxonomy_id = t.id AND v.version = b.head
    ORDER BY taxonomy;

CREATE VIEW versions AS
    SELECT
        t.name AS taxonomy, version, parent, v.branch, origin, message, author, created_at,
        concepts, summary, source
    FROM _versions AS v JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY taxonomy, version;

CREATE VIEW branches AS
    SELECT t.name AS taxonomy, b.name AS branch, head AS version, steps_done AS uncommitted_edits
    FROM _branches AS b JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY ALL;

CREATE VIEW tags AS
    SELECT t.name AS taxonomy, g.name AS tag, version
    FROM _tags AS g JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY ALL;

CREATE VIEW changes AS
    WITH RECURSIVE
    first AS NOT MATERIALIZED (
        SELECT taxonomy_id, id, _name(label, translations, key, id) AS name, parents[1] AS parent_id
        FROM _concepts
        WHERE version = 1 AND len(positions) > 0
    ),
    tree (taxonomy_id, id, name, path) AS (
        SELECT taxonomy_id, id, name, name FROM first WHERE parent_id IS NULL
        UNION ALL
        SELECT first.taxonomy_id, first.id, first.name, tree.path || ' > ' || first.name
        FROM tree JOIN first ON first.taxonomy_id = tree.taxonomy_id AND first.parent_id = tree.id
    )
    SELECT t.name AS taxonomy, version, kind, concept_id, label, before, after, field, path
    FROM (
        SELECT taxonomy_id, 1 AS version, 'added' AS kind, id AS concept_id, name AS label, path, name AS after
        FROM tree
        UNION ALL BY NAME
        FROM _changes
    )
    JOIN _taxonomies AS t ON t.id = taxonomy_id;

CREATE VIEW refinements AS
    SELECT
        t.name AS taxonomy, r.number AS refinement, base_version, result_version, model, status,
        (
            SELECT sum(cost_usd) FROM _llm_calls AS c
            WHERE c.taxonomy_id = r.taxonomy_id AND c.refinement = r.number
        ) AS cost_usd,
        r.branch, options ->> 'method' AS method, sample_of,
        (counts ->> 'invalid')::INTEGER AS invalid,
        (counts ->> 'renamed')::INTEGER AS renamed,
        (counts ->> 'rearranged')::INTEGER AS rearranged,
        (counts ->> 'generated')::INTEGER AS generated,
        (counts ->> 'merged')::INTEGER AS merged,
        (counts ->> 'unchanged')::INTEGER AS unchanged,
        created_at
    FROM _refinements AS r JOIN _taxonomies AS t ON t.id = r.taxonomy_id
    ORDER BY taxonomy, refinement;

CREATE VIEW proposals AS
    SELECT
        t.name AS taxonomy, refinement, number AS proposal, kind, label, before, after, reason,
        match_score, decision, cause, result_version AS committed_in, concept_id, path
    FROM _proposals JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY taxonomy, refinement, proposal;

CREATE VIEW placements AS
    SELECT
        t.name AS taxonomy, batch, label, proposed_parent,
        CASE WHEN decision = 'accepted' THEN final_parent END AS final_parent,
        confidence, reason, decision, warning, model, base_version,
        (
            SELECT min(version) FROM _changes AS c
            WHERE c.taxonomy_id = p.taxonomy_id AND c.concept_id = p.concept_id
        ) AS result_version,
        concept_id
    FROM _placements AS p JOIN _taxonomies AS t ON t.id = p.taxonomy_id
    ORDER BY taxonomy, batch, number;

CREATE VIEW llm_calls AS
    SELECT
        t.name AS taxonomy, number AS call, refinement, placement_batch, part, host, model, outcome, input_tokens,
        output_tokens, cached_tokens, cost_usd, seconds, created_at, prompt, reply
    FROM _llm_calls JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY taxonomy, call;

CREATE VIEW examples AS
    WITH
    latest AS (
        SELECT taxonomy_id, id AS concept_id, arg_max(_name(label, translations, key, id), version) AS label
        FROM _concepts WHERE NOT absent GROUP BY ALL
    ),
    labelled AS (SELECT *, unnest(concept_ids) AS concept_id FROM _examples)
    SELECT t.name AS taxonomy, labelled.id AS example, text, concept_id, label, split
    FROM labelled
    JOIN _taxonomies AS t ON t.id = taxonomy_id
    LEFT JOIN latest USING (taxonomy_id, concept_id);

CREATE VIEW training_runs AS
    SELECT
        t.name AS taxonomy, number AS run, version, uncommitted_edits, recipe, encoder, status, macro_f1,
        seconds, seed, settings, examples, data_checksum, created_at
    FROM _training_runs JOIN _taxonomies AS t ON t.id = taxonomy_id
    ORDER BY taxonomy, run;

CREATE VIEW metrics AS
    SELECT t.name AS taxonomy, version, encoder, texts, run, step, depth, concept_id, m.name AS metric, value
    FROM _metrics AS m JOIN _taxonomies AS t ON t.id = taxonomy_id;

COMMENT ON MACRO TABLE concepts_at IS
    'One row per concept in a version, tag or branch. Removed and merged concepts have no path';

COMMENT ON VIEW taxonomies IS 'One row per taxonomy';
COMMENT ON COLUMN taxonomies.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN taxonomies.branch IS 'The branch that is checked out';
COMMENT ON COLUMN taxonomies.version IS 'The latest version on that branch';
COMMENT ON COLUMN taxonomies.concepts IS 'Concepts in that version''s hierarchy';
COMMENT ON COLUMN taxonomies.uncommitted_edits IS 'Edits in the branch''s draft';

COMMENT ON VIEW versions IS 'One row per version';
COMMENT ON COLUMN versions.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN versions.version IS '1, 2, … across all branches';
COMMENT ON COLUMN versions.parent IS 'The version that it was made from';
COMMENT ON COLUMN versions.branch IS 'The branch that it was made on';
COMMENT ON COLUMN versions.origin IS 'import, edit, refine, expand, rollback, revert or merge';
COMMENT ON COLUMN versions.message IS 'Why it was made';
COMMENT ON COLUMN versions.author IS 'Who made it';
COMMENT ON COLUMN versions.created_at IS 'When it was made';
COMMENT ON COLUMN versions.concepts IS 'Concepts in its hierarchy';
COMMENT ON COLUMN versions.summary IS 'Its changes, counted by kind';
COMMENT ON COLUMN versions.source IS 'The version that it merged, reverted or rolled back to';

COMMENT ON VIEW branches IS 'One row per branch';
COMMENT ON COLUMN branches.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN branches.branch IS 'The branch''s name';
COMMENT ON COLUMN branches.version IS 'Its latest version';
COMMENT ON COLUMN branches.uncommitted_edits IS 'Edits in its draft';

COMMENT ON VIEW tags IS 'One row per tag';
COMMENT ON COLUMN tags.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN tags.tag IS 'The tag''s name';
COMMENT ON COLUMN tags.version IS 'The version that it names';

COMMENT ON VIEW changes IS 'One row per change against the parent version';
COMMENT ON COLUMN changes.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN changes.version IS 'The version that made the change';
COMMENT ON COLUMN changes.kind IS 'added, removed, renamed, moved, merged, split, reordered, deprecated or updated';
COMMENT ON COLUMN changes.concept_id IS 'Null for a change to the taxonomy as a whole';
COMMENT ON COLUMN changes.label IS 'The concept''s label after the change, or its last one';
COMMENT ON COLUMN changes.before IS 'The old label, parent path or value';
COMMENT ON COLUMN changes.after IS 'The new label, parent path or value; for a merge, the path merged into';
COMMENT ON COLUMN changes.field IS 'What an update is about';
COMMENT ON COLUMN changes.path IS 'The concept''s path after the change, or its last one';

COMMENT ON VIEW refinements IS 'One row per TaxMorph run';
COMMENT ON COLUMN refinements.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN refinements.refinement IS '1, 2, … per taxonomy';
COMMENT ON COLUMN refinements.base_version IS 'The version that the model saw';
COMMENT ON COLUMN refinements.result_version IS 'The latest version made of its accepted proposals';
COMMENT ON COLUMN refinements.model IS 'The model, or where the reply came from';
COMMENT ON COLUMN refinements.status IS 'running, interrupted, pending, applied or closed';
COMMENT ON COLUMN refinements.cost_usd IS 'What its calls cost; null if unknown';
COMMENT ON COLUMN refinements.branch IS 'The branch that its result goes to';
COMMENT ON COLUMN refinements.method IS 'operations, paths or definitions';
COMMENT ON COLUMN refinements.sample_of IS 'The first refinement of its set of independent samples';
COMMENT ON COLUMN refinements.invalid IS 'Parts of the reply that could not be used';
COMMENT ON COLUMN refinements.renamed IS 'Concepts proposed for renaming';
COMMENT ON COLUMN refinements.rearranged IS 'Concepts proposed for moving';
COMMENT ON COLUMN refinements.generated IS 'New concepts proposed';
COMMENT ON COLUMN refinements.merged IS 'Concepts proposed for merging';
COMMENT ON COLUMN refinements.unchanged IS 'Concepts left alone';
COMMENT ON COLUMN refinements.created_at IS 'When it started';

COMMENT ON VIEW proposals IS 'One row per proposed change';
COMMENT ON COLUMN proposals.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN proposals.refinement IS 'The run that proposed it';
COMMENT ON COLUMN proposals.proposal IS '1, 2, … per refinement';
COMMENT ON COLUMN proposals.kind IS 'As in changes';
COMMENT ON COLUMN proposals.label IS 'The concept''s label in the base version';
COMMENT ON COLUMN proposals.before IS 'The old label, parent path or value';
COMMENT ON COLUMN proposals.after IS 'The proposed label, parent path or value';
COMMENT ON COLUMN proposals.reason IS 'The model''s reason, if it gave one';
COMMENT ON COLUMN proposals.match_score IS 'Below 1 where the model misspelt the path';
COMMENT ON COLUMN proposals.decision IS 'pending, accepted, rejected, invalid, or skipped if it was discarded or no longer fitted';
COMMENT ON COLUMN proposals.cause IS 'Why it is invalid or was skipped';
COMMENT ON COLUMN proposals.committed_in IS 'The version that it went into';
COMMENT ON COLUMN proposals.concept_id IS 'The concept that it changes or adds';
COMMENT ON COLUMN proposals.path IS 'The concept''s path in the base version';

COMMENT ON VIEW placements IS 'One row per term placed by CodeTaxo';
COMMENT ON COLUMN placements.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN placements.batch IS 'The run that placed it';
COMMENT ON COLUMN placements.label IS 'The term';
COMMENT ON COLUMN placements.proposed_parent IS 'The suggested parent''s label';
COMMENT ON COLUMN placements.final_parent IS 'The accepted parent''s label';
COMMENT ON COLUMN placements.confidence IS 'From 0 to 1';
COMMENT ON COLUMN placements.reason IS 'The model''s reason, if it gave one';
COMMENT ON COLUMN placements.decision IS 'pending, accepted, rejected, synonym, or skipped if it was discarded or no longer fitted';
COMMENT ON COLUMN placements.warning IS 'Why a person should look at it';
COMMENT ON COLUMN placements.model IS 'The language model, or offline';
COMMENT ON COLUMN placements.base_version IS 'The version that it was placed in';
COMMENT ON COLUMN placements.result_version IS 'The version that added it';
COMMENT ON COLUMN placements.concept_id IS 'The id that it has once added';

COMMENT ON VIEW llm_calls IS 'One row per request to a language model';
COMMENT ON COLUMN llm_calls.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN llm_calls.call IS '1, 2, … per taxonomy';
COMMENT ON COLUMN llm_calls.refinement IS 'The run that sent it';
COMMENT ON COLUMN llm_calls.placement_batch IS 'The batch of placements that sent it';
COMMENT ON COLUMN llm_calls.part IS 'Which part of the taxonomy, or which term, it was about, from 1';
COMMENT ON COLUMN llm_calls.host IS 'Where it was sent';
COMMENT ON COLUMN llm_calls.model IS 'The model that was asked';
COMMENT ON COLUMN llm_calls.outcome IS 'complete, or how it failed';
COMMENT ON COLUMN llm_calls.input_tokens IS 'Tokens sent, cached ones included';
COMMENT ON COLUMN llm_calls.output_tokens IS 'Tokens received';
COMMENT ON COLUMN llm_calls.cached_tokens IS 'Tokens sent that the provider had cached';
COMMENT ON COLUMN llm_calls.cost_usd IS 'Null if the model''s price is unknown';
COMMENT ON COLUMN llm_calls.seconds IS 'How long it took';
COMMENT ON COLUMN llm_calls.created_at IS 'When it ended';
COMMENT ON COLUMN llm_calls.prompt IS 'All that was sent';
COMMENT ON COLUMN llm_calls.reply IS 'All that was received';

COMMENT ON VIEW examples IS 'One row per labelled text and label';
COMMENT ON COLUMN examples.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN examples.example IS 'The text''s id';
COMMENT ON COLUMN examples.text IS 'The text';
COMMENT ON COLUMN examples.concept_id IS 'The concept that it came with';
COMMENT ON COLUMN examples.label IS 'That concept''s latest label';
COMMENT ON COLUMN examples.split IS 'train, validation or test';

COMMENT ON VIEW training_runs IS 'One row per training run';
COMMENT ON COLUMN training_runs.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN training_runs.run IS '1, 2, … per taxonomy';
COMMENT ON COLUMN training_runs.version IS 'The version that it was trained on';
COMMENT ON COLUMN training_runs.uncommitted_edits IS 'Edits on top of that version, if it was trained on a draft';
COMMENT ON COLUMN training_runs.macro_f1 IS 'On the test split; the metrics view has the other scores';
COMMENT ON COLUMN training_runs.examples IS 'How many it had, by split';
COMMENT ON COLUMN training_runs.data_checksum IS 'Equal for runs with the same texts, labels and splits';
COMMENT ON COLUMN training_runs.recipe IS 'How it was trained';
COMMENT ON COLUMN training_runs.encoder IS 'The encoder that it started from';
COMMENT ON COLUMN training_runs.seed IS 'The random seed';
COMMENT ON COLUMN training_runs.settings IS 'All its settings';
COMMENT ON COLUMN training_runs.status IS 'running, interrupted or finished';
COMMENT ON COLUMN training_runs.seconds IS 'How long it took';
COMMENT ON COLUMN training_runs.created_at IS 'When it started';

COMMENT ON VIEW metrics IS 'One row per measured figure';
COMMENT ON COLUMN metrics.taxonomy IS 'The taxonomy''s name';
COMMENT ON COLUMN metrics.version IS 'The version that was measured';
COMMENT ON COLUMN metrics.encoder IS 'The encoder that it was measured with';
COMMENT ON COLUMN metrics.texts IS 'What was embedded: names or paths, perhaps with @language. Null for a training run''s own figures';
COMMENT ON COLUMN metrics.run IS 'The training run, if it belongs to one';
COMMENT ON COLUMN metrics.step IS 'The training step, for a point on a curve';
COMMENT ON COLUMN metrics.depth IS 'The level, for a figure about one level';
COMMENT ON COLUMN metrics.concept_id IS 'The concept, for a figure about one concept';
COMMENT ON COLUMN metrics.metric IS 'What was measured';
COMMENT ON COLUMN metrics.value IS 'Null where it is undefined';
