"""Drawing for chapter 7: accuracy, psychometric functions, thresholds and slopes."""

from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from biomotion.plots import COLOURS
from biomotion.studies.song_sweeps import PAPER_SLOPES, SHOWN, fit_line, fitted_curves

#: Each condition's colour and marker, the same in every figure.
STYLES: dict[tuple[str, str], dict[str, Any]] = {
    condition: {"color": COLOURS[colour], "marker": marker}
    for condition, colour, marker in zip(
        PAPER_SLOPES, ("sky", "blue", "orange", "red"), "os^D", strict=True
    )
}


def _shades(count: int) -> list[dict[str, Any]]:
    colours = mpl.colormaps["viridis"](np.linspace(0.85, 0, count))
    return [
        {"color": c, "marker": m, "ms": 5}
        for c, m in zip(colours, "osv^DP", strict=False)
    ]


def _percent(counts: pd.DataFrame) -> pd.Series:
    return 100 * counts["correct"] / counts["total"]


def log_axes(ax: Axes) -> None:
    """Make `ax` a log-log plot of threshold against signal dots, with plain tick labels."""
    ax.set(
        xscale="log",
        yscale="log",
        xlabel="signal dots",
        ylabel="threshold (noise dots)",
    )
    ax.minorticks_off()
    ax.set_xticks(SHOWN, map(str, SHOWN))
    low, high = ax.get_ylim()
    ticks = [tick for tick in (10, *25 * 2 ** np.arange(8)) if low <= tick <= high]
    ax.set_yticks(ticks, map(str, ticks))


def accuracy(counts: pd.DataFrame, task: str) -> Figure:
    """The paper's Figure 2 or 4: accuracy against signal dots, with a line for each noise level."""
    fig, axes = plt.subplots(1, 2, sharey=True, figsize=(6.4, 3.6))
    for ax, signal in zip(axes, ("translation", "walker"), strict=True):
        lines = counts[(counts["signal"] == signal) & (counts["task"] == task)].groupby(
            "noise"
        )
        for (noise, line), style in zip(lines, _shades(len(lines)), strict=True):
            ax.plot(line["shown"], _percent(line), label=noise, linewidth=1.5, **style)
        ax.axhline(75, color="grey", linestyle=":")
        ax.set(
            title=f"{signal} {task}", xlabel="signal dots", xticks=SHOWN, ylim=(42, 102)
        )
    axes[0].set_ylabel("correct (%)")
    legend = axes[0].get_legend_handles_labels()
    fig.legend(
        *legend,
        title="noise dots",
        loc="outside upper center",
        ncols=6,
        columnspacing=1,
    )
    fig.set_label(
        f"Accuracy at {task} against signal dots, at six noise levels. Every line rises, and later "
        "for more noise. With 2 or 3 dots the walker is harder than translation."
    )
    return fig


def functions(counts: pd.DataFrame, signal: str, task: str) -> Figure:
    """One condition's psychometric functions, with a fitted curve where there is a threshold."""
    fig, ax = plt.subplots()
    curves = fitted_curves(
        counts[(counts["signal"] == signal) & (counts["task"] == task)]
    )
    for curve, style in zip(curves, _shades(len(curves)), strict=True):
        ax.plot(_percent(curve.counts), label=curve.key["shown"], linewidth=0, **style)
        if fit := curve.fit:
            noise = np.geomspace(fit.noise[0] / 1.5, fit.noise[-1] * 1.5)
            ax.plot(
                noise, 100 * fit.predict(noise), color=style["color"], linewidth=1.2
            )
    ax.axhline(75, color="grey", linestyle=":")
    ax.set(
        xscale="log",
        xlim=(7, 1100),
        ylim=(50, 100),
        xlabel="noise dots",
        ylabel="correct (%)",
    )
    ax.minorticks_off()
    ax.set_xticks([10, 30, 100, 300, 1000])
    ax.xaxis.set_major_formatter("{x:g}")
    fig.legend(title="signal dots", loc="outside right center")
    fig.set_label(
        f"Psychometric functions for {signal} {task}. More signal moves them rightwards."
    )
    return fig


def _power_law(
    ax: Axes, rows: pd.DataFrame, label: str, dashes: str, style: dict[str, Any]
) -> None:
    """Thresholds with their intervals and their line. One below the levels is an arrow."""
    found, below = rows.dropna(), rows[rows["threshold"].isna() & (rows["low"] == 0)]
    bars = abs(found[["low", "high"]].T - found["threshold"])
    ax.errorbar(
        found["shown"],
        found["threshold"],
        bars,
        linestyle="",
        elinewidth=1,
        label=label,
        **style,
    )
    if len(below):
        ax.errorbar(
            below["shown"],
            below["high"],
            2,
            uplims=True,
            linestyle="",
            color=style["color"],
            marker="_",
        )
    used = pd.concat([below, found])
    slope, intercept = fit_line(
        used["shown"], *(used["threshold"].fillna(used[end]) for end in ("low", "high"))
    )
    ax.plot(
        used["shown"],
        np.exp(intercept) * used["shown"] ** slope,
        dashes,
        color=style["color"],
        linewidth=1.5,
    )


def sensitivity(thresholds: pd.DataFrame) -> Figure:
    """The paper's Figure 3: thresholds with intervals, and a straight line through each set."""
    fig, ax = plt.subplots(figsize=(6, 4.8))
    for (signal, task), rows in thresholds.groupby(["signal", "task"], sort=False):
        dashes = "-" if signal == "walker" else "--"
        _power_law(ax, rows, f"{signal} {task}", dashes, STYLES[str(signal), str(task)])
    log_axes(ax)
    fig.legend(loc="outside upper center", ncols=2)
    return fig


def two_observers(thresholds: Mapping[str, pd.DataFrame]) -> Figure:
    """Two observers' thresholds in one condition, by the observer's name."""
    fig, ax = plt.subplots(figsize=(5.6, 3.9))
    styles = [
        ("--", {"color": COLOURS["green"], "marker": "o"}),
        ("-", STYLES["walker", "detection"]),
    ]
    for (name, rows), (dashes, style) in zip(thresholds.items(), styles, strict=True):
        _power_law(ax, rows, name, dashes, style)
    log_axes(ax)
    fig.legend(loc="outside upper center", ncols=2)
    return fig


def slopes(variants: pd.DataFrame) -> Figure:
    """A row of four slopes for each variant, under the paper's own."""
    names = ["the paper", *variants["variant"].unique()]
    fig, ax = plt.subplots(figsize=(6.4, 1.3 + 0.6 * len(names)))
    for k, ((signal, task), style) in enumerate(STYLES.items()):
        rows = variants[
            (variants["signal"] == signal) & (variants["task"] == task)
        ].dropna()
        offset, x = (k - 1.5) * 0.16, rows["slope"]
        y, bars = (
            rows["variant"].map(names.index) + offset,
            abs(rows[["low", "high"]].T - x),
        )
        label = f"{signal} {task}"
        ax.errorbar(
            x, y, xerr=bars, linestyle="", elinewidth=1, ms=5, label=label, **style
        )
        ax.plot(PAPER_SLOPES[signal, task], offset, ms=5, **style)
    for row in range(0, len(names), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="whitesmoke", zorder=0)
    ticks = [0.5, 1, 2, 3]
    ax.set(xscale="log", xlabel="slope", ylim=(len(names) - 0.5, -0.5))
    ax.minorticks_off()
    ax.set_xticks(ticks, map(str, ticks))
    ax.set_yticks(range(len(names)), names)
    fig.legend(loc="outside upper center", ncols=2)
    return fig
