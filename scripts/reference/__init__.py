"""The parts of scripts/figures.py, which turns the reference study's record into the docs."""
