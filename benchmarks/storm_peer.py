"""Storm, the model checker. Its time covers building the state space and solving it."""

import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import stormpy

import risk_markov as rm
from benchmarks.plain import judge, rolls

_WIN = '=? [F "win"]'


def win_chance(armies):
    return _checker(rm.Chain(armies, armies).to_prism(), "P" + _WIN)


def exact_win_chance(armies, policy):
    program = _program(rm.Chain(armies, armies, policy=policy).to_prism())
    (question,) = stormpy.parse_properties("P" + _WIN, program)

    def work():
        model = stormpy.build_model[stormpy.Rational](program, question)
        answer = stormpy.model_checking(model, question).get_value(model.initial_states[0])
        return Fraction(str(answer))

    return work


def exact_distribution(armies):
    """The chain ends in absorbing states, so their steady state is the distribution."""
    program = _program(rm.Chain(armies, armies).to_prism())

    def work():
        model = stormpy.build_model[stormpy.Rational](program)
        result = stormpy.analysis.compute_steady_state_distribution(
            model, environment=stormpy.environments.exact()
        )
        endings = model.labeling.get_states("win") | model.labeling.get_states("loss")
        return [result.get_value(state) for state in endings]

    return work


def best_defence(armies):
    return _checker(_decision_process(armies), "Pmin" + _WIN)


def _checker(source, formula):
    program = _program(source)
    (question,) = stormpy.parse_properties(formula, program)

    def work():
        model = stormpy.build_model(program, question)
        result = stormpy.model_checking(model, question, only_initial_states=True)
        return result.get_value(model.initial_states[0])

    return work


def _program(source):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "battle.prism")).write_text(source)
        return stormpy.parse_prism_program(str(file))


def _decision_process(armies):
    """The attacker throws, then the defender chooses. Only the two highest dice are kept."""
    throws = sorted({roll[:2] for dice in (1, 2) for roll in rolls(dice)})
    commands = ["[] t=0 & (a=0 | d=0) -> true;"]
    for dice, guard in ((1, "a=1"), (2, "a=2"), (3, "a>2")):
        counts = Counter(throws.index(roll[:2]) + 1 for roll in rolls(dice))
        branches = (f"{count}/{6**dice}:(t'={throw})" for throw, count in counts.items())
        commands.append(f"[] t=0 & d>0 & {guard} -> {' + '.join(branches)};")
    for number, throw in enumerate(throws, start=1):
        for dice in (1, 2):
            counts = Counter(judge(throw, reply) for reply in rolls(dice))
            branches = (
                f"{count}/{6**dice}:(a'=a-{i})&(d'=d-{j})&(t'=0)"
                for (i, j), count in counts.items()
            )
            commands.append(f"[] t={number} & d>={dice} -> {' + '.join(branches)};")
    variables = (
        f"a:[0..{armies - 1}] init {armies - 1}; d:[0..{armies}] init {armies}; "
        f"t:[0..{len(throws)}] init 0;"
    )
    return "\n".join(
        ["mdp", "module battle", variables, *commands, "endmodule", 'label "win"=d=0;']
    )
