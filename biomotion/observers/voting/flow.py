"""Flow: which way the dots are going, as cells that prefer one direction would signal it.

A picture says where the dots are. A pair of flow pictures says how fast those in each cell move to
the right, and how fast upwards. Only a dot that keeps going one way for a glance has a velocity, so
dots that jump from place to place leave the flow pictures empty.
"""

from dataclasses import dataclass

import numpy as np

from biomotion._common import Array
from biomotion.observers.tracks import short_paths
from biomotion.observers.voting.pictures import (
    COLUMNS,
    DRIFT_X,
    DRIFT_Y,
    GLANCE,
    ROWS,
    SIZE,
    Look,
    paint,
)
from biomotion.stimuli.display import Display

STRAIGHT = 0.8  # a path's ends must be at least this share of its length apart
_FEWEST_STEPS = 2  # since any single step is straight


@dataclass(frozen=True, eq=False)
class Flow:
    """Those dots of a look that move smoothly.

    dots, glance: as in a `Look`.
    velocity: (2, dots), in the display's units a second.
    glances: how many the look has.
    share: these dots as a share of all that were shown, and so how far flow can be trusted.
    """

    dots: Array
    glance: Array
    velocity: Array
    glances: int
    share: float

    def films(self, boxes: Array) -> Array:
        """Two flow pictures for each box and glance, (boxes, glances, 2 * ROWS * COLUMNS)."""
        films = []
        for box in boxes:
            in_box = (self.velocity - box[[DRIFT_X, DRIFT_Y], None]) / box[SIZE]
            films.append(flow_pictures(self.dots, self.glance, in_box, box, self.glances))
        return np.array(films)


def flow_pictures(dots: Array, glance: Array, velocity: Array, box: Array, glances: int) -> Array:
    """Each glance's sums of velocities, rightwards and then upwards, (glances, 2 * cells)."""
    pictures = np.zeros((2, 1, glances, ROWS, COLUMNS), np.float32)
    for along_one_axis, film in zip(velocity, pictures, strict=True):
        weighted = dots.copy()
        weighted[3] *= along_one_axis
        paint(weighted, glance, box[None], film)
    rightwards, upwards = pictures.reshape(2, glances, -1)
    return np.hstack([rightwards, upwards])


def find_flow(display: Display, look: Look) -> Flow:
    """The dots of this look at the display that can be followed for a glance."""
    dots = display.dots[look.frames]
    steps = max(_FEWEST_STEPS, round(GLANCE * display.fps))
    # Each dot carries its place in the look's list as a third coordinate.
    shown = np.isfinite(dots).all(axis=2)
    numbered = np.dstack([dots, shown.cumsum().reshape(shown.shape) - 1])
    paths = short_paths(numbered, steps + 1, every=steps)

    moves = np.diff(paths[..., :2], axis=1)
    length = np.sqrt(np.vecdot(moves, moves)).sum(axis=1)
    smooth = np.hypot(*moves.sum(axis=1).T) >= STRAIGHT * length
    kept = paths[smooth, :-1, 2].astype(int).ravel()
    velocity = moves[smooth].reshape(-1, 2).T * display.fps
    share = len(kept) / len(look.glance)
    return Flow(look.dots.take(kept, axis=1), look.glance[kept], velocity, len(look.times), share)
