"""An encoder that is ready to run: a folder with a graph from token ids to one vector, and a tokenizer."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.folders import staged
from taxotui.models.encoder.settings import Precision

DESCRIPTION = "encoder.json"
TOKENIZER = "tokenizer.json"
GRAPH = "fp32.onnx"


@dataclass(frozen=True)
class Encoder:
    folder: Path
    name: str
    revision: str
    dimension: int
    max_tokens: int
    pad_id: int
    prefix: str
    """Goes before every text and label, for encoders that were trained with one."""

    @staticmethod
    def read(folder: Path) -> "Encoder":
        return Encoder(folder, **json.loads((folder / DESCRIPTION).read_bytes()))

    def describe(self) -> None:
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        (self.folder / DESCRIPTION).write_text(json.dumps(fields, indent=2), encoding="utf-8")

    def limited(self, max_tokens: int | None) -> "Encoder":
        return replace(self, max_tokens=min(max_tokens or self.max_tokens, self.max_tokens))

    def reader(self, max_tokens: int | None = None) -> TextReader:
        return TextReader(
            (self.folder / TOKENIZER).read_text("utf-8"), self.prefix, max_tokens or self.max_tokens
        )

    def graph(self, precision: Precision) -> Path:
        """Lower precisions are derived on first use."""
        path = self.folder / f"{precision}.onnx"
        if not path.exists():
            from taxotui.models.encoder.embedding.precision import convert

            with staged(path) as fresh:
                convert(self.folder / GRAPH, fresh, precision)
        return path
