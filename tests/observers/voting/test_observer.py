import numpy as np
import pytest

import biomotion as bm
from biomotion.observers.cycle import _OTHER_SIDE
from biomotion.observers.voting import VotingObserver
from biomotion.observers.voting.matching import match_films
from biomotion.observers.voting.pictures import looks
from tests.observers.plain_voting import plain_loops, plain_match

SCREEN = (-1.3, -1.3, 1.3, 1.3)


def hidden(figure, size=1, x=0, y=0, seed=0):
    """The figure with its middle at (x, y), among 88 scrambled dots."""
    return figure.scaled(size).shifted(x, y - 0.5).framed(*SCREEN).masked(88, seed=seed).anonymous()


@pytest.mark.parametrize("size", [0.5, 0.7, 1, 1.4, 2])
def test_finds_a_walker_of_any_size_anywhere_in_a_mask(observer, walks, size):
    rng, room = np.random.default_rng(0), SCREEN[2] - size / 2
    for seed, walk in enumerate(walks):
        x, y = rng.uniform(-room, room, 2)
        figure = bm.view(walk, azimuth=180 * (seed % 2))
        display = hidden(figure, size, x, y, seed)
        seen = observer.watch(display)
        assert seen.human
        assert np.hypot(seen.body.x - x, seen.body.y - y) < 0.1 * size
        assert seen.body.size == pytest.approx(size, rel=0.12)
        assert seen.body.pace == pytest.approx(1 / walk.period, abs=0.08)
        assert (observer.direction(display) < 0) == seed % 2
        assert not observer.predict(hidden(figure.scrambled(seed), size, x, y, seed))


def test_the_body_found_lies_on_the_walker(observer, walks):
    walker = bm.view(walks[0])
    seen = observer.watch(walker.masked(88).anonymous())
    gaps = np.linalg.norm(walker.dots[:, :, None] - seen.joints[:, None], axis=3).min(axis=2)
    assert gaps.mean() < 0.04
    np.testing.assert_array_equal(seen.display.overlay.points, seen.joints)
    assert seen.score == observer.decision_function(walker.masked(88).anonymous())


def test_follows_a_walker_through_a_mask_that_stays_put(observer, people, walks):
    walker = bm.view(walks[1], travel=True)
    mask = bm.view(walks[1]).framed(-0.5, -0.3, 2.5, 1.3).masked(150).dots[:, 15:]
    display = bm.Display(np.hstack([walker.dots, mask])).anonymous()
    seen = observer.watch(display)
    assert seen.human
    assert seen.body.drift == pytest.approx(np.ptp(walker.dots[:, 0, 0]) / 2.5, abs=0.05)
    assert not VotingObserver(follows=False).fit(people).predict(display)


@pytest.mark.parametrize(("scale", "shift"), [(512, 300), (1e-3, 0), (1, 1e6)])
def test_units_and_the_order_of_dots_do_not_matter(observer, walks, scale, shift):
    display = bm.view(walks[2]).masked(40)
    moved = bm.Display(display.anonymous().dots * scale + shift)
    for ask in (observer.decision_function, observer.direction):
        assert ask(moved) == pytest.approx(ask(display), abs=1e-3)


@pytest.mark.parametrize("fps", [8, 24, 144])
@pytest.mark.parametrize("speed", [0.7, 1.6])
def test_any_frame_rate_and_speed_of_walking(observer, fps, speed):
    display = bm.view(bm.walker(3, speed=speed, fps=fps, frames=2 * fps), travel=True)
    assert observer.predict(display)
    assert observer.direction(display) > 0 > observer.direction(display.mirrored())


@pytest.mark.parametrize("azimuth", [0, 45, 70, 110, 135, 180, 225, 315])
def test_reads_the_view(observer, walks, azimuth):
    seen = observer.watch(bm.view(walks[3], azimuth))
    assert seen.human
    assert np.cos(np.radians(seen.body.azimuth)) == pytest.approx(
        np.cos(np.radians(azimuth)), abs=0.3
    )


def test_a_view_between_two_that_it_knows_matches_as_well(observer, walks):
    def score(azimuth):
        return observer.decision_function([bm.view(walk, azimuth) for walk in walks]).mean()

    for azimuth in (7.5, 22.5, 37.5, 52.5):
        neighbours = (score(azimuth - 7.5) + score(azimuth + 7.5)) / 2
        assert score(azimuth) == pytest.approx(neighbours, abs=0.03)


def test_a_lone_walker_is_human_at_every_tilt(observer, walks):
    walker = bm.view(walks[0])
    assert observer.predict([walker.rotated(degrees) for degrees in range(0, 360, 5)]).all()


def test_a_drifting_mask_does_not_lead_the_eye_away_from_the_walker(observer, walks):
    for seed, walk in enumerate(walks):
        display = bm.view(walk).framed(-0.8, -0.3, 0.8, 1.3).masked(250, "drifting", seed)
        body = observer.watch(display.anonymous()).body
        assert (body.x, body.y, body.drift) == pytest.approx((0, 0.5, 0), abs=0.1)


def test_a_tremor_in_step_with_a_walk_is_not_a_walk(observer, walks):
    front = bm.view(walks[0], 90).dots
    pose = front.mean(axis=0)
    assert observer.predict(bm.Display(front))
    assert not observer.predict(bm.Display(pose + (front - pose) / 4))


def test_dots_that_come_and_go(observer, walks):
    dots = bm.view(walks[4]).dots.copy()
    dots[np.random.default_rng(0).random(dots.shape[:2]) < 0.3] = np.nan
    dots[40:70] = dots[::2] = np.nan
    assert observer.predict(bm.Display(dots))


def test_a_long_display_is_taken_in_several_looks(observer):
    dots = bm.view(bm.walker(frames=540)).dots.copy()
    dots[180:360] = np.nan
    seen = observer.watch(bm.Display(dots))
    assert seen.human
    np.testing.assert_array_equal(np.isnan(seen.joints), np.isnan(dots))


def test_what_is_not_a_walker_is_not_called_human(observer, walks):
    rng, walker = np.random.default_rng(0), bm.view(walks[5])
    pose = walker.dots[:1]
    others = [
        pose.repeat(120, axis=0),
        bm.view(walks[5], 90).dots[:1].repeat(120, axis=0),
        pose + np.arange(120)[:, None, None] * [0.01, 0],
        rng.random((1, 200, 2)).repeat(120, axis=0),
        rng.random((120, 200, 2)),
        walker.scrambled().dots,
        walker.only("left_foot").dots,
        pose,
        np.zeros((120, 15, 2)),
        np.zeros((1, 1, 2)),
        walker.dots * [1, 0],
        walker.dots * [0, 1] * [[[0, 1e-300]]],
    ]
    displays = [bm.Display(dots) for dots in others]
    assert not observer.predict(displays).any()
    assert np.isfinite(observer.direction(displays)).all()


@pytest.mark.parametrize(
    ("setting", "make"),
    [
        ({"shortlist": 0}, lambda walker: hidden(walker, x=0.6)),
        ({"turns": False}, lambda walker: walker.inverted()),
    ],
)
def test_without_an_ingredient_it_misses_a_walker(observer, people, walks, setting, make):
    display = make(bm.view(walks[0]))
    assert observer.predict(display)
    assert not VotingObserver(**setting).fit(people).predict(display)


def test_without_movement_a_statue_is_human(people, walks):
    statue = bm.Display(bm.view(walks[0], 90).dots[:1].repeat(120, axis=0))
    assert VotingObserver(movement=False).fit(people).predict(statue)


@pytest.mark.parametrize(
    ("setting", "make", "ask"),
    [
        ("limbs", lambda walker: walker.limited_lifetime(8, 1), "decision_function"),
        ("polish", lambda walker: walker.masked(40), "decision_function"),
        ("feet", lambda walker: walker.scrambled(), "direction"),
    ],
)
def test_without_an_ingredient_it_is_less_sure(observer, people, walks, setting, make, ask):
    displays = [make(bm.view(walk)) for walk in walks]
    lesser = VotingObserver(**{setting: False}).fit(people)
    assert getattr(observer, ask)(displays).mean() > getattr(lesser, ask)(displays).mean() + 0.01


def test_both_votes_can_be_seen(observer, walks):
    display = hidden(bm.view(walks[0]), x=0.6, y=-0.4)
    for ballot in (observer.votes(display, size=1), observer.scores(display, size=1)):
        row, column = np.unravel_index(ballot.votes.argmax(), (len(ballot.y), len(ballot.x)))
        assert (ballot.x[column], ballot.y[row]) == pytest.approx((0.6, -0.4), abs=0.08)


def test_the_compiled_loops_agree_with_plain_numpy(observer, walks):
    display = bm.view(walks[0], travel=True).clipped(1).masked(30)
    fast = observer.watch(display), observer.votes(display, 0.8, drift=0.5)
    with plain_loops():
        plain = observer.watch(display), observer.votes(display, 0.8, drift=0.5)
    assert fast[0].score == pytest.approx(plain[0].score, abs=1e-4)
    # From the side, a step with the left foot looks just like one with the right, so either wins.
    swapped = plain[0].joints[:, _OTHER_SIDE]
    assert min(abs(fast[0].joints - each).max() for each in (plain[0].joints, swapped)) < 1e-3
    np.testing.assert_allclose(fast[1].votes, plain[1].votes, atol=1e-3)


@pytest.mark.parametrize("azimuth", [0, 90])  # the dots move more than is usual, and less
def test_the_match_is_that_of_two_plain_correlations(observer, walks, azimuth):
    (look,) = looks(bm.view(walks[0], azimuth).clipped(1).masked(30))
    films, views = look.films(np.array([[0, 0.5, 1, 0, 0], [0.1, 0.4, 0.8, 0, 0]])), [0, 6, 16]
    fast = match_films(films, look.times, observer.templates_, np.array(views)).match
    plain = [[plain_match(f, look.times, observer.templates_, v) for v in views] for f in films]
    np.testing.assert_allclose(fast, plain, atol=1e-4)


def test_says_what_it_needs(observer, people):
    walker = bm.view(bm.walker())
    with pytest.raises(RuntimeError, match=r"\.fit"):
        VotingObserver().predict(walker)
    with pytest.raises(TypeError, match="list of walks"):
        VotingObserver().fit([])
    with pytest.raises(ValueError, match="no dots"):
        observer.watch(bm.Display(np.full((60, 3, 2), np.nan)))
    with pytest.raises(TypeError, match="Expected a Display"):
        observer.watch(bm.walker())
    with pytest.raises(ValueError, match="size must be a number"):
        observer.votes(walker, size=1e-4)
    with pytest.raises(ValueError, match="shortlist must be a whole number"):
        VotingObserver(shortlist=-1).fit(people).predict(walker)
