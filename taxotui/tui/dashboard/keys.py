"""The Dashboard's rows of the table of commands: name, keys, title and footer word."""

ROWS: list[tuple[str, str, str, str]] = []
