"""DuckDB and Arrow import pandas if it happens to be installed, which would double every start."""

import sys

_USERS_OF_PANDAS = ("ray", "sentence_transformers", "sklearn", "torch", "transformers")


class _PandasHider:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas" and sys.modules.keys().isdisjoint(_USERS_OF_PANDAS):
            raise ModuleNotFoundError("pandas is not needed here", name=name)


def hide_pandas() -> None:
    sys.meta_path.insert(0, _PandasHider())
