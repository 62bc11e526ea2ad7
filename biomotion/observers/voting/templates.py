"""What the observer knows: pictures of an average walker, from many sides and in each posture."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from biomotion._common import Array
from biomotion.observers.cycle import average_cycle
from biomotion.observers.voting.flow import flow_pictures
from biomotion.observers.voting.pictures import (
    CELL_WIDTH,
    COLUMNS,
    GLANCE,
    ROWS,
    paint,
    softened,
)
from biomotion.stimuli.projection import camera
from biomotion.walkers.cycle import cycle_at, fit_cycle
from biomotion.walkers.motion import JOINTS, LIMBS, Motion

POSTURES = 16
SLOWEST, FASTEST = 0.4, 1.9  # gait cycles a second
WIDEST = (COLUMNS - 3) * CELL_WIDTH  # in body heights: a wider view is shrunk to fit the box
_MOMENTS = 4  # that blend into each posture's picture
_LIMB_BONES = np.array(
    [
        (JOINTS.index(limb[joint]), JOINTS.index(limb[joint + 1]))
        for limb in LIMBS.values()
        for joint in range(2)
    ]
)

# A view is (azimuth, elevation, roll). Dots look the same from behind as from in front, so level
# views need only half a turn. Views and tilts are close together, since a walker who is 10 degrees
# from the nearest one already matches much less well.
USUAL_VIEWS = [(azimuth, 0, 0) for azimuth in range(0, 181, 15)]
_OUTLINED = [USUAL_VIEWS.index((azimuth, 0, 0)) for azimuth in (0, 60, 90)]
UNUSUAL_VIEWS = [
    *((azimuth, 0, 180) for azimuth in range(0, 181, 30)),
    *((azimuth, elevation, 0) for elevation in (30, 60) for azimuth in range(0, 360, 45)),
    *(
        (azimuth, 0, way * roll)
        for azimuth in (0, 180)
        for roll in range(10, 180, 10)
        for way in (1, -1)
    ),
]


@dataclass(frozen=True, eq=False)
class Templates:
    """The average walker, seen from some views.

    views: (views, 3), each one's azimuth, elevation and roll in degrees. The usual ones are first.
    cycle: the weights for `cycle_at` that give the joints in a box, (waves, views, 15, 2).
    pictures: (views, POSTURES, cells).
    flows: (views, POSTURES, 2 * cells), the flow pictures at a pace of one cycle a second.
    """

    views: Array
    cycle: Array
    pictures: Array
    flows: Array

    @cached_property
    def facing(self) -> Array:
        """For each view, 1 if the walker faces right on the screen, -1 if left, and otherwise 0."""
        azimuth, _, roll = np.radians(self.views).T
        return np.sign((np.cos(azimuth) * np.cos(roll)).round(6))

    @cached_property
    def outlines(self) -> Array:
        """Long exposures from the side, a slant and the front, (3, ROWS, COLUMNS).

        They are what a dot in each cell is worth before the posture is known. Each is blended with
        its mirror image, and has a mean of 0 and a length of 1.
        """
        exposures = np.sqrt(self.pictures[_OUTLINED].mean(axis=1))
        exposures = exposures.reshape(-1, ROWS, COLUMNS)
        outlines = exposures + exposures[..., ::-1]
        outlines -= outlines.mean(axis=(1, 2), keepdims=True)
        return outlines / np.linalg.norm(outlines, axis=(1, 2), keepdims=True)

    @cached_property
    def votes(self) -> Array:
        """What a dot in each cell is worth to each view and posture: above 0 on the body."""
        pictures = softened(self.pictures)
        return pictures - pictures.mean(axis=2, keepdims=True)


def learn_templates(
    people: Iterable[Iterable[Motion]], views: list[tuple[int, int, int]], limbs: float
) -> Templates:
    """The templates of these people's average walk. The middle of a limb weighs `limbs` joints."""
    postures = average_cycle(people)
    flat = np.stack([_seen_from(postures, *view) for view in views], axis=1)
    cycle = fit_cycle(np.arange(len(flat)) / len(flat), flat)
    moments = np.arange(POSTURES * _MOMENTS)
    joints = cycle_at(cycle, (moments - (_MOMENTS - 1) / 2) / len(moments))
    points = np.concatenate([joints, joints[:, :, _LIMB_BONES].mean(axis=3)], axis=2)
    moment, view, point = np.indices(points.shape[:3]).reshape(3, -1)
    weights = np.where(point < len(JOINTS), 1, limbs) / _MOMENTS
    dots = np.array([*points.reshape(-1, 2).T, np.zeros(len(point)), weights])
    pictures = np.zeros((1, len(views) * POSTURES, ROWS, COLUMNS), np.float32)
    picture = (view * POSTURES + moment // _MOMENTS).astype(np.int32)
    box = np.array([0.0, 0, 1, 0, 0])
    paint(dots, picture, box[None], pictures)
    velocity = (np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)) * len(moments) / 2
    flows = flow_pictures(dots, picture, velocity.reshape(-1, 2).T, box, pictures.shape[1])
    by_view = (len(views), POSTURES, -1)
    return Templates(np.array(views), cycle, pictures.reshape(by_view), flows.reshape(by_view))


def _seen_from(postures: Array, azimuth: float, elevation: float, roll: float) -> Array:
    """The postures on a screen, centred, and as large as will fit in a box."""
    turned = Motion(postures).turned(azimuth).positions
    cos, sin = np.cos(np.radians(roll)), np.sin(np.radians(roll))
    flat = turned @ camera(elevation) @ [[cos, sin], [-sin, cos]]
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    return (flat - (low + high) / 2) / size_to_fit(*(high - low))


def size_to_fit(width: float, height: float) -> float:
    """The size of the box that holds a figure of this width and height."""
    return max(height, width / WIDEST)


@lru_cache(maxsize=8)
def rhythms(times: tuple[float, ...]) -> tuple[Array, Array, Array]:
    """Every steady way to go through the gait cycle, for glances at these times.

    Returns each one's pace, in cycles a second (negative is backwards); its phase at time 0; and
    how much of each posture it shows in each glance, (glances, POSTURES, rhythms).
    """
    # Neighbouring paces part by about one posture at either end of the look.
    count = 2 + int((FASTEST - SLOWEST) * np.ptp(times) * POSTURES / 3)
    paces = np.linspace(SLOWEST, FASTEST, count)
    pace, phase = np.meshgrid([*paces, *-paces], np.arange(POSTURES) / POSTURES, indexing="ij")
    pace, phase = pace.ravel(), phase.ravel()
    shares = np.zeros((len(times), POSTURES, len(pace)), np.float32)
    glance, rhythm = np.indices((len(times), len(pace)))
    for moment in (np.arange(_MOMENTS) + 0.5) / _MOMENTS - 0.5:
        at = phase + np.outer(np.add(times, moment * GLANCE), pace)
        shares[glance, np.rint(at * POSTURES).astype(int) % POSTURES, rhythm] += 1 / _MOMENTS
    return pace, phase, shares
