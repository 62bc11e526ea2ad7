"""The stored scoreboard: findings passed and failed, and values of d' beside people's."""

from collections.abc import Collection

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from biomotion.plots import COLOURS


def pass_grid(rows: pd.DataFrame, controls: Collection[str]) -> Figure:
    """A disc for each finding passed, with the best observer first and the controls last."""
    totals = rows.groupby("observer", sort=False)["passed"].sum()
    order = sorted(totals.index, key=lambda name: (name in controls, -totals[name]))
    rows = rows.assign(refused=rows["why"].str.startswith("Cannot judge", na=False))
    table = rows.pivot_table(
        ["passed", "refused"], "finding", "observer", aggfunc="all", sort=False
    )
    passed, refused = table["passed"][order], table["refused"][order]
    figure, ax = plt.subplots(figsize=(6.4, 6.6))
    findings, count = passed.shape
    for row in range(0, findings, 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f0f0f0", linewidth=0)
    y, x = np.nonzero(passed.to_numpy())
    ax.plot(x, y, "o", color=COLOURS["blue"], markersize=11, label="passed")
    y, x = np.nonzero(~passed.to_numpy() & ~refused.to_numpy())
    ax.plot(x, y, "x", color=COLOURS["grey"], markersize=5, label="failed")
    y, x = np.nonzero(refused.to_numpy())
    ax.plot(x, y, "_", color=COLOURS["grey"], markersize=7, label="could not judge")
    ax.axvline(count - len(controls) - 0.5, color=COLOURS["grey"], linewidth=1)
    ax.set_yticks(range(findings), passed.index)
    ax.set_xticks(range(count), [str(total) for total in passed.sum()], weight="bold")
    ax.set(xlim=(-0.5, count - 0.5), ylim=(findings - 0.5, -0.5))
    ax.set(xlabel=f"findings passed, of {findings}", ylabel="finding")
    names = ax.secondary_xaxis("top", xlabel="observer")
    names.set_ticks(range(count), passed.columns, rotation=90)
    for side in (ax, names):
        side.tick_params(length=0)
        side.spines[:].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def dprimes_by_view(rows: pd.DataFrame) -> Figure:
    """People's d' at each viewpoint, beside one observer's, in a panel for each size of mask."""
    masks = rows.groupby("mask_dots")
    figure, axes = plt.subplots(1, len(masks), figsize=(6.4, 3.2), sharey=True)
    for ax, (mask_dots, own) in zip(axes, masks, strict=True):
        ax.plot(own["degrees"], own["people"], "o", color=COLOURS["black"])
        ax.plot(own["degrees"], own["predicted"], color=COLOURS["blue"])
        ax.set(title=f"{mask_dots} mask dots", xticks=own["degrees"], ylim=(0, 2.1))
    axes[0].set_ylabel("sensitivity, $d'$")
    figure.supxlabel("degrees off the front", fontsize="medium")
    axes[0].legend(["people", "observer"], loc="lower left")
    return figure
