"""A self-contained HTML page about two versions."""
