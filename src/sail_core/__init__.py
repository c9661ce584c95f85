"""Decide when a chat bot should ask or steer, and learn from what people say next."""
