"""A terminal workbench for taxonomies."""
