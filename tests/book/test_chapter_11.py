"""Chapter 11's teaching version of flow agrees with the package's."""

import numpy as np

import biomotion as bm
from biomotion.observers.voting.flow import find_flow
from biomotion.observers.voting.pictures import COLUMNS, ROWS, looks
from tests.book.pages import functions_of


def test_the_flow_picture_is_the_packages_sideways_one():
    flow_picture = functions_of("11-your-own-model.ipynb", np=np)["flow_picture"]
    rng = np.random.default_rng(0)
    starts = np.column_stack([rng.uniform(-0.2, 0.2, 5), np.linspace(-0.4, 0.4, 5)])
    dots = starts + np.arange(12)[:, None, None] * rng.uniform(-0.005, 0.005, (5, 2))
    display = bm.Display(dots).anonymous()
    (look,) = looks(display)
    first_glance = find_flow(display, look).films(np.array([[0.05, 0.02, 1, 0, 0]]))[0, 0]
    sideways = first_glance.reshape(2, ROWS, COLUMNS)[0]
    # The chapter adds up six steps, where the package takes their mean, in heights a second.
    np.testing.assert_allclose(flow_picture(dots[:7], 0.05, 0.02) * 60 / 6, sideways, atol=1e-5)
