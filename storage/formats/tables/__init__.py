"""Tables of text cells, whatever holds them. Taxonomies, examples, terms and texts are all read here."""

from taxotui.storage.formats.tables.delimited import write_table
from taxotui.storage.formats.tables.reading import Table, parse_table, read_table, stream_table
from taxotui.storage.formats.tables.writing import save_table

__all__ = ["Table", "parse_table", "read_table", "save_table", "stream_table", "write_table"]
