import pytest

from foveal.parsing.trees import read_trees
from foveal.training.corpora.treebanks import Treebanks
from foveal.training.parser.fit import fit_grammar
from foveal.training.parser.learner import Settings

# "fish" is a noun and a verb, and noun phrases nest, so that sentences have several readings.
TOY_TREES = """
(S (NP (N dogs)) (V fish))
(S (NP (N fish)) (V swim))
(S (NP (N dogs)) (V chase) (NP (N fish)))
(S (NP (NP (N fish)) (N dogs)) (V swim))
(S (NP (N fish) (N dogs)) (V fish) (NP (N cats)))
(S (V swim))
"""


@pytest.fixture(scope="session")
def toy_trees():
    return list(read_trees(TOY_TREES))


@pytest.fixture(scope="session")
def toy_grammar(toy_trees):
    settings = Settings(epochs=3, hidden=16, dimensions=8)
    return fit_grammar(Treebanks([toy_trees * 5], [], [], ["toy"]), settings)
