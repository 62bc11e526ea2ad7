import pytest

import biomotion as bm
from biomotion.observers.voting import VotingObserver


@pytest.fixture(scope="session")
def people():
    return bm.population(9, 1, seed=1)


@pytest.fixture(scope="session")
def observer(people):
    return VotingObserver().fit(people)


@pytest.fixture(scope="session")
def walks():
    return [person[0] for person in bm.population(6, 1, seed=21)]
