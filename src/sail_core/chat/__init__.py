"""What the other layers talk about: messages, their readings, courses, and safe quoting."""
