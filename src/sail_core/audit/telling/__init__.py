"""An audit's findings in words, for the terminal and the page alike."""
