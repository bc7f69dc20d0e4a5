"""What a unit can be doing. The link and the screens use these names."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

WARMING_UP = "warming_up"
SETTLING = "settling"
READY = "ready"
# Something prevents a test.
FAULT = "fault"

DELAY: "Final" = "delay"
INSERT = "insert"
SAMPLE: "Final" = "sample"
REMOVE = "remove"
PURGE: "Final" = "purge"

ABORTED = "aborted"
RECOVERING = "recovering"

# The steps of a control, named after their samples.
CLEAN = "clean"
ADULTERATED = "adulterated"
CONTROL_STEPS = (CLEAN, ADULTERATED)
