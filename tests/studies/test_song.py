"""Song & Perona's observer and its sweeps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import biomotion as bm
from biomotion.observers.reichardt import FrontEnd
from biomotion.stimuli.noise import Treadmill
from biomotion.studies.song import Observer, front_end_error
from biomotion.studies.song_sweeps import SHOWN, fit_line, slopes, sweep, thresholds


@pytest.fixture(scope="module")
def observer():
    return Observer(Treadmill(bm.walker()))


def test_no_signal_gives_chance_in_all_four_tasks(observer):
    counts = sweep(observer, shown=[0], noise=[30], trials=400)
    assert len(counts) == 4 and (abs(counts.correct - 200) < 35).all()  # 3.5 SD


def test_counting_features_detects_but_knows_no_direction(observer):
    counter = replace(observer, rule="count")
    assert counter.score("walker", "detection", 6, 10, 200) > 190
    assert 75 < counter.score("walker", "direction", 6, 10, 200) < 125


def test_features_reach_the_model_through_the_front_end(observer, monkeypatch):
    assert observer.trial("walker", "direction", 13, 0) > 0
    monkeypatch.setattr(FrontEnd, "watch", lambda self, dots: [np.empty((0, 4))] * 5)
    assert observer.trial("walker", "direction", 13, 0) == 0


def test_a_point_depends_on_neither_the_workers_nor_the_other_points(observer):
    both = sweep(observer, shown=[2, 3], noise=[50, 100], trials=12, workers=2)
    alone = sweep(observer, shown=[3], noise=[100], trials=12, workers=1)
    assert both.query("shown == 3 and noise == 100").reset_index(drop=True).equals(alone)


def test_the_search_gives_a_step_function_three_levels_around_it(observer, monkeypatch):
    def score(self, signal, task, shown, noise, trials, seed):
        return trials if noise < 100 else trials // 2

    monkeypatch.setattr(Observer, "score", score)
    assert sweep(observer, [("walker", "direction")], [3]).noise.tolist() == [64, 91, 128]


def simulated(slope, seed, scale=8):
    shown, noise = (a.ravel() for a in np.meshgrid(SHOWN, 2 ** np.arange(2, 11)))
    chance = 0.5 + 0.5 * stats.norm.cdf(np.log(scale * shown**slope / noise) / 0.6)
    correct = np.random.default_rng(seed).binomial(200, chance)
    table = pd.DataFrame({"shown": shown, "noise": noise, "correct": correct, "total": 200})
    return table.assign(signal="walker", task="detection")


@pytest.mark.parametrize("slope", [0.5, 1.5])
def test_a_simulated_slope_is_recovered(slope):
    found = pd.concat(slopes(simulated(slope, seed)) for seed in range(6))
    assert found.slope.mean() == pytest.approx(slope, abs=0.06)
    assert ((found.low < slope) & (slope < found.high)).sum() >= 5


def test_an_unbracketed_threshold_is_never_extrapolated():
    counts = simulated(1, 0).query("noise <= 64")
    assert thresholds(counts).threshold.isna().tolist() == [False] * 4 + [True] * 2
    assert thresholds(counts).high.iloc[-1] == np.inf
    assert slopes(counts, beyond="left out").loc[0, ["thresholds", "bounds"]].tolist() == [4, 0]


def test_a_threshold_below_the_lowest_level_bounds_the_line_and_does_not_flatten_it():
    counts = simulated(2.5, 0, scale=0.3).query("noise >= 16")  # 2, 3 and 4 dots lie below 16
    found = thresholds(counts)
    assert found.threshold.isna().tolist() == [True] * 3 + [False] * 3
    assert found.loc[0, ["low", "high"]].tolist() == [0, 16]
    bound, limit = (slopes(counts, beyond=way).iloc[0] for way in ("bound", "limit"))
    assert (bound.thresholds, bound.bounds) == (3, 3)
    assert bound.slope == pytest.approx(2.5, abs=0.4) and limit.high < 1.6


def test_a_line_is_pulled_only_by_a_bound_that_it_breaks():
    assert fit_line([1, 2, 4], [0, 20, 40], [15, 20, 40])[0] == pytest.approx(1)
    assert fit_line([1, 2, 4], [0, 20, 40], [2.5, 20, 40])[0] == pytest.approx(2)
    assert fit_line([1, 2, 4], [10, 20, 160], [10, 20, np.inf])[0] == pytest.approx(2)


def test_participants_are_never_pooled():
    counts = pd.concat(simulated(b, 0).assign(participant=who) for who, b in [("b", 1), ("a", 0.5)])
    assert thresholds(counts).participant.tolist() == ["b"] * 6 + ["a"] * 6
    assert slopes(counts).slope.tolist() == pytest.approx([1, 0.5], abs=0.15)


def test_another_kind_of_table_or_observer_is_refused():
    with pytest.raises(ValueError, match=r"use bm\.thresholds"):
        thresholds(pd.DataFrame({"mask": [1], "correct": [True]}))
    with pytest.raises(TypeError, match=r"Observer\(treadmill\)"):
        sweep(len)
    with pytest.raises(ValueError, match="seed must be"):
        sweep(Observer(Treadmill(bm.walker())), seed=-1)


def test_the_training_noise_is_the_front_end_s_measured_error(observer):
    assert abs(observer.training_noise - front_end_error(observer.treadmill, FrontEnd())) <= 0.25
    assert replace(observer, error=2).training_noise == 2
    # With no blur, only the rounding of two positions is left. That has a variance of 1/6 at most.
    assert 0.5 < front_end_error(observer.treadmill, FrontEnd(blur=0), [0]) <= np.sqrt(3 / 6)


def test_the_weighted_reading_is_a_matter_of_settings(observer):
    weighted = replace(observer, error=2, rule="weighted", lone="velocity")
    found = sweep(weighted, [("walker", "direction")], [3], [11], trials=1000)
    assert abs(found.correct.item() - 831) <= 1  # as release 0.1 stored it


@pytest.mark.parametrize("joints", ["fresh", "kept"])
def test_the_control_keeps_its_joints_only_if_asked(joints):
    hidden = np.isnan(Treadmill(bm.walker(), control_joints=joints).dots(shown=6, control=True))
    assert np.array_equal(hidden[::2], hidden[1::2]) == (joints == "kept")


def test_a_walker_is_seen_at_any_size_place_and_rate(observer):
    walk = bm.walker(4)
    display = bm.view(walk)
    score = observer.decision_function(display)
    moved = bm.Display(display.dots * 300 + [-40, 9000], fps=display.fps)
    assert score > 0 and observer.decision_function(moved) == pytest.approx(score, abs=3)
    doubled = np.repeat(display.dots, 4, axis=0)
    others = [
        bm.Display(display.dots[::3], fps=display.fps / 3),
        bm.Display(doubled[3:], fps=display.fps * 4),
        bm.stimulus(walk, "NOR"),  # which travels
    ]
    assert observer.predict(others).all() and (observer.direction(others) > 0).all()


def test_zero_parts_walkers_from_noise_drift_and_scrambled_limbs(observer):
    treadmill, walk = observer.treadmill, bm.walker(4)
    left = treadmill.display("walker", 13, 20, direction="left")
    assert observer.predict(left) and observer.direction(left) < 0
    others = [treadmill.display("walker", 0, 50), treadmill.display("translation")]
    others += [bm.stimulus(walk, code) for code in ("INV", "SSR", "RAN")]
    assert not observer.predict(others).any()


@pytest.mark.parametrize(
    ("dots", "fps", "message"),
    [
        (np.eye(2)[None], 60, "two frames running"),
        (np.full((4, 3, 2), np.nan), 60, "two frames running"),
        (np.ones((4, 3, 2)), 60, "how large a figure"),
        ([np.eye(2)] * 4, 2, "jump too far"),
    ],
)
def test_a_display_that_cannot_be_judged_is_refused(observer, dots, fps, message):
    with pytest.raises(ValueError, match=message):
        observer.predict(bm.Display(dots, fps=fps))


def test_a_rule_with_no_criterion_judges_no_display(observer):
    with pytest.raises(ValueError, match="no criterion"):
        replace(observer, rule="count").predict(bm.view(bm.walker()))


def test_a_sweep_takes_a_generator_as_its_seed():
    counter = Observer(Treadmill(bm.walker()), rule="count")
    runs = [sweep(counter, shown=[3], noise=[50], seed=np.random.default_rng(1)) for _ in "ab"]
    pd.testing.assert_frame_equal(*runs)
