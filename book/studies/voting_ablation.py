"""Which ingredient of the voting observer earns which finding: the scoreboard without each in turn.

The walkers and displays are those of the scoreboard's study, so the rows without "nothing" are the
voting observer's rows there.
"""

from typing import Any

import pandas as pd

from biomotion.observers.voting import VotingObserver
from biomotion.studies.scoring import scoreboard

from .scoreboard import split

INGREDIENTS = (
    "shortlist",
    "movement",
    "flow",
    "limbs",
    "turns",
    "follows",
    "polish",
    "feet",
)
_SUMMARY = [
    "passed",
    "findings",
    "labels_absolute",
    "labels_spot",
    "rms_error",
    "motionless",
]


def tables(without: str, **options: Any) -> dict[str, pd.DataFrame]:
    """Each table's rows for the observer without one ingredient, or without "nothing"."""
    teachers, strangers = split()
    settings: dict[str, Any] = {} if without == "nothing" else {without: False}
    observer = VotingObserver(**settings).fit(teachers)
    board = scoreboard(observer, walkers=strangers, **options)
    own = {
        "voting_ablation": board.drop(columns=["source", "people"]).round(3),
        "voting_ablation_summary": pd.DataFrame([board.summary])[_SUMMARY].round(3),
    }
    for rows in own.values():
        rows.insert(0, "without", without)
    return own


def study() -> dict[str, pd.DataFrame]:
    """A row for each finding, and one of headline numbers, without each ingredient in turn."""
    every = [tables(without) for without in ("nothing", *INGREDIENTS)]
    return {
        key: pd.concat([own[key] for own in every], ignore_index=True)
        for key in every[0]
    }
