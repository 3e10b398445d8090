"""Commands that measure and check a taxonomy."""
