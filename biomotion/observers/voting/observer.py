"""The voting observer: one process for the form of a body over time, and one for its feet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from biomotion._common import require_integer, require_number
from biomotion.observers.base import BaseObserver
from biomotion.observers.feet import FeetObserver, path_frames
from biomotion.observers.standard import without_travel
from biomotion.observers.voting import places
from biomotion.observers.voting.flow import find_flow
from biomotion.observers.voting.pictures import looks
from biomotion.observers.voting.search import USUAL, Search
from biomotion.observers.voting.sighting import Sighting, best_body, with_body
from biomotion.observers.voting.templates import UNUSUAL_VIEWS, USUAL_VIEWS, learn_templates
from biomotion.stimuli.display import Display, require_display
from biomotion.walkers.motion import JOINTS, Motion

LIMB = 0.25  # the worth of a dot in the middle of a limb, where one on a joint is worth 1
FEET = 0.1  # the most that the feet can add to the score for a direction
_DOTS_ON_FEET = 4  # of one walker
_LONGEST_SHORTLIST = 500
_BOXES_AT_ONCE = 64
_MOST_SIZES_IN_FIELD = 20


@dataclass(eq=False, kw_only=True)
class VotingObserver(BaseObserver):
    """An observer that finds a walker among other dots, without knowing which dot is which.

    Every dot votes for the places and sizes at which it would lie on an upright body. At the
    places with the most votes, the dots vote again, for a view and a rhythm. The winner is a
    person if both its shape and its movement match the dots. Any dots that move like feet have a
    say of their own in the direction. It was developed with the scoreboard's findings, its 15
    values of d' and Laxmi's labels in view, but it learns from upright walks alone.

    Each ingredient can be switched off, before `fit`:
    shortlist: how many places get a second vote, and as many again if the eye follows some dots.
        With 0, all the dots are taken as one figure.
    movement: the movement must match, and not only the shape.
    flow: the dots' velocities are part of that movement, and not only their changing places.
    limbs: a dot between two joints of a limb counts too.
    turns: a figure, once found, may be seen from above, tilted or upside down.
    follows: the eye can follow a figure that crosses the screen.
    polish: the best places and sizes are adjusted to fit.
    feet: the feet help to tell the direction.

    >>> observer = VotingObserver().fit(bm.population(9, 1, seed=1))
    >>> walker = bm.view(bm.walker())
    >>> observer.predict([walker.masked(88), walker.scrambled().masked(88)]).tolist()
    [True, False]
    """

    shortlist: int = 24
    movement: bool = True
    flow: bool = True
    limbs: bool = True
    turns: bool = True
    follows: bool = True
    polish: bool = True
    feet: bool = True

    def fit(self, people: Sequence[Sequence[Motion]]) -> Self:
        """The observer, once it has learned from each person's walks, which must face right."""
        views = USUAL_VIEWS + UNUSUAL_VIEWS if self.turns else USUAL_VIEWS
        self.templates_ = learn_templates(people, views, LIMB if self.limbs else 0)
        self.feet_ = FeetObserver().fit(people) if self.feet else None
        return self

    def judge(self, display: Display) -> float:
        searches = self._searches(display)
        return float(np.mean([search.finalists().score.max() for search in searches]))

    def judge_direction(self, display: Display) -> float:
        leads = []
        for search in self._searches(display):
            found = search.finalists()
            facing = self.templates_.facing[found.views]
            leads.append(found.score[:, facing == 1].max() - found.score[:, facing == -1].max())
        return float(np.mean(leads) + FEET * self._say_of_feet(display))

    def _say_of_feet(self, display: Display) -> float:
        """From -1, if many feet walk left and none right, to 1. Feet that disagree cancel."""
        if self.feet_ is None or len(display.dots) < path_frames(display.fps):
            return 0
        left, right = self.feet_.feet(without_travel(display) if self.follows else display)
        return (right - left) / (right + left + _DOTS_ON_FEET)

    def watch(self, display: Display) -> Sighting:
        """The body that best explains a display, whether or not it is good enough to be human."""
        searches, scores, bodies = self._searches(display), [], []
        joints = np.full((len(display.dots), len(JOINTS), 2), np.nan)
        for search in searches:
            found = search.finalists()
            body, joints[search.look.frames] = best_body(found, search.look, self.templates_)
            scores.append(found.score.max())
            bodies.append(body)
        best = bodies[np.argmax(scores)]
        return Sighting(float(np.mean(scores)), best, joints, with_body(display, joints))

    def votes(self, display: Display, size: float, drift: float = 0) -> places.Ballot:
        """The first vote: how many dots lie on the outline of a body, at every place.

        size, drift: the body's height, and its speed to the right, in the display's units.
        Of a display that is longer than 3 s, only the first look is counted.
        """
        look = self._searches(display)[0].look
        height = places.field_height(look)
        size = require_number(size, "size", height / _MOST_SIZES_IN_FIELD, height * 100)
        drift = require_number(drift, "drift", -10 * height, 10 * height)
        return places.ballot(look, self.templates_.outlines, size, drift)

    def scores(self, display: Display, size: float, drift: float = 0) -> places.Ballot:
        """The second vote, held at every place and not only at the shortlisted ones.

        The arguments are those of `votes`. Each place gets the score of its best view and rhythm.
        """
        first, search = self.votes(display, size, drift), self._searches(display)[0]
        boxes = np.array([(x, y, first.size, first.drift, 0) for y in first.y for x in first.x])
        batches = np.array_split(boxes, 1 + len(boxes) // _BOXES_AT_ONCE)
        scores = [search.try_boxes(batch, USUAL).score.max(axis=1) for batch in batches]
        return first._replace(votes=np.concatenate(scores).reshape(first.votes.shape))

    def _searches(self, display: Display) -> list[Search]:
        require_display(display)
        if not hasattr(self, "templates_"):
            raise RuntimeError("This observer has not learned yet. Call .fit(people) first.")
        shortlist = require_integer(self.shortlist, "shortlist", 0, _LONGEST_SHORTLIST)
        settings = (shortlist, self.movement, self.follows, self.polish)
        searches = []
        for look in looks(display):
            flow = find_flow(display, look) if self.flow else None
            searches.append(Search(look, flow, self.templates_, *settings))
        return searches
