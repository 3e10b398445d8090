"""The grammar of labels and definitions: words, head words and the genus. The word lists are English."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

Words = Sequence[str]

# Scripts without spaces count each character as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s!-/:-@\\[-`{{-~\u2010-\u206f\u3000-\u303f{_UNSPACED}]+[+#]*")
_ACCENT = re.compile("[\u0300-\u036f]|['’]s\\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LIST = re.compile(r",| & | and | or |/")
_SETTING = re.compile(r"^\s*in [^,]{1,40},", re.IGNORECASE)
_COPULA = re.compile(r"^(.{0,120}?)\b(?:is|are|was|were|refers to|means)\s+(\S+)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;:.]")

_PREPOSITIONS = frozenset(
    "of for from in on by with to at against between without under into during as".split()  # noqa: SIM905
)
_RELATIVES = frozenset("that which who whose whom where when".split())  # noqa: SIM905
_ARTICLES = frozenset("a an the any one some".split())  # noqa: SIM905
_FILLERS = _ARTICLES | {"various", "several", "numerous", "many"}
_KINDS = frozenset(
    "type kind branch form variety sort class style subfield field area part group family member subset "  # noqa: SIM905
    "discipline subdiscipline category genre range breed brand".split()
)
_PARTICIPLES = frozenset("made used found having consisting containing known worn grown".split())  # noqa: SIM905
_GENUS_WORDS = 6


def words(text: str) -> list[str]:
    """Without case, accents and punctuation."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """Not always a real word, but the same for singular and plural."""
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if len(word) > 3 and word.endswith(("sse", "xe", "che", "she", "oe")) else word


def stems(text: str) -> list[str]:
    return [singular(word) for word in words(text)]


def head_phrase(label: str) -> list[str]:
    """What a label is a kind of comes last in this: “oil pollution” in “oil pollution from ships”."""
    found = stems(_ASIDE.sub(" ", label)) or stems(label)
    return [*found[:1], *takewhile(lambda word: word not in _PREPOSITIONS, found[1:])]


def listed(label: str) -> list[str]:
    """The parts of a label such as “Pots, pans and lids”, if it has any."""
    parts = _LIST.split(label)
    return parts if len(parts) > 1 else []


def genus(label: str, definition: str) -> list[str]:
    """What a definition says that the thing is: “dark beer” in “Stout is a kind of dark beer made of…”."""
    text = _SETTING.sub("", _ASIDE.sub(" ", definition))
    if copula := _COPULA.match(text):
        subject = set(stems(copula[1]))
        if not subject & _RELATIVES and (copula[2].lower() in _ARTICLES or subject & set(stems(label))):
            text = text[copula.start(2) :]
    phrase: list[str] = []
    for word in words(_CLAUSE_END.split(text, maxsplit=1)[0]):
        if word == "of" and (not phrase or singular(phrase[-1]) in _KINDS):
            phrase = []
        elif phrase and (_ends_phrase(word, phrase) or len(phrase) == _GENUS_WORDS):
            break
        elif word not in _FILLERS:
            phrase.append(word)
    return phrase


def _ends_phrase(word: str, phrase: Words) -> bool:
    if word in _PREPOSITIONS or word in _RELATIVES or word in _PARTICIPLES or word in _ARTICLES:
        return True
    participle = len(word) > 5 and word.endswith("ed") and not phrase[-1].endswith(("ed", "ly"))
    return participle and phrase[-1] not in ("and", "or")


def phrases(found: Words, longest: int = 4) -> Iterator[tuple[int, int, str]]:
    """Start, length and key of every run of words. Keys have no spaces, so “pepperpot” is “pepper pot”."""
    for start in range(len(found)):
        for length in range(1, min(longest, len(found) - start) + 1):
            yield start, length, "".join(found[start : start + length])
