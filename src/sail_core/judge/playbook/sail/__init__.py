"""SAIL's seven moves: what each is about, and how it is worded."""
