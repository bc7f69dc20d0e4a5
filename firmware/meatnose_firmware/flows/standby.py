"""Between tests: watches the sensors, says what the unit waits for, and answers the button."""

from micropython import const

from meatnose_firmware import states
from meatnose_firmware.condition.readiness import PERIOD_MS
from meatnose_firmware.drivers.button import LONG, SHORT
from meatnose_firmware.flows.notices import is_urgent, notices_of
from meatnose_firmware.screening.verdict import FAULT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from meatnose_firmware.flows.pacer import Pacer
    from meatnose_firmware.flows.reporter import Reporter
    from meatnose_firmware.link.link import Link
    from meatnose_firmware.ui.notices import Notices
    from meatnose_firmware.unit import Unit

_CLIMATE_EVERY_S = const(10)
_ABORTED_SHOWN_S = const(3)
# While a verdict stands it takes turns with any warning, which a busy inspector would never see.
_VERDICT_TURN_S = const(6)
_WARNING_TURN_S = const(3)
_AGE_STEP_S = const(10)
_PAGE_LIMIT_S = const(60)
# A forgotten control must not take the next stall's meat for its sample.
_CONTROL_LIMIT_S = const(600)

# What a long press opens, and each short press then turns to.
_MAIN_PAGE = const(0)
_RECENT_PAGE = const(1)
_SENSORS_PAGE = const(2)
_PAGES = const(3)


class Standby:
    def __init__(self, unit: "Unit", link: "Link", pacer: "Pacer", reporter: "Reporter") -> None:
        self._unit = unit
        self._link = link
        self._pacer = pacer
        self._reporter = reporter
        self._page = _MAIN_PAGE
        self._view: object = None
        self._seconds = self._pressed_at_s = self._quiet_s = 0

    def run(self) -> bool:
        """True when a test or a recording is to start.

        False when a control is to begin or, if one waits for its sample, when it is called off.
        """
        unit = self._unit
        self._view = None
        self._seconds = self._pressed_at_s = 0
        self._quiet_s = _ABORTED_SHOWN_S if unit.state == states.ABORTED else 0
        unit.readiness.resume()
        self._pacer.start(PERIOD_MS)
        # A press meant for the test that has just ended must not start another.
        while not self._pacer.wait():
            unit.hardware.button.take()
        self._look()
        while not (unit.order or unit.turns_control):
            self._show()
            if self._pacer.wait():
                self._look()
            elif self._starts_a_test(unit.hardware.button.take()):
                return True
        if not unit.control:
            self._page = _MAIN_PAGE
        # The host's recording calls a control off, and then starts.
        starts = bool(unit.order and not unit.control)
        unit.turns_control = False
        return starts

    def _look(self) -> None:
        unit = self._unit
        hardware, readiness = unit.hardware, unit.readiness
        battery_low = hardware.battery_is_low()
        hardware.outputs.heat(not battery_low)
        frame = hardware.frame
        try:
            hardware.converter.read(frame)
        except OSError:
            readiness.report("bus", hardware.converter.channel)
            readiness.update(None, battery_low)
        else:
            self._link.send_frame(-1, frame)
            readiness.update(frame, battery_low)
        if battery_low:
            unit.airflow.restart(False)
        hardware.outputs.run(unit.airflow.next_second(readiness.needs_purge()))

        if not self._seconds % _CLIMATE_EVERY_S:
            hardware.measure_climate()
            unit.keep_time()
        self._seconds += 1
        self._pacer.skip_overdue()

        if self._quiet_s:
            self._quiet_s -= 1
        else:
            self._follow_readiness()
        if self._seconds - self._pressed_at_s > _PAGE_LIMIT_S:
            self._page = _MAIN_PAGE
        if unit.control and unit.state != states.READY:
            self._pressed_at_s = self._seconds
        if unit.control and (unit.reason or self._seconds - self._pressed_at_s > _CONTROL_LIMIT_S):
            unit.turns_control = True

    def _follow_readiness(self) -> None:
        unit = self._unit
        readiness, result = unit.readiness, unit.panel.result
        was_blocked = unit.state == states.FAULT
        if not unit.enter(readiness.state, readiness.reason, readiness.channel):
            return
        self._link.send_state()
        # A verdict stands until the next test. A fault gives way to a newer one, or to its end.
        if result and result.outcome != FAULT:
            return
        if readiness.reason:
            if not result or (result.reason, result.channel) != (unit.reason, unit.channel):
                self._reporter.show_fault(readiness.reason, readiness.channel)
        elif was_blocked:
            unit.panel.set_result(None)

    def _starts_a_test(self, press: int) -> bool:
        unit = self._unit
        self._pressed_at_s = self._seconds
        if press == LONG and unit.control:
            # While a control is due, this is the way to the other pages.
            unit.turns_control = True
            self._page = _RECENT_PAGE if unit.is_control_due() and unit.panel.screen else _MAIN_PAGE
        elif press == LONG and self._hold_opens_control():
            unit.turns_control = True
        elif self._page and press:
            self._page = (self._page + 1) % _PAGES if press == SHORT else _MAIN_PAGE
        elif press == LONG and unit.panel.screen:
            self._page = _RECENT_PAGE
        elif press == SHORT and unit.reason:
            self._reporter.refuse_test(unit.reason, unit.channel)
        elif press == SHORT and unit.state == states.READY:
            if not unit.mismatch:
                return True
            self._reporter.refuse_test("mismatch", None)
        elif press == SHORT and unit.panel.result and unit.panel.result.age_s:
            # Too soon for a test. The last verdict must not seem to answer this press.
            unit.panel.set_result(None)
        return False

    def _hold_opens_control(self) -> bool:
        unit = self._unit
        if not unit.can_start_control():
            return False
        if self._page or not unit.panel.screen:
            return self._page != _RECENT_PAGE
        return unit.state == states.READY and unit.is_control_due()

    def _show(self) -> None:
        unit = self._unit
        panel, readiness = unit.panel, unit.readiness
        notices = notices_of(unit) if unit.state == states.READY else None
        warnings_turn = bool(
            notices
            and is_urgent(notices)
            and self._seconds % (_VERDICT_TURN_S + _WARNING_TURN_S) >= _VERDICT_TURN_S
        )
        result = panel.result
        if result and result.since_s is not None:
            age = unit.clock.uptime_s() - result.since_s
            result.age_s = age - age % (_AGE_STEP_S if age < 60 else 60)
        age = result.age_s if result else 0
        view = (self._page, unit.state, result, age, unit.control, notices, warnings_turn)
        if view != self._view:
            self._view = view
            self._draw(notices, warnings_turn)
        if self._page == _SENSORS_PAGE and panel.screen:
            from meatnose_firmware.ui.menu import sensors

            frame = unit.hardware.frame
            sensors(panel.screen, frame, unit.reason, unit.channel, unit.can_start_control())
        elif unit.state == states.WARMING_UP:
            panel.progress(1000 * readiness.heated_s, 1000 * readiness.warm_up_s)

    def _draw(self, notices: "Notices | None", warnings_turn: bool) -> None:
        unit = self._unit
        panel = unit.panel
        if notices is None or unit.control:
            panel.show(unit.state)
        elif unit.mismatch:
            if not panel.result:
                self._reporter.show_fault("mismatch", None)
            panel.show(states.FAULT)
        else:
            panel.show_ready(notices, is_urgent(notices), warnings_turn)
        is_ready = unit.state == states.READY
        if unit.control and (is_ready or not panel.result):
            panel.show_control(unit.control, unit.control_label(), is_ready)
        elif self._page == _RECENT_PAGE and panel.screen:
            from meatnose_firmware.ui.menu import recent

            recent(panel.screen, self._reporter.recent())
