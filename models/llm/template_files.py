"""The prompt templates: text files with $placeholders, which a user's folder overrides by name."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from taxotui.models.errors import ConfigError

BUILT_IN = Path(__file__).with_name("templates")
PLACEHOLDERS = {
    "operations": ("rules", "changes"),
    "paths": ("rules", "changes", "separator", "example"),
    "definitions": ("rules",),
    "outline": ("concepts",),
    "part": ("concepts", "title"),
    "place-code": ("answer",),
    "place-plain": ("answer",),
}
"""By template. It must use the first, and may use the others."""


@dataclass(frozen=True)
class Templates:
    texts: Mapping[str, Template]

    @classmethod
    def load(cls, folder: Path | None = None) -> "Templates":
        if folder is not None and not folder.is_dir():
            raise ConfigError(f"{folder} is not a folder of prompt templates. Create it, or name another.")
        return cls({name: _read(name, folder or BUILT_IN) for name in PLACEHOLDERS})

    def fill(self, name: str, **values: str) -> str:
        return self.texts[name].substitute(values).strip()


def _read(name: str, folder: Path) -> Template:
    path = folder / f"{name}.txt"
    if not path.exists():
        path = BUILT_IN / path.name
    try:
        template = Template(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        raise ConfigError(f"{path} cannot be read as UTF-8 text ({error}). Correct or remove it.") from None
    known = PLACEHOLDERS[name]
    for found in template.pattern.finditer(template.template):
        if found["escaped"] is None and (found["named"] or found["braced"]) not in known:
            line = template.template.count("\n", 0, found.start()) + 1
            raise ConfigError(
                f"{path}, line {line}: “{found[0]}” is not a placeholder. "
                f"Use {', '.join(f'${name}' for name in known)}, or $$ for a dollar sign."
            )
    if known[0] not in template.get_identifiers():
        raise ConfigError(f"{path} lacks the placeholder ${known[0]}. Put it where that text should go.")
    return template
