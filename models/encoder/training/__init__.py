"""The recipes, and the folder that records a run."""
