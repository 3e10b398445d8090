"""Turns an exception from either SDK into an error that a person can act on."""

import re
from dataclasses import dataclass

from taxotui.models.llm.providers import errors
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile

_LONGEST_QUOTE = 240
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_error")
_TOO_LONG = re.compile(
    r"prompt is too long|context[ _](length|size|window|limit)|max.model.len|too many (input )?tokens"
)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|model\b.*(not found|not exist)|is pinned to"
)
_FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt")


@dataclass(frozen=True)
class Fault:
    """All that is kept of an exception, whose text and request may hold the key."""

    kind: str
    status: int | None
    complaint: str
    """Everything the server said, in lower case, for matching."""
    quote: str
    """The server's message, fit to be shown."""

    @classmethod
    def of(cls, exception: Exception, key: Key) -> "Fault":
        body = getattr(exception, "body", None)
        message = _message(body) if body else str(exception.__cause__ or exception)
        printable = "".join(character if character.isprintable() else " " for character in message)
        return cls(
            kind=type(exception).__name__,
            status=getattr(exception, "status_code", None),
            complaint=key.hide_in_message(str(body or "")).lower(),
            quote=" ".join(key.hide_in_message(printable).split())[:_LONGEST_QUOTE].rstrip("."),
        )


def explain(fault: Fault, profile: Profile, *, accepted: bool) -> errors.LlmError:
    """`accepted` says whether the reply had begun."""
    host = profile.host
    said = f" ({fault.quote})" if fault.quote else ""
    # The SDKs name their exceptions alike, which spares importing the one that is not in use.
    if fault.kind == "APITimeoutError" or fault.status == 408:
        return errors.ReplyTimeoutError(
            f"{host} took too long to answer; try again, or raise timeout_seconds in the profile."
        )
    if fault.kind == "APIConnectionError":
        if accepted:
            return errors.CutOffError(f"The connection to {host} broke during the reply; try again.")
        return errors.UnreachableError(
            f"Cannot reach {host}{said}; check the network, the profile's base_url and that the server runs."
        )
    if fault.status is not None and 300 <= fault.status < 400:
        return errors.UnreachableError(
            f"{host} redirects elsewhere, which is never followed; set base_url to the final address."
        )
    return _explain_complaint(fault, profile, said)


def _explain_complaint(fault: Fault, profile: Profile, said: str) -> errors.LlmError:
    host, model, status, complaint = profile.host, profile.model, fault.status, fault.complaint
    if status == 402 or _NO_CREDIT.search(complaint):
        return errors.NoCreditError(f"Your account at {host} has no credit left; add some and try again.")
    if status == 429 or "rate_limit" in complaint:
        return errors.RateLimitError(
            f"{host} is limiting your requests{said}; wait, or lower concurrency in the profile."
        )
    if status in (401, 403) and "model_not_found" not in complaint:
        return _key_error(profile, said if status == 403 else "")
    if status == 413 or _TOO_LONG.search(complaint):
        return errors.PromptTooLongError(
            f"The prompt is too long for {model}{said}; "
            "ask about less at a time, or set context_tokens in the profile."
        )
    if _NO_SUCH_MODEL.search(complaint) or (status == 404 and "model" in complaint):
        return errors.UnknownModelError(f"{host} has no model {model!r}{said}; correct model in the profile.")
    if status in (404, 405):
        return not_an_api(profile)
    if _FILTERED.search(complaint):
        return refusal(profile)
    if status is not None and 400 <= status < 500:
        return errors.RejectedError(
            f"{host} rejected the request{said}; check the profile's max_output_tokens and structured_output."
        )
    if status is None and not complaint:
        return errors.ServerError(
            f"The exchange with {host} failed with {fault.kind}{said}; "
            "check provider and base_url in the profile."
        )
    return errors.ServerError(f"{host} failed{said}; try again later.")


def not_an_api(profile: Profile) -> errors.UnreachableError:
    rule = "usually ends in /v1" if profile.provider == "openai" else "does not end in /v1"
    return errors.UnreachableError(
        f"{profile.url} does not answer as an {profile.provider} server; check base_url, which {rule}."
    )


def refusal(profile: Profile) -> errors.RefusalError:
    return errors.RefusalError(
        f"{profile.model} refused to answer; reword the instructions, or choose another model."
    )


def _key_error(profile: Profile, said: str) -> errors.ApiKeyError:
    if profile.key_variable is None:
        return errors.ApiKeyError(
            f"{profile.host} wants a key{said}; set api_key_env in the profile to the variable that holds it."
        )
    return errors.ApiKeyError(
        f"{profile.host} did not accept the key in {profile.key_variable}{said}; set it to a valid key."
    )


def _message(body: object) -> str:
    if isinstance(body, dict):
        for name in ("error", "message", "detail"):
            if body.get(name):
                return _message(body[name])
    return str(body)
