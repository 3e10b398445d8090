"""Commands that belong to no one tab."""
