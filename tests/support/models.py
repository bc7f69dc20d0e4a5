"""Models that no training would give quickly."""

from copy import copy

from meatnose.model import Model
from meatnose_codegen.emit import Name


class Code(str):
    """An expression, where a value is expected."""


def altered(model, **names):
    """The model with some of what its module states changed."""
    program = copy(model.program)
    program.constants = dict(program.constants)
    for name, value in names.items():
        expression = Name(value if isinstance(value, Code) else repr(value))
        # An expression may use the name's own value, so it comes as a second assignment.
        program.constants[f"{name} "] = expression
    changed = Model(model.path, model.card, model.parameters)
    vars(changed)["program"] = program
    return changed


def evidence(unit, status="validated", day=None, last_test=0, detected_percent=25, check_test=0):
    """Arguments of `altered` that give a model this evidence, and no other."""
    fields = "unit status day last_test check_test detected_percent figures"
    values = unit, status, day, last_test, check_test, detected_percent, (24, 958, 122, 162, 393)
    return {
        "STATUS": "validated",
        "EVIDENCE": Code(f"(namedtuple('Evidence', {fields!r}){values},)"),
    }
