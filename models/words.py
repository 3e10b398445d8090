"""Small pieces of text for messages and screens."""

_UNPRINTABLE = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_SUBSTITUTES = {
    **dict.fromkeys([*_UNPRINTABLE, *range(0xD800, 0xE000)], "�"),
    **dict.fromkeys(map(ord, "\n\r\u2028\u2029"), "⏎"),
    ord("\t"): " ",
}


def count(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey. The length stays the same."""
    return text if text.isprintable() else text.translate(_SUBSTITUTES)
