"""Carries a run through to its result."""

import time
from collections.abc import Callable
from importlib import import_module

from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.encoder.training.evaluation import score_part
from taxotui.models.encoder.training.job import Job, Outcome, Probe
from taxotui.models.encoder.training.records import Point, Result
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import UNWATCHED, Watch


def train(
    run: Run,
    watch: Watch = UNWATCHED,
    *,
    on_point: Callable[[Point], None] | None = None,
    probe: Probe | None = None,
) -> Result:
    """Starts the run, resumes it, or returns the result that it already has."""
    if run.finished:
        return run.result()
    started, job = time.monotonic(), Job(run, watch, on_point, probe)
    settings = job.settings
    encoder = load_encoder(settings.encoder or DEFAULT_ENCODER, watch).limited(settings.max_tokens)
    embedder = job.embedder(encoder)
    # Two of the three recipes import torch, so only the chosen one is loaded.
    outcome: Outcome = import_module(f"{__package__}.{settings.recipe}").train(job, encoder)
    model, test = outcome.model, run.dataset.test
    if model.encoder != encoder:
        embedder = job.embedder(model.encoder)
    result = Result(
        kept=outcome.kept,
        encoder=encoder.name,
        revision=encoder.revision,
        max_tokens=encoder.max_tokens,
        provider=outcome.provider,
        steps=outcome.steps,
        validation=outcome.validation,
        quick_validation=outcome.quick_validation,
        test=score_part(model, test, embedder, watch) if test.texts else None,
        seconds=time.monotonic() - started + outcome.earlier_seconds,
    )
    run.finish(model, result)
    return result
