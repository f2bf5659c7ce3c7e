"""Compile a user's model once, however it was given its data.

The model is built afresh for each number of wins, as its author expects. Where two builds have the
same graph and differ only in their constants, those constants become the data of one compiled
model. So ``observed=wins`` is as fast as ``pm.Data``, and Python code such as ``if wins == 0``
keeps its meaning.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patiencelab.bayesian.sampling import Data, Sampler
from patiencelab.bayesian.stack import pm, pt, pytensor


@dataclass
class _Family:
    """Builds with one graph: the first in full, and the values of every build's leaves."""

    model: Any
    outputs: list[Any]
    leaves: list[Any]
    values: dict[int, list[NDArray[Any]]] = field(default_factory=dict)


def compile_builds(
    build: Callable[[int], Any], wins: Iterable[int]
) -> dict[int, tuple[Sampler, Data]]:
    """Return a sampler of ``p``, and the data to give it, for each number of wins."""
    families: dict[Hashable, _Family] = {}
    for won in wins:
        model = build(won)
        outputs = [model.logp(), *model.replace_rvs_by_values([model["p"]])]
        leaves, structure = _dissect(outputs)
        family = families.setdefault(structure, _Family(model, outputs, leaves))
        family.values[won] = [_value(leaf) for leaf in leaves]
    return {won: job for family in families.values() for won, job in _compile(family).items()}


def _value(leaf: Any) -> NDArray[Any]:
    return np.asarray(leaf.data if isinstance(leaf, pt.TensorConstant) else leaf.get_value())


def _dissect(outputs: list[Any]) -> tuple[list[Any], Hashable]:
    """Split a graph into its numeric leaves and a description of everything else."""
    variables = list(pytensor.graph.ancestors(outputs))
    place = {id(variable): i for i, variable in enumerate(variables)}
    leaves, structure = [], []
    for variable in variables:
        detail: Hashable
        if node := variable.owner:
            detail = (node.op, variable.index, tuple(place[id(given)] for given in node.inputs))
        elif isinstance(variable, pt.TensorConstant | pt.sharedvar.TensorSharedVariable):
            leaves.append(variable)
            detail = _value(variable).shape
        else:
            detail = repr(getattr(variable, "data", variable.name))
        structure.append((variable.type, detail))
    return leaves, tuple(structure)


def _compile(family: _Family) -> dict[int, tuple[Sampler, Data]]:
    first, *others = family.values.values()
    varying, swaps = {}, {}
    for i, (leaf, value) in enumerate(zip(family.leaves, first, strict=True)):
        if any(other[i].tobytes() != value.tobytes() for other in others):
            varying[name := f"leaf_{i}"] = i
            swaps[leaf] = pytensor.shared(value, name=name, shape=leaf.type.shape)
        elif not isinstance(leaf, pt.TensorConstant):
            swaps[leaf] = pt.TensorConstant(leaf.type, value)
    start = family.model.initial_point(0)
    with pm.Model() as model:
        for i, variable in enumerate(family.model.value_vars):
            at = start[variable.name]
            free = pm.Flat(f"free_{i}", shape=at.shape, initval=at)
            swaps[variable] = variable.type.filter_variable(free.astype(variable.dtype))
        logp, p = pytensor.graph.graph_replace(family.outputs, swaps, strict=False)
        pm.Potential("density", logp)
        pm.Deterministic("p", p.reshape(()))
    sampler = Sampler(model, ["p"])
    return {
        won: (sampler, {name: values[i] for name, i in varying.items()})
        for won, values in family.values.items()
    }
