"""The life of a turn: a pure step function, and the `Judge` that runs it."""
