"""Our solvers beside their peers. Run `python -m benchmarks`; docs/performance.md has the method.

A contender is a function that does its setting up and returns the work to be
timed. The work returns an answer, which is checked against the others'.
"""
