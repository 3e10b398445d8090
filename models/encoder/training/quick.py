"""The default recipe: a head over the frozen encoder."""

from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.runtime import provider_for
from taxotui.models.encoder.training.job import Job, Outcome
from taxotui.models.encoder.training.model import Model


def train(job: Job, encoder: Encoder) -> Outcome:
    fitting, embedder = job.fitting(encoder), job.embedder(encoder)
    scores = fitting.choices.scores
    job.plot(0, 0, scores.headline() if scores else {}, embedder.embed)
    model = Model(encoder, job.run.labels, fitting.head())
    return Outcome(model, "quick", scores, provider_for(job.settings.device))
