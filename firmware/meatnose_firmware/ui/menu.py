"""The pages behind a long press."""

from meatnose_firmware.screening.health import RAIL_COUNTS
from meatnose_firmware.ui.canvas import WIDTH
from meatnose_firmware.ui.fonts import BOLD, SMALL
from meatnose_firmware.ui.names import finding, fitted
from meatnose_firmware.ui.screen import ROW, SUBJECT_Y, Screen, numbered, with_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.ui.result import Result


def recent(screen: Screen, results: "Sequence[Result]") -> None:
    """Up to five results, from the newest."""
    title, nothing, trial, footer = screen.lines("recent")
    screen.clear()
    screen.centred(SMALL, title, 0)
    screen.footer(footer)
    if not results:
        screen.centred(SMALL, nothing, SUBJECT_Y)
    words = screen.lines("in_short")
    y = ROW
    for result in results:
        kind = result.kind()
        if kind == "pork":
            screen.box(0, y, WIDTH, ROW, 1)
        left = screen.text(SMALL, numbered(result.test), 1, y + 1) + 4
        right = WIDTH
        if result.trial and kind != "control":
            right = screen.before(SMALL, trial, WIDTH - 1, y + 1) - 3
        if kind == "class":
            # In quotes, so that no class can pass for a verdict.
            text = with_name(b'"%s"', result.label or "", right - left)
        elif kind == "control":
            text = screen.lines("control_in_short")[2 if result.passed is None else result.passed]
        elif result.finds and result.adulterated is not None:
            text = screen.lines("finds_in_short")[result.adulterated]
            text = with_name(text, finding(result.finds).decode(), right - left)
        else:
            text = words[("pork", "no_pork", "unsure", "fault", "stopped").index(kind)]
        screen.text(SMALL, text, left, y + 1)
        y += ROW


def sensors(
    screen: Screen,
    frame: "Sequence[int]",
    reason: str | None,
    channel: int | None,
    offers_control: bool = False,
) -> None:
    """Each channel's level, under the fault that prevents a test, if there is one."""
    title, footer, footer_with_control = screen.lines("sensors")
    if reason:
        title = screen.reason_lines(reason, channel, None)[0]
    screen.clear()
    screen.centred(BOLD, title, 0)
    screen.footer(footer_with_control if offers_control else footer)
    count = len(screen.channel_names)
    named = count <= 8
    cell = WIDTH // (2 if named else 4)
    for index in range(count):
        x = (index >> 2) * cell
        y = 13 + (index & 3) * 10
        if reason and index == channel:
            screen.box(x, y, cell - 21, ROW, 1)
        left = screen.text(SMALL, b"%d" % (index + 1), x + 1, y + 1) + 4
        if named:
            screen.text(SMALL, fitted(screen.channel_names[index], cell - 32), left, y + 1)
        screen.bar(x + cell - 20, y + 1, 16, 7, min(frame[index] * 14 // RAIL_COUNTS, 14))
