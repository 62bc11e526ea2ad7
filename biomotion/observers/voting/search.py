"""The form process: from one look to the few bodies that explain its dots best."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from biomotion._common import Array
from biomotion.observers.voting import places
from biomotion.observers.voting.flow import Flow
from biomotion.observers.voting.matching import match_films
from biomotion.observers.voting.pictures import CELL_HEIGHT, CELL_WIDTH, SIZE, Look, X, Y
from biomotion.observers.voting.templates import USUAL_VIEWS, Templates
from biomotion.walkers.motion import JOINTS

UNUSUAL = 0.9  # the weight of a view that is from above, tilted or upside down
CHANCE = 0.23  # about the best match that dense clutter reaches by luck
CLEAR = 0.28  # how much further a body that is alone in its box must go
FINALISTS = 3
USUAL, EVERY_VIEW = slice(len(USUAL_VIEWS)), slice(None)

_NUDGES = np.zeros((3, 5))
_NUDGES[range(3), [X, Y, SIZE]] = CELL_WIDTH / 2, CELL_HEIGHT / 2, 0.06
_MOST_NUDGES = 1.3


class Candidates(NamedTuple):
    """Some boxes, (boxes, 5), and the best rhythm for each box and view, (boxes, views).

    `views` holds the views' places in the templates. A `score` is the `match` less the criterion.
    """

    boxes: Array
    views: Array
    score: Array
    match: Array
    pace: Array
    phase: Array


def criterion(dots: Array) -> Array:
    """The match that a box with this many dots in it must beat to hold a walker.

    A body explains only its own dots, so less is asked of it in a crowd.
    """
    own_share = len(JOINTS) / np.maximum(dots, len(JOINTS))
    return CHANCE + CLEAR * own_share


@dataclass(frozen=True)
class Search:
    """A search of one look. `flow` is None if it does not count; see `VotingObserver`."""

    look: Look
    flow: Flow | None
    templates: Templates
    shortlist: int
    movement: bool
    follows: bool
    polish: bool

    def finalists(self) -> Candidates:
        """The most promising boxes, in the views that suit them best, and with their flow."""
        whole = places.whole_figure(self.look, self.follows)
        tried = [self.try_boxes(whole[None], EVERY_VIEW)]
        if self.shortlist:
            tried.append(self.try_boxes(self._voted_boxes(), USUAL))
        boxes = np.vstack([each.boxes for each in tried])
        scores = np.concatenate([each.score.max(axis=1) for each in tried])
        views = np.concatenate([each.score.argmax(axis=1) for each in tried])
        best = np.argsort(-scores, kind="stable")[:FINALISTS]
        boxes, scores, views = boxes[best], scores[best], views[best]
        if self.polish:
            boxes = self._polished(boxes, scores, views)
        return self.try_boxes(boxes, self._best_views(boxes), self.flow)

    def try_boxes(self, boxes: Array, views: Array | slice, flow: Flow | None = None) -> Candidates:
        """How well the dots in each box match a walker in each of these views."""
        films, times = self.look.films(boxes), self.look.times
        flows, share = (flow.films(boxes), flow.share) if flow else (None, 0)
        match, pace, phase = match_films(
            films, times, self.templates, views, self.movement, flows, share
        )
        tried = np.arange(len(self.templates.views))[views]
        match *= np.where(tried < len(USUAL_VIEWS), 1, UNUSUAL)
        to_beat = criterion(films.sum(axis=(1, 2)) / len(times))
        return Candidates(boxes, tried, match - to_beat[:, None], match, pace, phase)

    def _best_views(self, boxes: Array) -> Array:
        """Each box's best view that faces left, that faces right, and that faces neither way."""
        scores, facing = self.try_boxes(boxes, EVERY_VIEW).score, self.templates.facing
        best = [np.where(facing == way, scores, -np.inf).argmax(axis=1) for way in (-1, 0, 1)]
        return np.unique(best)

    def _voted_boxes(self) -> Array:
        sizes = places.SIZES * places.field_height(self.look)
        drifts = places.common_drifts(self.look) if self.follows else [0.0]
        # Each drift has its own shortlist. Followed dots make sharp spots in a long exposure, and
        # so get more votes: on a shared list, a drifting mask would crowd out the walker.
        shortlists, outlines = [], self.templates.outlines
        for drift in drifts:
            ballots = [places.ballot(self.look, outlines, size, drift) for size in sizes]
            shortlists.append(places.shortlist(ballots, self.shortlist))
        return np.vstack(shortlists)

    def _polished(self, boxes: Array, scores: Array, views: Array) -> Array:
        """Each box, nudged both ways in x, y and size, and moved to the top of each parabola."""
        nudges = _NUDGES * boxes[:, SIZE, None, None]
        nudged = boxes[:, None] + np.stack([-nudges, nudges])
        found = self.try_boxes(nudged.reshape(-1, 5), views).score
        less, more = found.reshape(2, len(boxes), len(_NUDGES), -1).diagonal(axis1=1, axis2=3)
        bend = np.maximum(2 * scores - less - more, 1e-6)
        steps = np.clip((more - less) / (2 * bend), -_MOST_NUDGES, _MOST_NUDGES)
        return boxes + (steps.T[..., None] * nudges).sum(axis=1)
