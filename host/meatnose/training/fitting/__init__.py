"""Fits what a unit will run: the classifiers, and the limits within which they may decide."""
