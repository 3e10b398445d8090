"""Accuracy of the offline ranker, what the default prompt holds, and the score of the recorded replies.

python -m benchmarks.expansion DATA
"""

from statistics import fmean

from tokenizers import Tokenizer

from benchmarks.expansion_data import SETS, cases, pooled, recorded_score, seeds
from benchmarks.setup import arguments
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.prompt import question
from taxotui.models.llm.template_files import Templates
from taxotui.models.placement.evaluation import Trial, evaluate, hide_leaves
from taxotui.models.placement.ranker import Ranker

_HIDINGS = {"science": 6, "environment": 6, "food": 2, "wordnet": 2}


def report(name: str, trials: list[Trial], embedder: Embedder, tokenizer: Tokenizer | None) -> None:
    scores, sure, shown, tokens, templates = [], [], [], [], Templates.load()
    for trial in trials:
        ranker = Ranker.of(trial.taxonomy, embedder).adapted()
        scores.append(evaluate(ranker, trial))
        for term, parents in trial.questions:
            sure.append(ranker.suggest(term).candidates[0].confidence)
            if tokenizer:
                asked = question(ranker, term, Options(), templates)
                shown.append(not set(parents).isdisjoint(asked.shown.values()))
                tokens.append(len(tokenizer.encode(asked.request.text)))
    accuracy, closeness = pooled(scores)
    line = f"{name:12}{len(sure):4} terms  accuracy {accuracy:.1%}  mean confidence {fmean(sure):.1%}"
    line += f"  Wu & Palmer {closeness:.1%}"
    if tokenizer:
        line += f"  in the prompt {fmean(shown):.1%}  tokens {fmean(tokens):,.0f}, at most {max(tokens):,}"
    print(line, flush=True)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--hidden", action="store_true", help="leaves hidden from the seeds: the data to tune on"
    )
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument(
        "--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="blank skips prompts"
    )
    options = parser.parse_args()
    embedder = Embedder(load_encoder(options.encoder))
    tokenizer = Tokenizer.from_pretrained(options.tokenizer) if options.tokenizer else None
    for name in SETS:
        if options.hidden:
            taxonomies = seeds(options.data, name).values()
            trials = [hide_leaves(t, seed=seed) for t in taxonomies for seed in range(_HIDINGS[name])]
        else:
            trials = [case.trial for case in cases(options.data, name)]
            print(
                "{:12}recorded GPT-4o: accuracy {:.1%}  Wu & Palmer {:.1%}".format(
                    name, *recorded_score(cases(options.data, name))
                )
            )
        report(name, trials, embedder, tokenizer)


if __name__ == "__main__":
    main()
