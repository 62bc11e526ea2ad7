"""The body that the voting observer found, in a form that can be read and drawn."""

from copy import replace
from dataclasses import dataclass

import numpy as np

from biomotion._common import Array
from biomotion.observers.voting.pictures import Look
from biomotion.observers.voting.search import Candidates
from biomotion.observers.voting.templates import Templates
from biomotion.stimuli.display import Display
from biomotion.stimuli.overlay import skeleton
from biomotion.walkers.cycle import cycle_at
from biomotion.walkers.motion import JOINTS


@dataclass(frozen=True)
class Body:
    """The walker that best explains one look at a display.

    x, y: where its middle is, halfway through the look, in the display's units.
    size: its height, in the same units.
    drift: how far it moves to the right each second.
    azimuth, elevation, roll: the view, in degrees. Dots look the same from behind as from in
        front, so a level view's azimuth is given from 0 (facing right) to 180 (facing left).
    pace: gait cycles a second; below 0 if the walk runs backwards.
    match: how well it fits the dots in its box, at most 1.
    """

    x: float
    y: float
    size: float
    drift: float
    azimuth: int
    elevation: int
    roll: int
    pace: float
    match: float


@dataclass(frozen=True, eq=False, repr=False)
class Sighting:
    """What the voting observer made of a display.

    score: that of `decision_function`. Above 0 means a person.
    body: the best `Body`; in a display that takes several looks, that of the best look.
    joints: (frames, 15, 2), where each look's best body has its joints.
    display: the display, with those joints as its overlay.
    """

    score: float
    body: Body
    joints: Array
    display: Display

    @property
    def human(self) -> bool:
        """Whether the body is a good enough match to be called a person."""
        return self.score > 0

    def __repr__(self) -> str:
        return f"Sighting({'human' if self.human else 'not human'}, score {self.score:.2f})"


def best_body(found: Candidates, look: Look, templates: Templates) -> tuple[Body, Array]:
    """The best of the candidates, and its joints in each of the look's frames."""
    best = box, column = np.unravel_index(found.score.argmax(), found.score.shape)
    view = found.views[column]
    x, y, size, *drift = found.boxes[box].tolist()
    pace, times = float(found.pace[best]), look.frame_times
    postures = cycle_at(templates.cycle[:, view], found.phase[best] + pace * times)
    joints = postures * size + [x, y] + np.outer(times, drift)[:, None]
    azimuth, elevation, roll = templates.views[view].tolist()
    match = float(found.match[best])
    return Body(x, y, size, drift[0], azimuth, elevation, roll, pace, match), joints


def with_body(display: Display, joints: Array) -> Display:
    """The display, with a stick figure of these joints as its overlay."""
    return replace(display, overlay=skeleton(joints, JOINTS, "Body found"))
