"""SKOS in and out, and the class hierarchy of OWL in."""

from taxotui.storage.formats.rdf.reading import read
from taxotui.storage.formats.rdf.writing import write

__all__ = ["read", "write"]
