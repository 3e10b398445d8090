"""Speed of `classify` on a CPU against other ways to run the same encoder, which only embed.

python -m benchmarks.classify DATA
"""

from functools import partial

import numpy as np
import torch

from benchmarks.corpus_data import LEVELS, read_corpus
from benchmarks.corpus_speed import Contender, classifying, quality, rates, sentence_transformer
from benchmarks.setup import arguments, scratch, trained
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.embedding.runtime import CPU, usable_cores
from taxotui.models.encoder.embedding.tokens import padded
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import Settings

_CHARACTERS = 500_000
_MOST_TEXTS = 3000


def plain_onnx(encoder: Encoder) -> Contender:
    """fp32, default options, and length-sorted batches of 32."""
    import onnxruntime  # Only after taxotui has switched its telemetry off.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = usable_cores()  # By default it ignores the process's affinity.
    session, reader = onnxruntime.InferenceSession(encoder.graph("fp32"), options, [CPU]), encoder.reader()

    def embed(texts: list[str]) -> object:
        tokens = sorted(reader(texts), key=len)
        batches = (padded(tokens[start : start + 32], encoder.pad_id) for start in range(0, len(tokens), 32))
        return np.concatenate([session.run(None, batch)[0] for batch in batches])

    return embed


def peers(max_tokens: int) -> dict[str, Contender]:
    return {
        f"sentence-transformers, {max_tokens} tokens": sentence_transformer("cpu", torch.float32, max_tokens),
        f"sentence-transformers bf16, {max_tokens} tokens": sentence_transformer(
            "cpu", torch.bfloat16, max_tokens
        ),
        f"ONNX Runtime fp32, {max_tokens} tokens": plain_onnx(load_encoder().limited(max_tokens)),
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with scratch() as folder:
        for corpus in map(partial(read_corpus, options.data), options.corpora):
            run = trained(folder, corpus, Settings(device="cpu"))
            predictor = Predictor(open_classifier(run.folder, device="cpu"), device="cpu")
            texts = run.dataset.test.texts[:_MOST_TEXTS]
            texts = texts[: np.searchsorted(np.cumsum(list(map(len, texts))), _CHARACTERS)]
            # The peers as they come, and also held to the fewer tokens that our encoder reads.
            contenders = {"classify": classifying(predictor)} | peers(load_encoder().max_tokens)
            if max(map(len, load_encoder().reader()(texts))) > run.result().max_tokens:
                contenders |= peers(run.result().max_tokens)
            print(f"{corpus.name}, {len(texts)} texts: {quality(run, predictor)}")
            found = rates(contenders, texts, options.rounds)
            for name, rate in found.items():
                print(f"  {name:42}{rate:7.0f} texts/s  {found['classify'] / rate:4.1f}x", flush=True)


if __name__ == "__main__":
    main()
