"""Macro-F1 and training time of each recipe beside a baseline, and `compare` on recorded refinements.

python -m benchmarks.classifier DATA
"""

import shutil
from functools import partial
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.corpus_data import LEVELS, Corpus, read_corpus
from benchmarks.setup import arguments, scratch, timed, trained
from taxotui.models.encoder.comparison.compare import compare
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.folders import cache_folder
from taxotui.models.encoder.settings import PAPER_ENCODER, Settings
from taxotui.models.llm.taxmorph import Options, apply_proposals, propose
from taxotui.models.metrics.classification import Scores, on_paths, score

STEPS = ("svm", "quick", "compare", "tuned", "paper")


def svm(corpus: Corpus) -> Scores:
    known = [example for example in corpus.examples if example.split != "test"]
    test = [example for example in corpus.examples if example.split == "test"]
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    model.fit([example.text for example in known], [example.concepts[0] for example in known])
    lineages = Labels.of(corpus.taxonomy).lineages
    said = on_paths([[id] for id in model.predict([example.text for example in test])], lineages)
    return score([example.concepts for example in test], said, lineages)


def show(corpus: Corpus, name: str, scores: Scores, seconds: float, note: str = "") -> None:
    figures = "  ".join(f"{figure} {value:.4f}" for figure, value in scores.headline().items())
    print(f"{corpus.name:9}{name:8}{figures}  {seconds:.0f} s  {note}", flush=True)


def recipe(folder: Path, corpus: Corpus, settings: Settings) -> float:
    """Timed from no cached embeddings to the test scores. Returns the minutes spent on gradient steps."""
    shutil.rmtree(cache_folder() / "embeddings", ignore_errors=True)
    run, seconds = timed(partial(trained, folder, corpus, settings))
    result = run.result()
    assert result.test and result.validation
    minutes, kept = run.curve()[-1].seconds / 60, result.kept
    note = (
        f"validation {result.validation.macro_f1:.4f}, {result.steps} steps in {minutes:.1f} min, kept {kept}"
    )
    show(corpus, settings.recipe, result.test, seconds, note)
    return minutes


def refinement(data: Path, corpus: Corpus) -> None:
    reply = (data / "refinement" / f"{corpus.name}.reply.json").read_text(encoding="utf-8")
    proposals = propose(corpus.taxonomy, Options(), reply)
    refined = apply_proposals(corpus.taxonomy, proposals, [p.number for p in proposals if p.valid]).taxonomy
    found, seconds = timed(partial(compare, corpus.taxonomy, refined, corpus.examples))
    (before, after), (low, high) = found.macro_f1, found.interval
    left_out = {index for _, indexes in found.left_out for index in indexes}
    print(
        f"{corpus.name:9}compare {before:.4f} to {after:.4f}, "
        f"{found.difference:+.4f} [{low:+.4f}, {high:+.4f}]: "
        f"{found.verdict}; {len(found.trades)} merges remove {sum(t.errors_removed for t in found.trades)} "
        f"errors; {len(left_out)} texts left out  {seconds:.1f} s",
        flush=True,
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=LEVELS, default=LEVELS)
    parser.add_argument(
        "--only", nargs="+", choices=STEPS, default=STEPS, help="compare is timed after quick"
    )
    parser.add_argument("--paper-minutes", type=float, help="of gradient steps; by default, tuned's")
    options = parser.parse_args()
    with scratch() as folder:
        for name in options.corpora:
            corpus, minutes = read_corpus(options.data, name), options.paper_minutes
            if "svm" in options.only:
                show(corpus, "svm", *timed(partial(svm, corpus)))
            if {"quick", "compare"} & set(options.only):
                recipe(folder, corpus, Settings())
            if "compare" in options.only:
                refinement(options.data, corpus)
            if "tuned" in options.only:
                tuning = recipe(folder, corpus, Settings(recipe="tuned"))
                minutes = minutes or tuning
            if "paper" in options.only:
                load_encoder(PAPER_ENCODER)
                recipe(folder, corpus, Settings(recipe="paper", minutes=minutes))


if __name__ == "__main__":
    main()
