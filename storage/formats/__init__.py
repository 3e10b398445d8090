"""Taxonomy files. Importing this is cheap: a format's module loads when it is first used."""

from taxotui.storage.formats.registry import FORMATS, Format, format_for, read_taxonomy, write_taxonomy
from taxotui.storage.formats.source import ReadOptions

__all__ = ["FORMATS", "Format", "ReadOptions", "format_for", "read_taxonomy", "write_taxonomy"]
