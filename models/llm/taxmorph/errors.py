"""What can go wrong with a refinement as a whole. A fault in one change is a proposal's `cause`."""

from taxotui.models.errors import TaxotuiError


class RefinementError(TaxotuiError):
    """A refinement cannot be asked for, or reviewed, in this way."""


class ReplyError(RefinementError):
    """A reply is cut off or unreadable, so none of it is used."""
