"""Folding another copy of a data set into this one. `field/merge.py` is the command's entry."""

from meatnose.field.merging.copy import Copy
from meatnose.field.merging.folding import Folding

__all__ = ["Copy", "Folding"]
