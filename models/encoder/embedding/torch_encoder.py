"""An encoder in torch: for fine-tuning, and for exporting one that has no ONNX weights."""

import hashlib
import io
import warnings
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers.utils import logging

from taxotui.models.encoder.arrays import Floats, Tokens
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.encoder import GRAPH, TOKENIZER, Encoder
from taxotui.models.encoder.embedding.graphs import OPSET
from taxotui.models.encoder.embedding.tokens import length_sorted, padded
from taxotui.models.encoder.errors import ModelError, first_line
from taxotui.models.encoder.watch import UNWATCHED, Watch

_PROBES = ["", "tea", "A graph must agree with torch at other lengths than the one it was traced at. " * 3]


class TorchEncoder(torch.nn.Module):
    def __init__(self, weights: Path) -> None:
        super().__init__()
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            loaded = SentenceTransformer(str(weights), device="cpu", local_files_only=True).float()
        except (OSError, ValueError, KeyError) as error:
            raise ModelError(f"Cannot load the encoder: {first_line(error)}. Name another.") from error
        # Lengths are left as they are: the paper's dot product needs them.
        self.layers = torch.nn.Sequential(*(part for part in loaded if type(part).__name__ != "Normalize"))
        self.pad_id: int = loaded.tokenizer.pad_token_id or 0
        self._tokenizer = Tokenizer.from_str(loaded.tokenizer.backend_tokenizer.to_str())
        self._max_tokens = min(loaded.max_seq_length or 512, 512)
        self.eval()

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        features = self.layers({"input_ids": input_ids, "attention_mask": attention_mask})
        embedding: torch.Tensor = features["sentence_embedding"]
        return embedding

    def encode(self, tokens: Tokens, watch: Watch = UNWATCHED) -> torch.Tensor:
        """In the order given, though computed in batches of like length."""
        device = next(self.parameters()).device
        batches = list(length_sorted(tokens, 1024 if device.type == "cpu" else 16_384, self._max_tokens))
        parts: list[torch.Tensor] = []
        for rows in batches:
            watch.report("Embedding", len(parts), len(batches))
            inputs = padded([tokens[row] for row in rows], self.pad_id)
            parts.append(self(**{name: torch.from_numpy(value).to(device) for name, value in inputs.items()}))
        return torch.cat(parts).float()[np.argsort(np.concatenate(batches))]

    def vectors(self, tokens: Tokens, watch: Watch = UNWATCHED) -> Floats:
        self.eval()
        with torch.no_grad():
            return self.encode(tokens, watch).cpu().numpy()

    def export(self, folder: Path, name: str, revision: str | None, prefix: str) -> None:
        """Fills an empty folder, and checks that its graph gives the same vectors.

        Newly trained weights have no revision yet, and get their digest as one.
        """
        self.cpu().eval()
        graph = self._traced(name)
        (folder / GRAPH).write_bytes(graph)
        revision = revision or hashlib.sha1(graph).hexdigest()
        self._tokenizer.save(str(folder / TOKENIZER), pretty=False)
        dimension = self.vectors([[self.pad_id]]).shape[1]
        encoder = Encoder(folder, name, revision, dimension, self._max_tokens, self.pad_id, prefix)
        encoder.describe()
        exported = Embedder(encoder, device="cpu", cached=False).raw(_PROBES)
        if not np.allclose(exported, self.vectors(encoder.reader()(_PROBES)), atol=1e-3):
            raise ModelError(f"{name} gives other vectors in ONNX than in torch. Name another encoder.")

    def _traced(self, name: str) -> bytes:
        sample = padded([[self.pad_id + 1] * length for length in (7, 4)], self.pad_id)
        written = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            try:
                # Tracing takes a second, where torch.export takes twenty.
                torch.onnx.export(
                    self,
                    tuple(map(torch.from_numpy, sample.values())),
                    written,  # type: ignore[arg-type]
                    dynamo=False,
                    opset_version=OPSET,
                    input_names=list(sample),
                    output_names=["embedding"],
                    dynamic_axes={"embedding": {0: "texts"}} | {i: {0: "texts", 1: "tokens"} for i in sample},
                )
            except RuntimeError as error:
                raise ModelError(
                    f"Cannot export {name}: {first_line(error)}. Name another encoder."
                ) from error
        return written.getvalue()
