"""The pure core. Start with `step`, which follows a message all the way to a reward."""
