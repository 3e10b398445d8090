"""Bytes at rest: the workspace and the file formats."""
