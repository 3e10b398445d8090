"""The ways a request can fail. Each message is one line: the cause, then the remedy."""

from typing import ClassVar

from taxotui.models.errors import TaxotuiError


class LlmError(TaxotuiError):
    """A request did not yield a whole reply."""

    ending: ClassVar[str]
    """A stable name for the log of calls."""

    stops_batch: ClassVar[bool] = True
    """Whether the other requests would meet the same fate."""


class ApiKeyError(LlmError):
    ending = "bad_key"


class NoCreditError(LlmError):
    ending = "no_credit"


class RateLimitError(LlmError):
    ending = "rate_limit"


class ReplyTimeoutError(LlmError):
    ending = "timeout"


class UnreachableError(LlmError):
    """Nothing at the profile's address speaks its provider's protocol."""

    ending = "unreachable"


class UnknownModelError(LlmError):
    ending = "unknown_model"


class RejectedError(LlmError):
    """The server turned the request down for a reason that has no class of its own."""

    ending = "rejected"


class ServerError(LlmError):
    ending = "server_error"


class RunCancelledError(LlmError):
    ending = "cancelled"

    def __init__(self, message: str = "The run was cancelled; start it again to finish it.") -> None:
        super().__init__(message)


class SpendingCapError(LlmError):
    ending = "spending_cap"


class RefusalError(LlmError):
    ending = "refusal"
    stops_batch = False


class PromptTooLongError(LlmError):
    ending = "prompt_too_long"
    stops_batch = False


class CutOffError(LlmError):
    ending = "cut_off"
    stops_batch = False
