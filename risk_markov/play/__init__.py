"""Battles fought with dice: one throw, one battle, or a great many."""
