"""From an observer's decisions to thresholds, and from thresholds to log-log slopes."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from biomotion._common import Array, Seed, choose, generator, require_integer
from biomotion._parallel import run
from biomotion.psychophysics.response_curves import Curve, fit_curves
from biomotion.stimuli.noise import MOST_NOISE, PARTS, SIGNALS
from biomotion.stimuli.noise import PAPER_NOISE as PAPER_NOISE
from biomotion.studies.song import TASKS, Observer

#: The four (signal, task) conditions with the paper's slopes, from the shallowest to the steepest.
PAPER_SLOPES = {
    ("translation", "direction"): 0.88,
    ("translation", "detection"): 0.95,
    ("walker", "detection"): 1.53,
    ("walker", "direction"): 2.71,
}
SHOWN = (2, 3, 4, 6, 9, 13)
BEYOND = ("bound", "limit", "left out")

_LADDER = sorted({round(2 ** (rung / 2)) for rung in range(21)})  # 1 to 1,024 noise dots
_SEARCH_TRIALS = 24  # at most


def sweep(
    observer: Observer | Sequence[Observer],
    conditions: Iterable[tuple[str, str]] = tuple(PAPER_SLOPES),
    shown: Iterable[int] = SHOWN,
    noise: Iterable[int] | None = None,
    *,
    trials: int = 36,
    lowest: int = PAPER_NOISE[0],
    seed: Seed = 0,
    workers: int | None = None,
) -> pd.DataFrame:
    """The right answers: a row of `signal`, `task`, `shown`, `noise`, `correct`, `total` a point.

    observer: one, or several who share each point's trials equally.
    conditions: (signal, task) pairs; by default all four.
    shown: the numbers of signal dots.
    noise: the numbers of noise dots. By default, a search places them around each threshold.
    trials: decisions a point. The paper's 360 frames make 36.
    lowest: the fewest noise dots that the search tries; by default the paper's fewest.
    workers: the most cores to use. The counts are the same for any number.
    """
    drawn = int(generator(seed).integers(2**63))
    seed = drawn if isinstance(seed, np.random.Generator) else seed
    panel = list(observer) if isinstance(observer, Iterable) else [observer]
    if not panel or not all(isinstance(one, Observer) for one in panel):
        raise TypeError("A sweep needs Song and Perona's Observer(treadmill), or a list of them.")
    require_integer(trials, "trials", len(panel), 100_000)
    lowest = require_integer(lowest, "lowest", 1, 50)
    ladder = [lowest, *(level for level in _LADDER if level > 1.2 * lowest)]
    search_trials = int(np.clip(trials // 3, 8, _SEARCH_TRIALS))
    levels = (
        None
        if noise is None
        else [require_integer(level, "noise", 0, MOST_NOISE) for level in noise]
    )
    curves = [
        (
            choose(signal, SIGNALS, "signal"),
            choose(task, TASKS, "task"),
            require_integer(n, "shown", 0, len(PARTS)),
        )
        for (signal, task), n in product(conditions, shown)
    ]

    def measure(curve: tuple[str, str, int]) -> list[tuple[object, ...]]:
        signal, task, dots = curve

        def count(level: int, each: int) -> tuple[int, int]:
            # A point's seed does not depend on which other points are run.
            key = [seed, SIGNALS.index(signal), TASKS.index(task), dots, level, each]
            rng, each = np.random.default_rng(key), -(-each // len(panel))
            return sum(one.score(*curve, level, each, rng) for one in panel), each * len(panel)

        if levels is not None:
            return [(*curve, level, *count(level, trials)) for level in levels]
        rung = ladder.index(64)
        for step in (3, 2, 1, 1):  # a rough search, whose trials are then thrown away
            easy = np.divide(*count(ladder[rung], search_trials)) > 0.75
            rung = max(rung + (step if easy else -step), 0)
        counts = {rung: count(ladder[rung], trials)}
        while (low := min(counts)) > 0 and np.divide(*counts[low]) < 0.83:
            counts[low - 1] = count(ladder[low - 1], trials)
        while (high := max(counts)) < len(ladder) - 1 and np.divide(*counts[high]) > 0.67:
            counts[high + 1] = count(ladder[high + 1], trials)
        while len(counts) < 3:  # a steep curve can cross in one step, and a fit needs three levels
            rung = min(counts) - 1 if min(counts) else max(counts) + 1
            counts[rung] = count(ladder[rung], trials)
        return [(*curve, ladder[rung], *counts[rung]) for rung in sorted(counts)]

    rows = [
        row for curve in run(measure, curves, "Psychometric functions", workers) for row in curve
    ]
    return pd.DataFrame(rows, columns=["signal", "task", "shown", "noise", "correct", "total"])


def thresholds(counts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Each psychometric function's 75% `threshold`, with its 95% interval from `low` to `high`.

    counts: a sweep's table. If it has a column `participant`, each gets rows of their own.
    by: any other columns that tell one sweep from another.

    A function that the noise levels do not bracket gets NaN: it is never extrapolated. If it lies
    below the lowest level, its interval runs from 0 to that level; if above the highest, from that
    level to infinity.
    """
    rows = []
    for curve in fitted_curves(counts, by):
        interval = curve.fit.interval if curve.fit else _bounds(curve)
        threshold = curve.fit.threshold if curve.fit else np.nan
        rows.append(curve.key | {"threshold": threshold, "low": interval[0], "high": interval[1]})
    return pd.DataFrame(rows)


def slopes(
    counts: pd.DataFrame,
    seed: Seed = 0,
    *,
    by: Sequence[str] = (),
    beyond: str = "bound",
    draws: int = 2000,
) -> pd.DataFrame:
    """Each condition's slope of log threshold on log signal dots, with a 95% bootstrap interval.

    by: as in `thresholds`.
    beyond: how a threshold that lies beyond the noise levels enters. As a "bound", it pulls on the
        line only if the line passes on the wrong side of it. At the "limit", it counts as the
        nearest level. Or it is "left out". The last two flatten a steep line.
    draws: how many times the bootstrap redraws the trials.

    The columns `thresholds` and `bounds` say how many of each kind the slope rests on. It is NaN
    unless there are three in all, of which two are thresholds.
    """
    return slopes_of(redrawn_thresholds(counts, by, draws, seed), beyond)


class RedrawnThreshold(NamedTuple):
    """What one psychometric function says of its threshold.

    key: the columns that name the function, `shown` among them.
    fitted: whether the threshold lies among the levels.
    ranges: (2, 1 + draws), its least and greatest value: as measured, then in each bootstrap draw.
    """

    key: dict[str, Any]
    fitted: bool
    ranges: Array


def redrawn_thresholds(
    counts: pd.DataFrame, by: Sequence[str] = (), draws: int = 2000, seed: Seed = 0
) -> list[RedrawnThreshold]:
    """The slow half of `slopes`, which several calls of `slopes_of` can share."""
    draws, rng = require_integer(draws, "draws", 1, 100_000), generator(seed)
    return [
        RedrawnThreshold(curve.key, curve.fit is not None, _redrawn(curve, draws, rng))
        for curve in fitted_curves(counts, by)
    ]


def slopes_of(found: Iterable[RedrawnThreshold], beyond: str = "bound") -> pd.DataFrame:
    """The table that `slopes` describes, from these thresholds."""
    beyond = choose(beyond, BEYOND, "way to use a threshold beyond the levels")
    conditions: dict[tuple[Any, ...], list[RedrawnThreshold]] = {}
    for one in found:
        key = tuple((name, value) for name, value in one.key.items() if name != "shown")
        points = conditions.setdefault(key, [])
        bounded = beyond != "left out" and not np.isnan(one.ranges).any()
        if one.key["shown"] and (one.fitted or bounded):
            points.append(one)
    rows = []
    for key, points in conditions.items():
        fitted = sum(one.fitted for one in points)
        row = dict(key) | {"slope": np.nan, "low": np.nan, "high": np.nan}
        if len(points) >= 3 and fitted >= 2:
            low, high = np.stack([one.ranges for one in points], axis=2)
            if beyond != "bound":
                low = high = np.where(low > 0, low, high)
            slope, _ = fit_line([one.key["shown"] for one in points], low, high)
            row["slope"] = slope[0]
            row["low"], row["high"] = np.percentile(slope[1:], [2.5, 97.5])
        rows.append(row | {"thresholds": fitted, "bounds": len(points) - fitted})
    return pd.DataFrame(rows)


def fit_line(shown: ArrayLike, low: ArrayLike, high: ArrayLike) -> tuple[Array, Array]:
    """The slope and intercept, in natural logs, of the line that comes nearest to some thresholds.

    Each threshold lies from `low` to `high`, which are equal if it was measured. The line has the
    least sum of squared distances from these ranges. The last axis runs over `shown`.

    >>> slope, _ = fit_line([2, 4, 8], low=[0, 16, 64], high=[10, 16, 64])
    >>> round(float(slope), 2)
    2.0
    """
    x = np.log(np.asarray(shown, dtype=float))
    with np.errstate(divide="ignore"):
        floor, ceiling = np.log(low), np.log(high)
    y, centred = np.where(np.isfinite(floor), floor, ceiling), x - x.mean()
    for _ in range(2000):  # fit, move each point as near to the line as it may go, and fit again
        slope = y @ centred / (centred @ centred)
        intercept = y.mean(axis=-1) - slope * x.mean()
        y, before = np.clip(intercept[..., None] + slope[..., None] * x, floor, ceiling), y
        if abs(y - before).max() < 1e-7:
            break
    return slope, intercept


def fitted_curves(counts: pd.DataFrame, by: Sequence[str] = ()) -> list[Curve]:
    """The table's psychometric functions, in the order in which they first appear."""
    keys = [*([by] if isinstance(by, str) else by), "signal", "task", "shown"]
    if not isinstance(counts, pd.DataFrame) or not {*keys, "noise", "correct"} <= set(counts):
        raise ValueError(
            f"Expected a sweep's table, with the columns {', '.join(keys)}, noise and correct. "
            "For any other table of responses, use bm.thresholds."
        )
    counts = counts.assign(noise=counts["noise"].replace(0, np.nan))  # no place on a log axis
    curves = fit_curves(counts, "noise", keys, guess=0.5, log=True, rising=False).curves
    first = counts[list(curves[0].key)].drop_duplicates().itertuples(index=False, name=None)
    order = {key: place for place, key in enumerate(first)}
    return sorted(curves, key=lambda curve: order.get(tuple(curve.key.values()), len(order)))


def _bounds(curve: Curve) -> tuple[float, float]:
    """Where an unfitted threshold lies, if the two levels at one end show it; or else NaN."""
    counts = curve.counts
    if len(counts) >= 2:
        lowest, highest = (
            ends["correct"].sum() / ends["total"].sum() for ends in (counts.head(2), counts.tail(2))
        )
        if lowest < 0.75 and highest <= 0.75:
            return 0.0, float(counts.index[0])
        if highest > 0.75 and lowest >= 0.75:
            return float(counts.index[-1]), np.inf
    return np.nan, np.nan


def _redrawn(curve: Curve, draws: int, rng: np.random.Generator) -> Array:
    """The threshold's range, (2, 1 + draws): as measured, and then in each bootstrap draw."""
    if curve.fit is None:
        return np.repeat(np.array(_bounds(curve))[:, None], 1 + draws, axis=1)
    found = np.append(curve.fit.threshold, curve.fit.resample(draws, rng))
    first, last = curve.fit.noise[
        [0, -1]
    ]  # a draw that leaves the levels does so at the nearer end
    bounds = [[0], [first]] if found[0] ** 2 < first * last else [[last], [np.inf]]
    return np.where(np.isnan(found), bounds, found)
