"""Answers the requests that take the bus or the flash for longer than a frame allows."""

from binascii import b2a_base64

from micropython import const

from meatnose_firmware.condition.distrust import CONTROL, MISSED
from meatnose_firmware.log import folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from meatnose_firmware.unit import Unit

_PIECE_BYTES = const(768)


def answer(unit: "Unit", kind: str, fields: "dict[str, Any]") -> "dict[str, Any]":
    if kind == "devices":
        return {"devices": unit.hardware.devices()}
    if kind == "label" and unit.model:
        index, model = int(fields["index"]), unit.model
        if not 0 <= index < len(model.LABELS):
            raise ValueError("no such label")
        return {"label": model.LABELS[index], "adulterated": index not in model.CLEAN}
    if kind == "fail":
        if fields["reason"] not in (CONTROL, MISSED):
            raise ValueError("no such failure")
        unit.fail(fields["reason"], int(fields["test"]))
        return {}
    if kind == "files":
        return {"files": folder.files(fields["after"])}
    if kind == "read":
        piece = folder.read(fields["name"], fields["offset"], _PIECE_BYTES)
        return {"data": b2a_base64(piece)[:-1].decode()}
    if kind == "release":
        unit.log.release(int(fields["through_test"]))
        return {}
    return {"error": "unknown request"}
