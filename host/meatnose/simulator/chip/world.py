"""Everything outside the chip, as the host last described it. `host.exchange` updates it."""

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TABLE_ROWS = 256
INPUT_BYTES = 512

# The code of a moment is FRAME, or a pin's number times PIN_STATES plus its new state.
FRAME = -1
PIN_STATES = 3
LOW, HIGH, FLOATING = range(PIN_STATES)

# Fixed from power-on.
config: "Any" = None
identity = ""
flash_path = ""
heap_areas: "list[int]" = []
# The version that MicroPython gives, if not the unix port's own.
release: "list[int] | None" = None
reset_cause = ""

# Times on the chip count from the start of this second, which keeps them small integers.
uptime_s = 0
ticks_ms = 0
ticks_us = 0
now_us = 0
pause_at_us = 0

# The voltage of each gas channel, in counts of 125 uV: a row for each step of time.
table = array("H")
table_start_us = 0
table_step_us = 1
channel_count = 0

temperature_dc = 0
humidity_dpct = 0
battery_mv = 0
button_down = False
ds3231_at_boot_s = 0
ds3231_has_stopped = True

absent: "list[int | str]" = []
garbled: "list[int | str]" = []
twelve_bit: "list[int]" = []
bus_stuck = False
host_stalled = False
usb_suspended = False
host_on_uart = False
counts_garbage = False

# Orders, which the chip clears as it carries them out.
failing_transfers = 0
crash = False
hang = False
flash_operations_to_cut = 0
measure_heap = False


def gas_counts(channel: int, time_us: int) -> int:
    return table[(time_us - table_start_us) // table_step_us * channel_count + channel]
