"""A commented configuration file to start from."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_write

_STARTER = """\
# taxotui's settings. Uncomment what you want to change; `taxotui config` shows the result.

# The workspace to use when there is no --db. A relative path starts at this file's folder.
# db = "~/taxonomies.duckdb"

# The name that versions are signed with. By default, your login.
# author = "catalogue team"

# "dark", "light", or one of Textual's themes, such as "nord". By default, the last one chosen in the app.
# theme = "dark"

# The language that labels are shown in. By default, each taxonomy's main language.
# language = "en"

# The encoder for dashboards, placing terms and classifiers: a Hugging Face name, or a folder.
# encoder = "sentence-transformers/all-MiniLM-L6-v2"

# "auto", "cpu", "cuda" or "mps".
# device = "auto"

[training]
# Each recipe has its own values for these.
# seed = 0
# minutes = 10
# max_tokens = 128

[checks]
# "error", "warning", "info" or "off", by the names that `taxotui check --list` gives.
# missing-definition = "warning"

[llm]
# The profile to use when none is named.
# profile = "local"

# A run stops before it would cost more than this.
# spending_cap_usd = 5.0

# A folder of prompt templates that replace the built-in ones of the same name.
# templates = "prompts"

# A set ANTHROPIC_API_KEY or OPENAI_API_KEY needs no profile. Keys never go in this file.
# [llm.profiles.local]
# provider = "openai"
# base_url = "http://127.0.0.1:11434/v1"
# model = "llama3.3"
# api_key_env = "MY_KEY"

[keys]
# A command's keys replace its usual ones. [] leaves it to the menus and the palette.
"""


def write_starter(path: Path, keys: Mapping[str, Sequence[str]]) -> None:
    if path.exists():
        raise FileError(f"{path} exists already. Edit it, or move it away to start again.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"Cannot create {path.parent}: {error.strerror}.") from None
    with atomic_write(path) as out:
        out.write(_STARTER)
        out.writelines(f"# {id} = {json.dumps(list(bound))}\n" for id, bound in keys.items())
