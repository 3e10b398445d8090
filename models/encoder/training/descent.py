"""Gradient steps within a budget of steps and time, with checkpoints to resume from."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch

from taxotui.models.encoder.arrays import Floats, Ints, unit
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.hub import torch_folder
from taxotui.models.encoder.embedding.runtime import usable_cores
from taxotui.models.encoder.embedding.torch_encoder import TorchEncoder
from taxotui.models.encoder.errors import CancelledError, ModelError
from taxotui.models.encoder.folders import staged
from taxotui.models.encoder.training.devices import mixed_precision, torch_device
from taxotui.models.encoder.training.job import Job

_POINTS = 10
_SECONDS_BETWEEN_CHECKPOINTS = 60


class Descent(ABC):
    """A recipe supplies the parameters, the loss and the validation scores."""

    optimizer: torch.optim.Optimizer

    def __init__(self, job: Job, base: Encoder) -> None:
        self.job, self.base, settings = job, base, job.settings
        assert settings.batch_size and settings.learning_rate
        self.batch_size, self.learning_rate = settings.batch_size, settings.learning_rate
        self._steps_per_epoch = math.ceil(len(job.run.dataset.train.texts) / self.batch_size)
        self.total_steps = settings.steps or settings.epochs * self._steps_per_epoch
        self.device = torch_device(job.settings.device)
        torch.set_num_threads(job.settings.threads or usable_cores())
        torch.manual_seed(job.settings.seed)
        self.encoder = TorchEncoder(torch_folder(base.name, base.revision, job.watch)).to(self.device)
        self.network = torch.nn.ModuleDict({"encoder": self.encoder})
        self.reader = base.reader()
        self.validation_tokens = self.reader(job.run.dataset.validation.texts)
        self.step, self.seconds, self.earlier_seconds, self._measuring = 0, 0.0, 0.0, 0.0

    @abstractmethod
    def loss(self, rows: Ints) -> torch.Tensor: ...

    @abstractmethod
    def validation_values(self) -> dict[str, float]: ...

    def update(self) -> None:
        self.optimizer.step()

    def autocast(self) -> AbstractContextManager[Any]:
        return mixed_precision(self.device)

    @property
    def progress(self) -> float:
        """From 0 to 1, by whichever budget runs out first."""
        return max(self.step / self.total_steps, self.seconds / 60 / (self.job.settings.minutes or math.inf))

    def descend(self) -> None:
        if self.job.run.checkpoint.exists():
            self._restore()
        else:
            self._plot([])
        losses: list[float] = []
        saved_at = self.seconds
        while (before := self.progress) < 1:
            try:
                self.job.watch.report("Training", self.step, self._expected_steps())
            except CancelledError:
                self._save()
                raise
            losses.append(self._take_step())
            if int(self.progress * _POINTS) > int(before * _POINTS):
                self._plot(losses)
                losses = []
            if self.seconds - saved_at > _SECONDS_BETWEEN_CHECKPOINTS or self.progress >= 1:
                self._save()
                saved_at = self.seconds

    def embed(self, texts: Sequence[str]) -> Floats:
        return unit(self.encoder.vectors(self.reader(texts), self.job.watch.silent()))

    def export(self) -> Encoder:
        self.job.watch.report("Exporting the encoder to ONNX")
        folder = self.job.run.encoder_folder
        with staged(folder) as fresh:
            fresh.mkdir()
            self.encoder.export(fresh, self.base.name, None, self.base.prefix)
        return Encoder.read(folder).limited(self.base.max_tokens)

    def _expected_steps(self) -> int:
        return max(round(self.step / self.progress), self.step + 1) if self.step else self.total_steps

    def _take_step(self) -> float:
        # Batches and dropout hang on the step's number alone, so a resumed run takes the very same steps.
        started, seed, size = time.monotonic(), self.job.settings.seed, self.batch_size
        epoch, batch = divmod(self.step, self._steps_per_epoch)
        order = np.random.default_rng([seed, epoch]).permutation(len(self.job.run.dataset.train.texts))
        torch.manual_seed(seed * 1_000_003 + self.step)
        self.network.train()
        try:
            loss = self.loss(order[batch * size : (batch + 1) * size])
            loss.backward()  # type: ignore[no-untyped-call]
        except torch.OutOfMemoryError as error:
            raise ModelError("The device ran out of memory. Lower batch_size or max_tokens.") from error
        if not math.isfinite(value := loss.item()):
            raise ModelError("Training diverged. Lower learning_rate.")
        self.update()
        self.optimizer.zero_grad()
        self.step += 1
        self.seconds += time.monotonic() - started
        return value

    def _plot(self, losses: list[float]) -> None:
        values = {"loss": float(np.mean(losses))} if losses else {}
        # Slow encoders get fewer validation points, lest measuring take longer than training.
        if self.validation_tokens and (self.progress >= 1 or self._measuring <= 10 + self.seconds / 10):
            started = time.monotonic()
            values |= self.validation_values()
            self._measuring += time.monotonic() - started
        self.job.plot(self.step, self.seconds, values, self.embed)

    def _save(self) -> None:
        state = {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}
        with staged(self.job.run.checkpoint) as fresh:
            torch.save(state | {"step": self.step, "seconds": self.seconds}, fresh)

    def _restore(self) -> None:
        try:
            state = torch.load(self.job.run.checkpoint, map_location=self.device, weights_only=True)
            self.network.load_state_dict(state["network"])
        except Exception as error:  # Damage shows as almost any error of the unpickler.
            raise ModelError(f"{self.job.run.checkpoint} is damaged. Delete it to start over.") from error
        self.optimizer.load_state_dict(state["optimizer"])
        self.step, self.seconds, self.earlier_seconds = state["step"], state["seconds"], state["seconds"]
