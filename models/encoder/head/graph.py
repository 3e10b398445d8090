"""The whole classifier as one ONNX graph, from token ids to a probability for each answer."""

from typing import Any

import numpy as np
import onnx
from onnx.numpy_helper import from_array

from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.graphs import wrap
from taxotui.models.encoder.head.head import Head
from taxotui.models.encoder.head.terms import BASE, MODULUS, Terms
from taxotui.models.encoder.settings import Precision

# The encoder reads a text's start and then its closing token, as if the tokenizer had cut it there.
_SHORTEN = """
    texts = Shape<end = 1>(input_ids)
    short_mask = Slice(attention_mask, i0, max_tokens, i1)
    start_ids = Slice(input_ids, i0, max_tokens, i1)
    lengths = ReduceSum(attention_mask, i1)
    at_least_one = Max(lengths, i1)
    last = Sub(at_least_one, i1)
    closing = GatherElements<axis = 1>(input_ids, last)
    last_read = Sub(max_tokens, i1)
    closing_at = Min(last, last_read)
    short_ids = ScatterElements<axis = 1>(start_ids, closing_at, closing)
    ids_from_one = Add(input_ids, i1)
    run1 = Mul(ids_from_one, attention_mask)
    ahead1 = Identity(run1)
"""
_LONGER_RUN = """
    rest{n} = Slice(ahead{shorter}, i1, end, i1)
    ahead{n} = Pad(rest{n}, one_after)
    shifted{n} = Mul(run{shorter}, base)
    summed{n} = Add(shifted{n}, ahead{n})
    run{n} = Mod(summed{n}, modulus)
"""
# Whatever is not a term lands in one extra column, whose weights are zero.
_COUNT = """
    {name}_runs = Concat<axis = 1>({runs})
    {name}_found = ai.onnx.ml.LabelEncoder<
        keys_int64s = {keys}, values_int64s = {columns}, default_int64 = {width}
    >({name}_runs)
    {name}_shape = Shape({name}_found)
    {name}_ones = ConstantOfShape<value = float[1] {{1}}>({name}_shape)
    {name}_width = Constant<value_ints = [{padded_width}]>()
    {name}_table = Concat<axis = 0>(texts, {name}_width)
    {name}_zeros = ConstantOfShape({name}_table)
    {name}_counts = ScatterElements<axis = 1, reduction = "add">({name}_zeros, {name}_found, {name}_ones)
"""
# Summed over a text's tokens, not over the vocabulary, so each repeat takes its part of the word's weight.
_WORDS = """
    repeats = GatherElements<axis = 1>(word_counts, word_found)
    log_repeats = Log(repeats)
    frequency = Add(log_repeats, word_ones)
    word_rarity = Gather(rarity, word_found)
    tfidf = Mul(frequency, word_rarity)
    parts = Div(tfidf, repeats)
    squares = Mul(tfidf, parts)
    squared_length = ReduceSum(squares, i1)
    nonzero_length = Max(squared_length, tiny)
    length = Sqrt(nonzero_length)
    unit_parts = Div(parts, length)
    parts_row = Unsqueeze(unit_parts, i1)
    half_rows = Gather(by_word, word_found)
    word_rows = Cast<to = 1>(half_rows)
    word_sum = MatMul(parts_row, word_rows)
    word_scores = Squeeze(word_sum, i1)
"""
_MENTIONS = """
    mentioned = Sign(mention_counts)
    entries = Shape(mention_terms)
    entries_shape = Concat<axis = 0>(texts, entries)
    entry_terms = Expand(mention_terms, entries_shape)
    entry_answers = Expand(mention_answers, entries_shape)
    entry_on = GatherElements<axis = 1>(mentioned, entry_terms)
    entry_weights = Mul(entry_on, mention_weights)
    answers_shape = Shape(vector_scores)
    no_scores = ConstantOfShape(answers_shape)
    mention_scores = ScatterElements<axis = 1, reduction = "add">(no_scores, entry_answers, entry_weights)
"""


def classifier_graph(encoder: Encoder, head: Head, precision: Precision) -> onnx.ModelProto:
    """Only the encoder is in a lower precision."""
    lexicon = head.lexicon
    integers = {"i0": [0], "i1": [1], "end": [2**31], "one_after": [0, 0, 0, 1], "base": [BASE]}
    integers |= {"modulus": [MODULUS], "max_tokens": [encoder.max_tokens]}
    constants: dict[str, Any] = {name: np.array(value, np.int64) for name, value in integers.items()}
    constants |= {"by_vector": head.by_vector, "bias": head.bias, "tiny": np.float32(1e-12)}
    steps = [
        "vector = LpNormalization<axis = 1, p = 2>(embedding)"
        if head.cosine
        else "vector = Identity(embedding)",
        "vector_scores = Gemm(vector, by_vector, bias)",
    ]
    steps += [_LONGER_RUN.format(n=n + 1, shorter=n) for n in range(1, lexicon.mentions.longest)]
    scores = ["vector_scores"]
    if len(lexicon.words.keys):
        steps += [_count("word", lexicon.words, len(lexicon.rarity)), _WORDS]
        constants |= {
            "rarity": np.pad(lexicon.rarity, (0, 1)),
            "by_word": np.pad(head.by_word, ((0, 1), (0, 0))),
        }
        scores.append("word_scores")
    if len(lexicon.mentions.keys) and head.by_mention.nnz:
        entries = head.by_mention.tocoo()
        steps += [_count("mention", lexicon.mentions, lexicon.mention_count), _MENTIONS]
        constants |= {
            "mention_terms": entries.row.astype(np.int64),
            "mention_answers": entries.col.astype(np.int64),
        }
        constants["mention_weights"] = entries.data.astype(np.float32)
        scores.append("mention_scores")
    steps += [f"logits = Sum({', '.join(scores)})", "probabilities = Softmax(logits)"]
    return wrap(
        onnx.load(encoder.graph(precision)),
        _SHORTEN,
        {"input_ids": "short_ids", "attention_mask": "short_mask"},
        "embedding",
        "\n".join(steps),
        "probabilities",
        [from_array(np.asarray(value), name) for name, value in constants.items()],
    )


def _count(name: str, terms: Terms, width: int) -> str:
    runs = ", ".join(f"run{n + 1}" for n in range(terms.longest))
    keys, columns = terms.keys.tolist(), terms.columns.tolist()
    return _COUNT.format(
        name=name, runs=runs, keys=keys, columns=columns, width=width, padded_width=width + 1
    )
