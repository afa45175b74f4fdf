"""One die or two: advice for a battle, and the worth of a fixed policy."""
