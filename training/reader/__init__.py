"""Fits the heads of the default reader. Run it as `python -m training.reader DATA_FOLDER`."""
