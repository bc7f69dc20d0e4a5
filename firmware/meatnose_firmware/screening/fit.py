"""Whether a model can run on a unit."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.screening.interface import Model

INTERFACE = 5


def mismatch(model: "Model", channels: "Sequence[str]", timing: "Sequence[int]") -> str | None:
    """What keeps a model from a unit with these channels and this timing, if anything."""
    if getattr(model, "INTERFACE", None) != INTERFACE:
        return "interface"
    if any(name not in channels for name in model.CHANNELS):
        return "channels"
    # The purge may differ, as long as it lasts until the model's last frame.
    if tuple(timing[:3]) != model.TIMING[:3] or sum(timing[1:]) < model.LAST_FRAME:
        return "protocol"
    return None
