"""The voting observer's arithmetic, written the slow and obvious way."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from biomotion.observers.voting import matching, pictures, templates
from biomotion.observers.voting.pictures import CELL_HEIGHT, CELL_WIDTH


def blob(places, cells):
    """Each dot's share in each cell along one axis. A dot in an outermost cell is left out."""
    gap = np.abs(places[:, None] - (np.arange(cells) + 0.5))
    shares = np.where(gap < 0.5, 0.75 - gap**2, np.maximum(1.5 - gap, 0) ** 2 / 2)
    return shares * ((places >= 1) & (places < cells - 1))[:, None]


def plain_paint(dots, glance, boxes, films):
    rows, columns = films.shape[2:]
    for (x, y, size, drift_x, drift_y), film in zip(boxes, films, strict=True):
        for index, picture in enumerate(film):
            xs, ys, times, weights = dots[:, glance == index]
            across = blob((xs - x - drift_x * times) / (size * CELL_WIDTH) + columns / 2, columns)
            up = blob((ys - y - drift_y * times) / (size * CELL_HEIGHT) + rows / 2, rows)
            picture += (up.T * weights) @ across


def plain_vote(exposure, columns, outlines, votes):
    boxes = np.lib.stride_tricks.sliding_window_view(
        exposure.reshape(-1, columns), outlines.shape[1:]
    )
    totals = np.tensordot(outlines, boxes, axes=[(1, 2), (2, 3)])
    votes.reshape(len(outlines), -1, columns)[..., : totals.shape[2]] = totals


@contextmanager
def plain_loops():
    """While this lasts, the observer judges with the plain versions of its compiled loops."""
    with (
        patch("biomotion.observers.voting.pictures.paint", plain_paint),
        patch("biomotion.observers.voting.flow.paint", plain_paint),
        patch("biomotion.observers.voting.places._vote", plain_vote),
    ):
        yield


def plain_match(film, times, known, view):
    """The best match of one film in one view, from the walker's own film in every rhythm."""

    def parts(glances):
        shape = glances.mean(axis=0)
        return shape - shape.mean(), (glances - shape).ravel()

    def correlation(one, other, faint=0, least=0):
        value = one @ other / np.sqrt((max(one @ one, least) + faint) * (other @ other + faint))
        return max(value, matching.LEAST)

    shape, movement = parts(np.sqrt(film.astype(float) + pictures.DIM))
    paces, _, shares = templates.rhythms(tuple(times))
    changes = [
        (parts(mixture @ votes)[1] ** 2).sum()
        for mixture in shares.transpose(2, 0, 1)
        for votes in known.votes[: len(templates.USUAL_VIEWS)]
    ]
    usual = np.mean(changes) * film.mean(axis=0).sum() / known.pictures[0, 0].sum()
    matches = []
    for rhythm, pace in enumerate(paces):
        own_shape, own_movement = parts(shares[..., rhythm] @ known.votes[view])
        both = correlation(shape, own_shape)
        both *= correlation(movement, own_movement, matching.FAINT, usual)
        matches.append(np.sqrt(both * (1 if pace > 0 else matching.BACKWARDS)))
    return max(matches)
