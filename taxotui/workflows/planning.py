"""What a refinement would ask of a provider, and what that would cost: a plan for the user to agree to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from taxotui.config import LlmConfig
from taxotui.models.errors import ConfigError, NotFoundError
from taxotui.models.llm import taxmorph
from taxotui.models.llm.providers import prices
from taxotui.models.llm.providers.keys import read_key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request
from taxotui.models.llm.taxmorph import Options
from taxotui.models.llm.template_files import Templates
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count, dollars
from taxotui.storage.rows import CallRow, RefinementRow
from taxotui.storage.transaction import Transaction
from taxotui.workflows.project import Project
from taxotui.workflows.refining import with_rejections

_UNFINISHED = ("running", "interrupted")


@dataclass(frozen=True)
class Plan:
    """Making one sends and stores nothing."""

    profile_name: str
    profile: Profile
    cap_usd: float
    options: Options
    budget: taxmorph.Budget
    branch: str
    base_version: int
    base: Taxonomy
    requests: Sequence[Request]
    """One for each part. Every sample asks them all."""
    resumed: Sequence[int]
    """The refinements that it takes up again, if any."""
    replies: Sequence[Mapping[int, str]]
    """For each sample, the whole replies that there are already, by part."""
    spent_usd: float

    @property
    def missing(self) -> list[tuple[int, int]]:
        """Sample and part."""
        parts = range(len(self.requests))
        return [
            (sample, part) for sample, known in enumerate(self.replies) for part in parts if part not in known
        ]

    @property
    def estimate(self) -> prices.Estimate:
        return prices.estimate(self.profile, [self.requests[part] for _, part in self.missing])

    def notice(self) -> list[str]:
        """What the user must see before anything is sent."""
        estimate, kept = self.estimate, sum(map(len, self.replies))
        scope = (
            f"“{self.base.label(self.options.scope)}” and all under it"
            if self.options.scope
            else "the whole taxonomy"
        )
        texts = ", and some of your example texts," * self.options.quotes_examples
        lines = sending_notice(f"the labels and definitions of {scope}{texts}", estimate, self.cap_usd)
        if self.resumed:
            lines.append(
                f"It resumes refinement {self.resumed[0]}, and keeps {count(kept, 'finished part')}."
            )
        return lines


def sending_notice(what: str, estimate: prices.Estimate, cap_usd: float) -> list[str]:
    cost = "cost unknown" if estimate.cost_usd is None else f"about {dollars(estimate.cost_usd)}"
    return [
        f"This sends {what} to {estimate.model} at {estimate.destination}.",
        f"{count(estimate.requests, 'request')}, about {estimate.input_tokens:,} tokens in and "
        f"{estimate.output_tokens:,} out; {cost}, with a cap of {dollars(cap_usd)}.",
    ]


def choose_profile(config: LlmConfig, name: str | None) -> str:
    name = name or config.profile or (next(iter(config.profiles)) if len(config.profiles) == 1 else None)
    if name in config.profiles:
        return str(name)
    if not config.profiles:
        raise ConfigError(
            "No language model is set up. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, add a profile to the "
            "configuration, or use --print-prompt and --reply with any chat."
        )
    problem = f"There is no LLM profile “{name}”" if name else "There are several LLM profiles"
    raise ConfigError(f"{problem}. Choose one with --llm: {', '.join(config.profiles)}.")


def plan_refinement(
    project: Project, config: LlmConfig, name: str | None, options: Options, samples: int = 1
) -> Plan:
    """Takes up an interrupted run that asked the same of the same model, rather than paying again."""
    name = choose_profile(config, name)
    with project.workspace.read() as tx:
        branch = project.branch(tx)
        base = project.clean_head(tx, branch)
        same = {"taxonomy_id": project.id, "base_version": branch.head, "model": config.profiles[name].model}
        for row in reversed(tx.rows(RefinementRow, branch=branch.name, **same)):
            asked = replace(Options.from_record(row.options), rejections=())
            if row.status in _UNFINISHED and asked == options and row.plan["samples"] == samples:
                return _resumption(project, tx, config, name, row)
        options = with_rejections(project, tx, base, options)
        head, branch_name = branch.head, branch.name
    profile = config.profiles[name]
    budget = taxmorph.Budget(profile.max_output_tokens, prices.context_window(profile))
    requests = _requests(config, profile, base, options, budget)
    replies: list[dict[int, str]] = [{} for _ in range(samples)]
    return Plan(
        name,
        profile,
        config.spending_cap_usd,
        options,
        budget,
        branch_name,
        head,
        base,
        requests,
        (),
        replies,
        0,
    )


def plan_resumption(project: Project, config: LlmConfig, name: str | None, number: int) -> Plan:
    with project.workspace.read() as tx:
        row = tx.row(RefinementRow, taxonomy_id=project.id, number=number)
        if row is None or row.status not in _UNFINISHED:
            raise NotFoundError(f"Refinement {number} is not an interrupted run. See `taxotui review list`.")
        return _resumption(project, tx, config, choose_profile(config, name or row.plan["profile"]), row)


def _resumption(
    project: Project, tx: Transaction, config: LlmConfig, name: str, first: RefinementRow
) -> Plan:
    group = (
        tx.rows(RefinementRow, taxonomy_id=project.id, sample_of=first.sample_of)
        if first.sample_of
        else [first]
    )
    calls = {row.number: tx.rows(CallRow, taxonomy_id=project.id, refinement=row.number) for row in group}
    numbers = [row.number for row in group if row.status in _UNFINISHED]
    whole = [{call.prompt: call.reply for call in calls[n] if call.outcome == "complete"} for n in numbers]
    profile, options = config.profiles[name], Options.from_record(first.options)
    budget = taxmorph.Budget(profile.max_output_tokens, prices.context_window(profile))
    # Cutting the taxonomy up anew for a longer reply limit would waste the parts that are done.
    earlier = taxmorph.Budget(**first.plan["budget"])
    if any(whole) and earlier.context_tokens == budget.context_tokens:
        budget = earlier
    base = project.snapshot(tx, first.base_version)
    requests = _requests(config, profile, base, options, budget)
    replies = [{part: known[r.text] for part, r in enumerate(requests) if r.text in known} for known in whole]
    spent = sum(call.cost_usd or 0 for made in calls.values() for call in made)
    return Plan(
        *(name, profile, config.spending_cap_usd, options, budget, first.branch, first.base_version, base),
        *(requests, numbers, replies, spent),
    )


def _requests(
    config: LlmConfig, profile: Profile, base: Taxonomy, options: Options, budget: taxmorph.Budget
) -> list[Request]:
    read_key(profile)
    return [part.request for part in taxmorph.plan(base, options, Templates.load(config.templates), budget)]
