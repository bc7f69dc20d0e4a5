"""The unit's screens. ui/menu.py has those behind a long press."""

from micropython import const

from meatnose_firmware.ui.canvas import HEIGHT, WIDTH, Canvas, text_width
from meatnose_firmware.ui.fonts import BOLD, LARGE, SMALL
from meatnose_firmware.ui.names import finding, fitted
from meatnose_firmware.ui.table import fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from meatnose_firmware.ui.result import Result

# Rows, from the top.
ROW = const(9)
_HEADLINE_Y = const(10)
SUBJECT_Y = const(27)
_ADVICE_Y = const(38)
_RULE_Y = const(55)
_FOOTER_Y = const(57)
_CLOCK_Y = const(24)
_BAR_Y = const(43)

_ZERO = const(0x30)
_INNER_WIDTH = const(124)
_BAR_COLUMNS = const(126)
_TRIALS_TO_REPORT = const(("control", "missed", "erased", "clock"))
_MOST_MINUTES = const(99)
_FOOTER_STATES = const(("remove", "ready", "control_due", "blocked"))


class Screen(Canvas):
    """Bit n of `dirty` is set when page n of the buffer changes. Its sender clears the bit."""

    def __init__(self, buffer: bytearray, language: str, channel_names: "Sequence[str]") -> None:
        super().__init__(buffer)
        if language == "id":
            from meatnose_firmware.ui.indonesian import TEXTS
        else:
            from meatnose_firmware.ui.english import TEXTS
        self._texts = TEXTS
        self.channel_names = channel_names
        self._clock = bytearray(b"0000:00")
        self._has_clock = False
        self._seconds = self._filled = -1

    def state(self, name: str, test: int | None = None, label: str | None = None) -> None:
        """A step of the warm-up or of a test. `label` is what the host is recording."""
        if label == "air":
            # Never shown as a word: in Indonesian it means water.
            label = None
            name = "insert_air" if name == "insert" else name
        lines = self.lines(name)
        self.clear()
        left = self._test_number(test)
        if label and name == "insert":
            lines[1] = fitted(label, WIDTH)
        elif label:
            self.before(SMALL, with_name(self._line("label"), label, WIDTH - left), WIDTH, 1)
        self.footer(lines.pop())
        if len(lines) > 1:
            self._page(lines)
        else:
            self.centred(BOLD, lines[0], _HEADLINE_Y)
            self._has_clock = True

    def ready(
        self,
        next_test: int,
        no_model: bool = False,
        trial: str | None = None,
        control_due: bool = False,
        mostly_unsure: bool = False,
        moved_channel: int | None = None,
        battery_low: bool = False,
        broken_channel: int | None = None,
        storage_left: int | None = None,
        traces_left: int | None = None,
        days_left: int | None = None,
        tests_left: int | None = None,
        clock_unset: bool = False,
        no_climate: bool = False,
    ) -> None:
        """Give a count only when it deserves a warning. `storage_left` counts verdicts."""
        warnings = []
        if control_due:
            warnings.append(self._line("control_due"))
        if no_model or trial:
            warnings.append(self._line("without_model" if no_model else "trial"))
        if trial and trial in _TRIALS_TO_REPORT:
            warnings.append(self._line("trial_" + trial))
        if mostly_unsure or trial == "control":
            warnings.append(self._line("mostly_unsure" if mostly_unsure else "calibrate"))
        if battery_low:
            warnings.append(self._line("battery_low"))
        if broken_channel is not None:
            warnings.append(self._line("broken_channel") % (broken_channel + 1))
        for key, left in (
            ("traces_left", traces_left)
            if storage_left is None
            else ("storage_left", storage_left),
            ("days_left", days_left),
            ("tests_left", tests_left),
        ):
            if left is not None:
                last, some = self.lines(key)
                warnings.append(some % left if left > 0 else last)
        if moved_channel is not None:
            warnings.append(self._line("moved_channel") % (moved_channel + 1))
        if clock_unset:
            warnings.append(self._line("clock_unset"))
        if no_climate:
            warnings.append(self._line("no_climate"))

        lines = self.lines("ready")
        self.clear()
        self._test_number(next_test)
        self.footer(self._line("then_control_due" if control_due else "then_ready"))
        if not warnings:
            self.centred(LARGE, lines[0], _HEADLINE_Y + 4)
            self.centred(BOLD, lines[1], SUBJECT_Y + 8)
            return
        # The headline gives way to the warnings.
        y = max(_HEADLINE_Y, min(SUBJECT_Y + 4, _RULE_Y - ROW * len(warnings)))
        font = LARGE if y > LARGE[0] else BOLD
        self.centred(font, lines[0], max(0, y - font[0] - 5))
        for warning in warnings[: (_RULE_Y - y) // ROW]:
            self.box(0, y, 5, ROW - 1, 1)
            self.text(SMALL, b"!", 2, y)
            self.text(SMALL, warning, 7, y)
            y += ROW

    def result(self, result: "Result", state: str) -> None:
        """A verdict or a fault. The bottom line tells what the unit's `state` asks for next."""
        kind = result.kind()
        # No other screen is lit, so the two verdicts differ even when no word can be read.
        lit = int(kind == "pork")
        self.clear(lit)
        left = self._test_number(result.test)
        age = self._age(result.age_s)
        age_ends = left + text_width(SMALL, age) + 2
        right = self._marks(result, lit, age_ends if age else 0)
        if kind == "class":
            # The frame sets a user's word apart from the unit's own, such as NO PORK.
            self.bar(0, _HEADLINE_Y, WIDTH, _ADVICE_Y - _HEADLINE_Y - 2, 0)
        self._page(self._result_lines(result, kind))

        if state not in _FOOTER_STATES:
            state = "recovering"
        elif state == "blocked" and kind != "fault":
            state = "new_fault"
        footer = self._line("then_" + state)
        if age and right < age_ends:
            footer = age.upper()
        elif age:
            self.text(SMALL, age, left + (right - age_ends) // 2, 1)
        self.footer(footer, state == "remove" and not lit)

    def control(self, step: str, label: str, is_ready: bool) -> None:
        """Asks for a control's next sample, by its label."""
        lines = self.lines("control_" + step)
        lines[1] = with_name(b"%s", label, _INNER_WIDTH)
        self.clear()
        self._page(lines)
        self.footer(self.lines("then_control")[is_ready])

    def progress(self, done_ms: int, total_ms: int) -> None:
        """Update the time left and the bar, where the screen has them. Allocates nothing."""
        if not self._has_clock:
            return
        done_ms = max(0, min(done_ms, total_ms))
        seconds = (total_ms - done_ms + 999) // 1000
        if seconds != self._seconds:
            self._seconds = seconds
            self._set_clock(seconds)
            self.box(0, _CLOCK_Y, WIDTH, LARGE[0], 0)
            self.centred(LARGE, self._clock, _CLOCK_Y)
        # The shift keeps the product a small integer, for any span of ticks.
        filled = (done_ms >> 6) * _BAR_COLUMNS // max(1, total_ms >> 6)
        if filled != self._filled:
            self._filled = filled
            self.bar(0, _BAR_Y, WIDTH, ROW, filled)

    def _result_lines(self, result: "Result", kind: str) -> list[bytes]:
        if kind == "control":
            return self._control_lines(result)
        finds = result.finds if result.adulterated is not None else None
        prefix = "finds_" if finds else ""
        lines = self.lines(prefix + kind)
        label = result.label
        if finds:
            lines = [line.replace(b"%s", finding(finds)) for line in lines]
        if kind == "no_pork":
            if result.trial:
                lines[2:] = self.lines(
                    "no_control" if result.trial == "control_due" else "on_trial"
                )
            elif result.calibrated:
                lines[2:] = self.lines("calibrated")
            elif result.detected_percent is not None:
                lines[2:] = self.lines(prefix + "detected")
                lines[3] %= result.detected_percent
        elif kind == "class":
            number = lines[0] % result.class_number if result.class_number else b""
            lines = [with_name(b"%s", label or "", _INNER_WIDTH), b"", number, lines[1]]
        elif kind != "pork":
            lines += self.reason_lines(result.reason or "error", result.channel, label)
        if result.guess:
            lines[2:] = [self._line("guess"), fitted(result.guess, WIDTH)]
        return lines

    def _control_lines(self, result: "Result") -> list[bytes]:
        if result.passed is None:
            return self.lines("control_measured")
        if result.passed or result.is_failure:
            return self.lines("control_passed" if result.passed else "control_failed")
        lines = self.lines("control_not_passed")
        lines[2] = self._line(result.reason or "error")
        return lines

    def reason_lines(self, reason: str, channel: int | None, part: str | None) -> list[bytes]:
        lines = self.lines(reason)
        if b"%d" in lines[0]:
            channel = channel or 0
            lines[0] %= channel + 1
            part = self.channel_names[channel]
        if b"%s" in lines[1]:
            lines[1] = with_name(lines[1], part or "I2C", WIDTH)
        return lines

    def _marks(self, result: "Result", lit: int, left: int) -> int:
        """Returns where they start. A mere note gives way to what reaches to `left`."""
        trial, not_saved, trace_not_saved, saving, calibrated = self.lines("marks")
        right = WIDTH
        is_trial = result.trial and not result.control
        for mark, applies in ((trial, is_trial), (not_saved, result.saved is False)):
            if applies:
                width = text_width(SMALL, mark) + 2
                self.box(right - width, 0, width, ROW, 1 - lit)
                right = self.before(SMALL, mark, right - 1, 1) - 2
        note = b""
        if result.saved is None:
            note = saving
        elif result.saved and not result.trace_saved:
            note = trace_not_saved
        elif result.saved and result.calibrated:
            note = calibrated
        if note and right - 1 - text_width(SMALL, note) >= left:
            right = self.before(SMALL, note, right - 1, 1)
        return right

    def _age(self, seconds: int) -> bytes:
        in_seconds, in_minutes, in_hours = self.lines("age")
        minutes = seconds // 60
        if not minutes:
            return in_seconds % seconds if seconds else b""
        return in_minutes % minutes if minutes <= _MOST_MINUTES else in_hours % (minutes // 60)

    def _page(self, lines: list[bytes]) -> None:
        headline, subject, first_advice, second_advice = lines
        self._boldest(headline, (LARGE, BOLD), _HEADLINE_Y + (0 if subject else 5), LARGE[0])
        self._boldest(subject, (BOLD,), SUBJECT_Y, BOLD[0])
        self.centred(SMALL, first_advice, _ADVICE_Y)
        self.centred(SMALL, second_advice, _ADVICE_Y + SMALL[0])

    def _boldest(self, text: bytes, fonts: tuple[bytes, ...], y: int, height: int) -> None:
        """Draw in the first of `fonts`, which hold capitals only, that fits. Else in the small."""
        capitals = text.upper()
        for font in fonts:
            if text_width(font, capitals) <= _INNER_WIDTH:
                self.centred(font, capitals, y + (height - font[0]) // 2)
                return
        self.centred(SMALL, text, y + (height - SMALL[0]) // 2)

    def _test_number(self, test: int | None) -> int:
        return self.text(SMALL, numbered(test), 1, 1) + 4

    def footer(self, text: bytes, urgent: bool = False) -> None:
        """Capitals only: the screen ends at their feet."""
        self.box(0, _RULE_Y, WIDTH, ROW if urgent else 1, 1)
        self.centred(SMALL, text, _FOOTER_Y - urgent)

    def _set_clock(self, seconds: int) -> None:
        clock = self._clock
        clock[6] = _ZERO + seconds % 10
        clock[5] = _ZERO + seconds % 60 // 10
        minutes = seconds // 60
        for place in range(3, -1, -1):
            clock[place] = _ZERO + minutes % 10 if minutes or place == 3 else 0
            minutes //= 10

    def lines(self, key: str) -> list[bytes]:
        return fields(self._texts, key)

    def _line(self, key: str) -> bytes:
        return fields(self._texts, key)[0]

    def clear(self, lit: int = 0) -> None:
        self.box(0, 0, WIDTH, _RULE_Y, lit)
        self.box(0, _RULE_Y, WIDTH, HEIGHT - _RULE_Y, 0)
        self._has_clock = False
        self._seconds = self._filled = -1


def numbered(test: int | None) -> bytes:
    if test is None:
        return b""
    return (b"#%d" if test < 100_000 else b"%d") % test


def with_name(template: bytes, name: str, room: int) -> bytes:
    """`template` with a user's name in place of %s, shortened so that the whole fits."""
    before, after = template.split(b"%s")
    return before + fitted(name, room - text_width(SMALL, before + after) - 1) + after
