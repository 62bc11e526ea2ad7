import numpy as np
import pytest

import biomotion as bm
from biomotion.observers.voting import VotingObserver
from biomotion.observers.voting.flow import find_flow
from biomotion.observers.voting.matching import match_films
from biomotion.observers.voting.pictures import looks

BOX = np.array([[0, 0.5, 1, 0, 0]])


def flow_of(display):
    (look,) = looks(display)
    return find_flow(display, look)


@pytest.mark.parametrize("fps", [8, 30, 60, 144])
def test_each_dot_gets_its_own_velocity_whatever_the_order(fps):
    starts, speeds = np.array([[0, 0], [0, 5], [0, 10]]), np.array([[1, 0], [-2, 0.5], [0, 0]])
    dots = starts + np.arange(2 * fps)[:, None, None] / fps * speeds
    dots[fps // 2, 0] = np.nan
    flow = flow_of(bm.Display(dots, fps).anonymous())
    which = np.rint(flow.dots[1] / 5).astype(int)
    np.testing.assert_allclose(flow.velocity.T, speeds[which], atol=1e-9)
    assert set(which) == {0, 1, 2}


def test_flow_is_in_body_heights_and_is_seen_from_the_moving_box():
    dots = np.arange(61)[:, None, None] / 60 * [0.4, -0.2]
    boxes = np.array([[0.2, -0.1, 2, 0, 0], [0.2, -0.1, 2, 0.4, -0.2]])
    films = flow_of(bm.Display(dots)).films(boxes)
    still, following = films.reshape(2, 10, 2, -1).sum(axis=3)[:, 4]
    assert still == pytest.approx([0.2, -0.1], abs=1e-5)
    assert following == pytest.approx([0, 0], abs=1e-5)


def test_flow_is_trusted_only_where_dots_move_smoothly():
    walker = bm.view(bm.walker())
    assert flow_of(walker.anonymous()).share > 0.8
    assert flow_of(walker.limited_lifetime(8, 1)).share < 0.1
    assert flow_of(bm.Display(walker.dots[:3])).share == 0


def test_flow_tells_a_walk_from_one_whose_velocities_are_reversed(observer):
    walker = bm.view(bm.walker())
    (look,) = looks(walker)
    flows = find_flow(walker, look).films(BOX)
    alone, right, wrong = (
        match_films(look.films(BOX), look.times, observer.templates_, [0], flows=each).match.item()
        for each in (None, flows, -flows)
    )
    assert right == pytest.approx(alone, abs=0.05)
    assert wrong < alone / 2


def test_a_walk_played_backwards_has_flow_to_match(observer, people):
    backwards = bm.Display(bm.view(bm.walker()).dots[::-1])
    seen = observer.watch(backwards)
    assert seen.body.pace < 0
    assert seen.score > VotingObserver(flow=False).fit(people).decision_function(backwards) - 0.03


def test_flow_costs_a_walker_more_from_the_front_than_from_the_side(observer, people, walks):
    lesser = VotingObserver(flow=False).fit(people)
    side, front = ([bm.view(walk, azimuth) for walk in walks] for azimuth in (0, 90))
    cost = [lesser.decision_function(v) - observer.decision_function(v) for v in (side, front)]
    assert (cost[1] > cost[0]).all()
    assert observer.predict(front).all()
