"""Every check, by its stable name."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info", "off"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Check(NamedTuple):
    severity: Severity
    """Unless it is configured."""
    meaning: str


CHECKS = {
    "missing-label": Check("error", "The concept has no label in any language."),
    "blank-label": Check("error", "The label has nothing that can be seen."),
    "unprintable-label": Check(
        "error", "The label holds a control character, or one that was decoded wrongly."
    ),
    "repeated-sibling": Check("error", "Two siblings have the same label."),
    "untidy-label": Check("warning", "The label has spaces at its ends, or several in a row."),
    "similar-sibling": Check("warning", "Two siblings differ only by a plural, word order or a slip."),
    "synonym-is-label": Check("warning", "A synonym is the label of this concept or of another."),
    "redundant-parent": Check("warning", "A parent is also an ancestor through another parent."),
    "related-ancestor": Check("warning", "A related link leads to an ancestor."),
    "deprecated-link": Check("warning", "A concept in use is under, or related to, a deprecated one."),
    "stale-translation": Check("warning", "The main text was changed after its translation."),
    "catch-all": Check("warning", "A label such as “Other” gives a classifier nothing to go by."),
    "missing-translation": Check("info", "The label is missing in a language that other concepts have."),
    "missing-definition": Check("info", "The concept has no definition."),
    "repeated-name": Check("info", "Concepts under different parents have the same label."),
    "single-child": Check("info", "The concept has one child, so it tells nothing apart."),
    "wide-fan-out": Check("info", "The concept has more than 50 children."),
    "isolated": Check("info", "The concept has no parent, child or related link."),
    "no-examples": Check("info", "A leaf has no labelled text, though others have."),
}
WIDEST = 50
