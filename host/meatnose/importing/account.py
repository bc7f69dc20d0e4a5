"""What an import understood, as plain data for a front end to show."""

from dataclasses import dataclass, field

from meatnose.dataset import Recording


@dataclass(frozen=True)
class ColumnUse:
    number: int  # from 1, as --columns counts
    name: str  # for a gas channel, its name in the data set
    role: str  # a value of `Role`
    detail: str = ""  # such as "by its values"


@dataclass(frozen=True)
class Remark:
    """Something that was skipped or mended."""

    text: str
    lines: list[int]  # the first few on which it happened
    count: int


@dataclass
class TableAccount:
    place: str  # the file, and the sheet if it is a workbook
    columns: list[ColumnUse]
    timing: str  # where the times came from
    labelling: str  # where the labels came from
    remarks: list[Remark]
    added: list[Recording] = field(default_factory=list)
    known: list[str] = field(default_factory=list)  # recordings that already hold its readings


@dataclass
class Account:
    tables: list[TableAccount] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by file or sheet

    @property
    def added(self) -> list[Recording]:
        return [recording for table in self.tables for recording in table.added]
