"""What is set up once for a process, before any command runs."""

import io
import sys

_USERS_OF_PANDAS = ("ray", "sentence_transformers", "sklearn", "torch", "transformers")


class _PandasHider:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas" and sys.modules.keys().isdisjoint(_USERS_OF_PANDAS):
            raise ModuleNotFoundError("pandas is not needed here", name=name)


def speak_utf8() -> None:
    """Pipes and files get UTF-8 whatever the locale, and a terminal “?” for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def hide_pandas() -> None:
    """DuckDB and Arrow import it if it happens to be installed, which would double every start."""
    sys.meta_path.insert(0, _PandasHider())
