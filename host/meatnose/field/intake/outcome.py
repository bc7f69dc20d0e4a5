"""What came of reading a table."""

from dataclasses import dataclass, field

from meatnose.field.changes import Change


@dataclass
class Intake:
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what was typed and not taken in
    remarks: list[str] = field(default_factory=list)  # what a person should check
    restored: int = 0  # verdicts that the table had and the journal lacked
    missing: int = 0  # verdicts that the journal had and the table lacked
    outdated: int = 0  # cells that were empty or old, where the journal knows better
