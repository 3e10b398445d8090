"""Commands that map one version to another."""
