"""Ready ONNX weights give a vector for each token. This adds the encoder's own pooling."""

import re
import shutil
from pathlib import Path

import onnx

from taxotui.models.encoder.embedding.encoder import GRAPH, TOKENIZER, Encoder
from taxotui.models.encoder.embedding.graphs import OPSET, wrap
from taxotui.models.encoder.embedding.hub import Source
from taxotui.models.encoder.errors import ModelError, first_line

_POOLING = {
    "mean": """
        one = Constant<value_ints = [1]>()
        mask = Cast<to = 1>(attention_mask)
        weights = LpNormalization<axis = 1, p = 1>(mask)
        row = Unsqueeze(weights, one)
        mean = MatMul(row, states)
        embedding = Squeeze(mean, one)
    """,
    "cls": """
        first = Constant<value_int = 0>()
        embedding = Gather<axis = 1>(states, first)
    """,
}
_TOKEN_TYPES = """
    shape = Shape(input_ids)
    token_type_ids = ConstantOfShape<value = int64[1] {0}>(shape)
"""
# Model families whose cards ask for a prefix that their files do not state.
_PREFIXES = {r"\be5-(small|base|large)(?!-instruct)": "query: ", r"\bnomic-embed-text": "classification: "}


def prefix(source: Source) -> str:
    config = source.read("config_sentence_transformers.json")
    prompts = config.get("prompts") or {}
    stated = prompts.get(config.get("default_prompt_name")) or prompts.get("classification")
    name = Path(source.name).name.lower()
    return str(stated or next((text for family, text in _PREFIXES.items() if re.search(family, name)), ""))


def can_pool(source: Source) -> bool:
    """Rarer poolings and further layers are left to an export from torch."""
    kinds = {module["type"].rsplit(".", 1)[-1] for module in source.read("modules.json")}
    usual = kinds <= {"Transformer", "Pooling", "Normalize"} and _pooling(source) in _POOLING
    return usual and TOKENIZER in source.files


def _pooling(source: Source) -> str:
    config = source.read("1_Pooling/config.json")
    flags = [
        name.removeprefix("pooling_mode_") for name, on in config.items() if on is True and "mode" in name
    ]
    mode = str(config.get("pooling_mode") or "+".join(flags) or "mean")
    return {"mean_tokens": "mean", "cls_token": "cls"}.get(mode, mode)


def adopt(source: Source, graph: Path, folder: Path) -> None:
    config, tokenizer_config = source.read("config.json"), source.read("tokenizer_config.json")
    shutil.copyfile(source.path(TOKENIZER), folder / TOKENIZER)
    try:
        model = onnx.load(graph)
    except Exception as error:  # Protobuf's and ONNX's errors share no base class.
        raise ModelError(f"Cannot read {source.name}: {first_line(error)}. Fetch it again.") from error
    inputs = [value.name for value in model.graph.input]
    dimension = config.get("hidden_size") or config.get("dim")
    if not dimension or set(inputs) - {"token_type_ids"} != {"input_ids", "attention_mask"}:
        raise ModelError(f"{source.name} is not a text encoder. Name one, such as a sentence transformer.")
    if max(entry.version for entry in model.opset_import if not entry.domain) < OPSET:
        model = onnx.version_converter.convert_version(model, OPSET)
    before = _TOKEN_TYPES if "token_type_ids" in inputs else ""
    pooled = wrap(
        model, before, {name: name for name in inputs}, "states", _POOLING[_pooling(source)], "embedding"
    )
    onnx.save(pooled, folder / GRAPH)
    stated = source.read("sentence_bert_config.json").get("max_seq_length")
    max_tokens = stated or min(tokenizer_config.get("model_max_length", 512), 512)
    pad_id = config.get("pad_token_id") or 0
    Encoder(
        folder, source.name, source.revision, dimension, int(max_tokens), pad_id, prefix(source)
    ).describe()
