"""One verdict of the voting observer, from anonymous dots to the score.

The peer is the same observer with its pictures and first votes worked out in plain NumPy.
"""

import numpy as np

import biomotion as bm
from tests.benchmarks.timing import best
from tests.observers.plain_voting import plain_loops


def row(case, ask, frames=120, dots=100, walkers=3):
    displays = [
        bm.view(bm.walker(seed, frames=frames)).masked(dots - 15, seed=seed).anonymous()
        for seed in range(walkers)
    ]
    ours, seconds = ask(displays), best(lambda: ask(displays))
    with plain_loops():
        np.testing.assert_allclose(ask(displays), ours, atol=5e-3)
        theirs = best(lambda: ask(displays), 1)
    return case, seconds / len(displays), "plain NumPy", theirs / len(displays)


def rows():
    observer = bm.observer("voting")
    yield row("voting", observer.decision_function)
    yield row("voting/direction", observer.direction)
    yield row("voting/1200-frames", observer.decision_function, frames=1200, walkers=1)
    yield row("voting/1000-dots", observer.decision_function, dots=1000, walkers=1)
