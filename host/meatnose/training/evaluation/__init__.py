"""Tests a model on recordings that it has not seen, and gives the figures for its card."""
