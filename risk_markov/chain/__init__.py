"""The Markov chain: its states, the law in each, and where a battle ends.

Below the public functions a state is (fighters, defenders), where the fighters
are the attackers who may roll: all but the `keep` who stay at home.
"""
