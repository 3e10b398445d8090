"""All that prediction needs, in memory, whether it came from a run or from an exported folder."""

from typing import NamedTuple

from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.head.graph import classifier_graph
from taxotui.models.encoder.settings import Precision
from taxotui.models.encoder.training.model import Model, lexical_reader


class Classifier(NamedTuple):
    graph: bytes
    precision: Precision
    tokenizer: str
    """Its JSON definition, which also says where texts are cut off."""
    prefix: str
    pad_id: int
    max_tokens: int
    """How many of a text's tokens the encoder reads."""
    labels: Labels
    runner_up: float

    @staticmethod
    def of(model: Model, precision: Precision) -> "Classifier":
        encoder = model.encoder
        tokenizer = lexical_reader(encoder).tokenizer
        tokenizer.enable_padding(pad_id=encoder.pad_id, pad_token=tokenizer.id_to_token(encoder.pad_id))
        return Classifier(
            classifier_graph(encoder, model.head, precision).SerializeToString(),
            precision,
            tokenizer.to_str(),
            encoder.prefix,
            encoder.pad_id,
            encoder.max_tokens,
            model.labels,
            model.head.runner_up,
        )
