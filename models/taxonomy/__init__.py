"""Concepts, edits, diff and merge."""
