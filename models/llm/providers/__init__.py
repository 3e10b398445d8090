"""Talks to language models: `profile` says to whom, `prices` what it will cost, and `batch` sends.

Nothing is re-exported here, so that reading the configuration imports `profile` alone.
"""
