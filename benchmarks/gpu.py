"""Fine-tuning and classification on a CUDA device. Without one it measures nothing.

python -m benchmarks.gpu DATA
"""

from functools import partial

import torch

from benchmarks.corpus_data import LEVELS, read_corpus
from benchmarks.corpus_speed import classifying, quality, rates, sentence_transformer
from benchmarks.setup import arguments, scratch, timed, trained
from taxotui.models.encoder.embedding.runtime import CUDA, provider_for
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import Settings


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=LEVELS, default=LEVELS)
    options = parser.parse_args()
    if provider_for("auto") != CUDA or not torch.cuda.is_available():
        print("Skipped: this needs a CUDA device that both ONNX Runtime and torch can use.")
        return
    print(torch.cuda.get_device_name())
    with scratch() as folder:
        for corpus in map(partial(read_corpus, options.data), options.corpora):
            run, seconds = timed(partial(trained, folder, corpus, Settings(recipe="tuned", device="cuda")))
            print(f"{corpus.name}: tuned in {seconds:.0f} s, kept {run.result().kept}")
            contenders = {
                "sentence-transformers": sentence_transformer("cuda", torch.float32),
                "sentence-transformers fp16": sentence_transformer("cuda", torch.float16),
            }
            for precision in ("fp32", "fp16"):
                predictor = Predictor(open_classifier(run.folder, precision=precision), device="cuda")
                contenders[f"classify {precision}"] = classifying(predictor)
                print(f"  {quality(run, predictor)}")
            for name, rate in rates(contenders, [example.text for example in corpus.examples], 3).items():
                print(f"  {name:28}{rate:8.0f} texts/s", flush=True)


if __name__ == "__main__":
    main()
