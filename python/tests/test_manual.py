"""The examples in the docstrings and in the manual give what they show, and the scripts run."""

import doctest
import importlib
import math
import pkgutil
import runpy
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import hop

MODULES = ["hop", *(module.name for module in pkgutil.walk_packages(hop.__path__, "hop."))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("name", MODULES)
def test_the_docstrings(name):
    module = importlib.import_module(name)
    assert doctest.testmod(module, extraglobs={"hop": hop, "np": np}, optionflags=FLAGS).failed == 0


def test_the_page_in_the_manual(root):
    page = (root / "docs/python.md").read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert outcome.attempted > 20
    assert outcome.failed == 0


def test_the_lab_finds_what_the_textbooks_say(root):
    lab = runpy.run_path(root / "python/examples/lab.py")
    assert lab["repair"]() == 1
    for measured, predicted in lab["one_step_errors"]():
        assert measured == pytest.approx(predicted, rel=0.2)
    assert 0.12 <= lab["critical_load"]() <= 0.2
    assert lab["mixture"]() == "mixture"
    lab["main"]()


def test_the_deliveries_are_planned_as_well_as_an_exact_solver_does(root):
    example = runpy.run_path(root / "python/examples/deliveries.py")
    distances, capacity, rent = example["DISTANCES"], example["CAPACITY"], example["RENT"]

    def least_cost(sites):
        places = np.repeat(distances[:, sites], capacity, axis=1)
        return places[linear_sum_assignment(places)].sum() + rent * len(sites)

    enough = range(math.ceil(len(distances) / capacity), distances.shape[1] + 1)
    choices = (sites for size in enough for sites in combinations(range(distances.shape[1]), size))
    depots = example["choose_depots"]()
    cost = sum(distances[customers, site].sum() + rent for site, customers in depots.items())
    assert cost == pytest.approx(min(map(least_cost, choices)), rel=0.01)
    example["main"]()
