"""Turns a map of old paths to new ones into edits that keep each concept's identity."""
