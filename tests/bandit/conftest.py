import pytest

from sail_core.bandit import KLUCB, UCB1, EpsilonGreedy, OptimisticGittins, Thompson


@pytest.fixture(params=[Thompson, UCB1, KLUCB, EpsilonGreedy, OptimisticGittins])
def kind(request):
    """Runs a test once on each policy's class."""
    return request.param
