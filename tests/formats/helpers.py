"""Files in the test's own folder, which is the current one."""

import io
from pathlib import Path

from taxotui.models.taxonomy.reimport import as_edited, match
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import FORMATS, ReadOptions, read_taxonomy, write_taxonomy

WRITABLE = [name for name, format in FORMATS.items() if format.writable]
TEXTUAL = [name for name in WRITABLE if name not in ("xlsx", "parquet")]
SKOS = ["turtle", "rdfxml", "ntriples", "jsonld"]


def saved(name, content):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(name, content, **options):
    return read_taxonomy(saved(name, content), ReadOptions(**options))


def taxonomy_of(document):
    return Taxonomy.of(document.concepts, document.attributes)


def load(name, content, **options):
    return taxonomy_of(read(name, content, **options))


def written(taxonomy, format, language=None):
    """The bytes, and the notes."""
    out = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    notes = write_taxonomy(taxonomy, format, out, language)
    out.flush()
    return out.buffer.getvalue(), notes


def exported(taxonomy, format, language=None):
    return written(taxonomy, format, language)[0].decode()


def read_back(taxonomy, format):
    """With no flags, as a user would."""
    return read("export" + FORMATS[format].extension, written(taxonomy, format)[0])


def reimported(taxonomy, document):
    incoming = taxonomy_of(document)
    return as_edited(taxonomy, incoming, match(incoming, document.own_ids, taxonomy), document.coverage)


def by_label(taxonomy):
    return {concept.label: concept for concept in taxonomy}
