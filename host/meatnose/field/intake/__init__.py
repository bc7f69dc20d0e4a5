"""Reading verdicts.csv back: what people have typed in it, and verdicts that the journal lacks."""

from meatnose.field.intake.intake import take_in
from meatnose.field.intake.migration import migrate
from meatnose.field.intake.outcome import Intake

__all__ = ["Intake", "migrate", "take_in"]
