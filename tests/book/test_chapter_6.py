"""Chapter 6's teaching algorithm is right, and its figures show what their captions say."""

import itertools
import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from biomotion.book.figures import toy_arm, triangles, triangles_drag

import biomotion as bm
from biomotion.observers.triangles import BODY, CHAIN, CODES, fit_triangles
from biomotion.stimuli.noise import Treadmill
from biomotion.studies.song import Observer
from tests.book.pages import functions_of


@pytest.fixture(scope="module")
def chapter():
    return functions_of("06-triangles.ipynb", np=np, comb=math.comb, perm=math.perm)


@pytest.fixture(scope="module")
def observer():
    return Observer(Treadmill(bm.walker()), error=4)


@pytest.fixture(scope="module")
def opening_features(observer):
    return observer.front_end.watch(observer.treadmill.dots("walker", 13, 60, pairs=1, seed=12))[0]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def random_graph(rng, parts):
    """Any graph that the package takes: a forest, with triangles on some of its edges."""
    parents = {-1: (-1, -1)}
    for part in rng.permutation(parts).tolist():
        first = int(rng.choice(list(parents)))
        parents[part] = first, int(rng.choice(parents[first]))
    return tuple((part, *pair) for part, pair in reversed(parents.items()) if part >= 0)


@pytest.mark.parametrize("seed", range(30))
def test_the_teaching_algorithm_is_right_on_any_graph(chapter, observer, seed):
    rng = np.random.default_rng(seed)
    parts, n = int(rng.integers(1, 6)), int(rng.integers(0, 5))
    graph = random_graph(rng, parts)
    samples = observer.treadmill.samples(error=4, count=600)[:, rng.permutation(13)]
    model = fit_triangles(samples[:, :parts], graph, area=170 * 310, velocity_area=17 * 17)
    features = samples[rng.integers(600), :n]
    tables = chapter["ratio_tables"](model, features)
    ratios = [
        chapter["labelling_ratio"](graph, tables, labels)
        for labels in itertools.product(range(-1, n), repeat=parts)
    ]
    assert chapter["pass_messages"](graph, tables)[0] == pytest.approx(sum(ratios))
    evidence = chapter["body_evidence"](model, features)
    assert evidence == pytest.approx(model.log_ratio(features), abs=1e-5)
    best, totals = chapter["pass_messages"](graph, tables, np.max)
    traced = chapter["labelling_ratio"](graph, tables, chapter["trace_back"](graph, totals))
    assert best == pytest.approx(max(ratios)) and traced == pytest.approx(best)


@pytest.mark.parametrize("signal", ["walker", "translation"])
def test_the_teaching_algorithm_agrees_with_the_observer(
    chapter, observer, opening_features, signal
):
    evidence = chapter["body_evidence"](observer.models[signal, "right"], opening_features)
    expected = observer.evidence([opening_features], signal, "right", 13)[0]
    assert evidence == pytest.approx(expected, abs=1e-5)


def test_the_toy_figure_has_the_tables_that_the_text_works_through():
    elbow, wrist = toy_arm.tables()
    assert elbow.tolist() == [[0, 0, 0, 0], [8, 0, 0, 0], [4, 2, 0, 0], [0, 0, 0, 0]]
    assert wrist.tolist() == [[0, 0, 0, 0], [0, 0, 0, 0], [0, 2, 0, 0], [0, 8, 4, 0]]
    assert toy_arm.ratio(list(np.ndindex(7, 7)) - np.array(3)).sum() == 32


@pytest.mark.parametrize(
    ("place", "best", "total"),
    [((6, 3), "ABD", 104), ((1, 1), "ABC", 16), ((8, 4), "ABC", 28), ((7.5, 3), "ACD", 68)],
)
def test_the_toy_figure_reads_out_the_answers_in_the_text(place, best, total):
    *_, best_readout, sum_readout = toy_arm.message_marks(place)
    assert best in best_readout.fields["words"][1][0]
    assert np.frombuffer(sum_readout.fields["numbers"][1]) == pytest.approx([total, total / 24])


def test_only_features_that_did_not_move_are_rings(opening_features):
    rings = [
        line for line in triangles.features(opening_features).lines if line.get_mfc() == "none"
    ]
    still = [[x, y] for x, y, vx, vy in opening_features if vx == vy == 0]
    assert still and [line.get_xydata().tolist() for line in rings] == [still]


@pytest.mark.parametrize("rows", [BODY, CHAIN], ids=["body", "chain"])
def test_an_arrow_runs_from_every_parent_to_its_part(rows):
    texts = triangles.graph(rows).texts
    names = CODES if rows == BODY else "ABCDEFGHIJKLM"
    parts = {t.get_position(): names.index(t.get_text()) for t in texts[-13:]}
    arrows = [t for t in texts if getattr(t, "arrow_patch", None)]
    drawn = {(parts[tuple(a.xyann)], parts[tuple(a.xy)]) for a in arrows}
    assert drawn == {(parent, row[0]) for row in rows for parent in row[1:] if parent >= 0}
    assert {a.arrowprops["arrowstyle"] for a in arrows} == {"-|>"}


def test_each_step_shows_an_orange_feature_or_says_absent(chapter, observer, opening_features):
    model = observer.models["walker", "right"]
    tables = chapter["ratio_tables"](model, opening_features)
    _, totals = chapter["pass_messages"](BODY, tables, np.max)
    said_absent = []
    for step in range(1, 14):
        title, *_, orange = triangles_drag.step_marks(model, opening_features, totals, step)[
            1
        ].marks
        said_absent.append("absent" in title.fields["words"][1][0])
        assert orange.fields["colour"][1] == ("orange",)
        assert np.isnan(np.frombuffer(orange.fields["x"][1])).all() == said_absent[-1]
    assert any(said_absent) and not all(said_absent)
    last = triangles_drag.leading_piece(model, opening_features, totals, 13)
    best = model.best_labelling(opening_features) % (len(opening_features) + 1)
    assert [last[part] for part in range(13)] == best.tolist()


def test_the_button_for_the_two_skeletons_is_called_skeleton(observer):
    displays = triangles.truth_and_guess(observer, 25)
    assert [display.overlay.label for display in displays] == ["Skeleton", "Skeleton"]
