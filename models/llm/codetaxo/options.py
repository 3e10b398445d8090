"""How the model is asked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    method: str = "shortlist"
    """`shortlist` shows the ranker's candidates with their ancestors; `paper`, the most similar half."""
    style: str = "code"
    """Or `plain`, the paper's control."""
    shots: int = 5
    explain: bool = True
    definitions: bool = True
