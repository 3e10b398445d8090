"""The faults a user can cause or cure. Each message is one line: the cause, then the remedy."""


class TaxotuiError(Exception):
    """Shown to the user as it is, without a traceback."""


class EditError(TaxotuiError):
    """An edit would break the taxonomy, or no longer fits it."""


class NotFoundError(TaxotuiError):
    """A name matches nothing."""


class AmbiguousError(TaxotuiError):
    """A name matches more than one thing."""


class FileError(TaxotuiError):
    """A user's file cannot be read or written."""


class ConfigError(TaxotuiError):
    """A setting is unknown, malformed or not allowed where it stands."""


class QueryError(TaxotuiError):
    """A user's SQL was refused or failed."""


class WorkspaceError(TaxotuiError):
    """The workspace cannot be opened or changed as asked."""


class BusyError(WorkspaceError):
    """Another program holds the workspace; trying again may work."""


class UncommittedError(WorkspaceError):
    """The action needs a draft without uncommitted edits."""
