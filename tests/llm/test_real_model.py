from dataclasses import replace

from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request
from tests.llm.asking import SCHEMA, ask


def test_a_real_model_answers_and_its_failures_are_told_apart(real_model: Profile) -> None:
    whole = ask(real_model, Request("What is the capital of France?", "Answer in one word."))
    assert "Paris" in whole.whole_reply()
    assert whole.input_tokens > 10 and whole.output_tokens > 0
    assert (whole.tokens_estimated, whole.cost_usd) == (False, None)

    cut = ask(replace(real_model, max_output_tokens=3), Request("List twenty animals.", schema=SCHEMA))
    assert (cut.ending, cut.output_tokens) == ("cut_off", 3)
    assert cut.reply

    assert ask(replace(real_model, model="another-model")).ending == "unknown_model"
    assert ask(real_model, Request("cat " * 9_000)).ending == "prompt_too_long"
