"""How well do the dots in a box match a walker, in their shape and in their movement?

A film is split in two: its shape, which is its mean picture, and its movement, which is what is
left. Each is correlated with the same part of the average walker's film, in every view and rhythm.
The match is the geometric mean of the two correlations, so a walker needs both.

Flow is a second witness to the movement. If every dot can be followed, the two count equally, and
if none can, flow does not count at all.

A plain correlation ignores size, so a tremor in step with a walk would match as well as a stride.
Dots that move less than a walker's usually do are therefore measured against that usual amount.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from biomotion._common import Array
from biomotion.observers.voting.pictures import softened
from biomotion.observers.voting.templates import POSTURES, USUAL_VIEWS, Templates, rhythms

FAINT = 0.5  # a sum of squares: pictures that change much less than this count for little
BACKWARDS = 0.9  # the weight of a walk that runs backwards
LEAST = 0.01  # of either correlation, so that the other can still tell two views apart


class Matches(NamedTuple):
    """For each box and view, the best rhythm's match (at most 1), pace and phase."""

    match: Array
    pace: Array
    phase: Array


class _Change(NamedTuple):
    """How much the average walker's pictures, or its flow pictures, change in the course of a look.

    weights: (views, rhythms), what turns a sum of votes into a correlation.
    per_dot: the sum of squares for each of its dots, in an average view and rhythm.
    """

    weights: Array
    per_dot: float


def match_films(
    films: Array,
    times: Array,
    templates: Templates,
    views: Array | slice,
    moving: bool = True,
    flows: Array | None = None,
    flow_share: float = 1,
) -> Matches:
    """How well each film, (boxes, glances, cells), matches the walker in each of these views.

    moving: count the movement. Without it, the shape stands for both.
    flows, flow_share: the same boxes' flow pictures, and the share of the dots that are in them.
    """
    paces, phases, shares = rhythms(tuple(times))
    shape_weights, picture_change, flow_change = _weights(templates, tuple(times))
    dots = films.sum(axis=(1, 2)) / len(times)

    def correlations(pictures: Array, votes: Array, usual: _Change, dots: Array) -> Array:
        """Those of what changes in the pictures with what should, (boxes, views, rhythms)."""
        pictures = pictures - pictures.mean(axis=1, keepdims=True)
        change = np.maximum(np.vecdot(pictures, pictures).sum(axis=1), usual.per_dot * dots)
        votes = votes - votes.mean(axis=1, keepdims=True)
        votes /= np.sqrt(change + FAINT)[:, None, None, None]
        in_turn = votes.transpose(0, 2, 1, 3).reshape(len(films), -1, len(times) * POSTURES)
        return _product(in_turn, shares.reshape(-1, len(paces))) * usual.weights[views]

    # The votes for a mean picture are the mean of the votes, so one count serves for both parts.
    pictures = softened(films)
    votes = _votes(pictures, templates.votes[views])
    shape = pictures.mean(axis=1)
    shape -= shape.mean(axis=1, keepdims=True)
    shape_votes = votes.mean(axis=1) / np.sqrt(np.vecdot(shape, shape) + 1e-6)[:, None, None]
    shapes = _product(shape_votes, shares.mean(axis=0)) * shape_weights[views]

    movements = correlations(pictures, votes, picture_change, dots) if moving else shapes
    if moving and flows is not None:
        flow_votes = _votes(flows, templates.flows[views])
        flowing = correlations(flows, flow_votes, flow_change, flow_share * dots)
        movements = (movements + flow_share * flowing) / (1 + flow_share)

    both = np.maximum(shapes, LEAST) * np.maximum(movements, LEAST)
    best = both.argmax(axis=2)
    match = np.sqrt(np.take_along_axis(both, best[..., None], axis=2)[..., 0], dtype=float)
    return Matches(match, paces[best], phases[best])


def _votes(pictures: Array, known: Array) -> Array:
    """Each picture's votes for each of the known ones, (boxes, glances, views, POSTURES)."""
    votes = _product(pictures, known.reshape(-1, known.shape[2]).T)
    return votes.reshape(*pictures.shape[:2], -1, POSTURES)


def _product(stack: Array, matrix: Array) -> Array:
    """`stack @ matrix`, as one large product, which is faster than many small ones."""
    return (stack.reshape(-1, len(matrix)) @ matrix).reshape(*stack.shape[:2], -1)


@lru_cache(maxsize=16)
def _weights(templates: Templates, times: tuple[float, ...]) -> tuple[Array, _Change, _Change]:
    """What turns votes into correlations: for shape, (views, rhythms); for movement; for flow."""
    paces, _, shares = rhythms(times)
    usual = shares.mean(axis=0, keepdims=True)
    of_pictures, of_flows = (
        (known @ known.mT).reshape(len(known), -1) for known in (templates.votes, templates.flows)
    )

    def sum_of_squares(overlaps: Array, mixtures: Array) -> Array:
        together = mixtures.transpose(2, 1, 0) @ mixtures.transpose(2, 0, 1)
        return overlaps @ together.reshape(len(paces), -1).T

    def change_of(overlaps: Array, backwards: float) -> _Change:
        change = sum_of_squares(overlaps, shares - usual)
        weights = np.where(paces > 0, 1, backwards) / np.sqrt(change + FAINT)
        per_dot = change[: len(USUAL_VIEWS)].mean() / templates.pictures[0, 0].sum()
        return _Change(weights.astype(np.float32), float(per_dot))

    shape = 1 / np.sqrt(sum_of_squares(of_pictures, usual))
    # A walk that runs backwards has the same pictures, but the opposite flow.
    return shape, change_of(of_pictures, BACKWARDS), change_of(of_flows, -BACKWARDS)
