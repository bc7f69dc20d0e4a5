"""Every screen of the unit, as the calls that draw it."""

from dataclasses import dataclass

SENSORS = ("MQ-2", "MQ-4", "MQ-6", "MQ-9", "MQ-135", "MQ-136", "MQ-137", "MQ-138")
SIXTEEN = tuple(f"sensor-number-{number}" for number in range(1, 17))
LEVELS = [4200, 6100, 5300, 8800, 12100, 7400, 9900, 3100, 0, 900, 15000, 20000, 32767, 1, 2, 7000]
LONG = "daging-sapi-giling-dari-pasar-induk-kramat-jati-no-17"
UNSURE_REASONS = ("margin", "unknown_odour", "no_response", "onset", "views", "climate", "baseline")
SENSOR_FAULTS = ("dead", "stuck", "saturated", "noisy")
OTHER_FAULTS = ("bus", "lost_frames", "battery", "mismatch", "no_model", "error")


@dataclass(frozen=True)
class Scene:
    calls: tuple
    channels: tuple = SENSORS

    def after(self, done_s, total_s):
        progress = ("progress", [done_s * 1000, total_s * 1000], {})
        return Scene((*self.calls, progress), self.channels)


def call(method, *arguments, channels=SENSORS, **options):
    return Scene(((method, list(arguments), options),), channels)


def result(outcome, test=128, **fields):
    return {"test": test, "outcome": outcome, **fields}


def pork(**fields):
    return result("decided", adulterated=True, **fields)


def no_pork(**fields):
    return result("decided", adulterated=False, **fields)


def named_class(label, **fields):
    return result("decided", label=label, class_number=2, **fields)


def control(step, passed, reason="control", **fields):
    return result("unsure", control=step, passed=passed, reason=reason, trial="status", **fields)


def fault(reason, **fields):
    return result("fault", reason=reason, **fields)


def verdict(shown, state="ready", channels=SENSORS):
    return call("result", shown, state, channels=channels)


SCENES = {
    "warming-up": call("state", "warming_up").after(208, 900),
    "settling": call("state", "settling"),
    "ready": call("ready", 128),
    "ready-no-model": call("ready", 1, no_model=True),
    "ready-trial": call("ready", 128, trial="status", traces_left=0),
    "ready-warnings": call("ready", 128, battery_low=True, storage_left=40, days_left=6),
    "ready-control-due": call("ready", 128, control_due=True),
    "ready-unsure": call("ready", 128, mostly_unsure=True, moved_channel=15),
    "ready-broken": call("ready", 128, broken_channel=15),
    **{
        f"ready-{each}": call("ready", 128, trial=each)
        for each in ("control", "missed", "erased", "clock")
    },
    "ready-four": call("ready", 99999, battery_low=True, traces_left=5, days_left=0, tests_left=0),
    "ready-five": call(
        "ready",
        99999,
        battery_low=True,
        storage_left=0,
        tests_left=200,
        clock_unset=True,
        no_climate=True,
    ),
    "delay": call("state", "delay", 128).after(0, 20),
    "insert": call("state", "insert", 128),
    "insert-label": call("state", "insert", 128, "pork25"),
    "insert-long-label": call("state", "insert", 128, LONG),
    "insert-air": call("state", "insert", 128, "air"),
    "sample": call("state", "sample", 128).after(47, 120),
    "sample-label": call("state", "sample", 128, "Bœuf haché").after(120, 120),
    "remove": call("state", "remove", 128),
    "purge": call("state", "purge", 128).after(200, 300),
    "recovering": call("state", "recovering"),
    "aborted": call("state", "aborted", 128),
    "pork": verdict(pork()),
    "pork-remove": verdict(pork(), "remove"),
    "pork-old": verdict(pork(test=99999, trial=True, age_s=99 * 60)),
    "pork-trial-not-saved": verdict(pork(test=99999, trial=True, saved=False), "recovering"),
    "no-pork": verdict(no_pork()),
    "no-pork-share": verdict(no_pork(detected_percent=10, age_s=20)),
    "no-pork-saving": verdict(no_pork(detected_percent=100, saved=None), "recovering"),
    "no-pork-remove": verdict(no_pork(detected_percent=10), "remove"),
    "no-pork-trial": verdict(no_pork(trial=True, detected_percent=10)),
    "no-pork-not-saved": verdict(no_pork(trial=True, saved=False, age_s=100 * 60)),
    "no-pork-no-trace": verdict(no_pork(test=999999, trial=True, trace_saved=False), "blocked"),
    "no-pork-calibrated": verdict(no_pork(calibrated=True, age_s=180)),
    "no-pork-crowded": verdict(no_pork(test=9999, trial=True, trace_saved=False, age_s=50)),
    "pork-own-word": verdict(pork(finds="SPOILAGE", calibrated=True)),
    "no-pork-own-word": verdict(no_pork(finds="RAT")),
    "no-pork-longest-word": verdict(no_pork(finds="W" * 10, detected_percent=25)),
    "no-pork-control-due": verdict(no_pork(trial="control_due"), "control_due"),
    "control-clean": call("control", "clean", "beef", True),
    "control-adulterated": call("control", "adulterated", LONG, False),
    "control-measured": verdict(control("clean", None), "recovering"),
    "control-passed": verdict(control("adulterated", True)),
    **{
        f"control-{reason.removeprefix('control_')}": verdict(
            control("adulterated", False, reason), "control_due"
        )
        for reason in ("control_pair", "control_shift", "no_response")
    },
    "control-failed": verdict(control("adulterated", False, "control_pair", is_failure=True)),
    "class": verdict(named_class("chicken")),
    "guess": verdict(result("unsure", reason="margin", guess="coffee", trial="status")),
    "guess-long": verdict(result("unsure", reason="unknown_odour", guess=LONG)),
    "class-medium": verdict(named_class("Cabernet 2019")),
    "class-long": verdict(named_class(LONG)),
    "class-other-script": verdict(named_class("牛肉 A")),
    "class-hidden": verdict(named_class("Halal beef")),
    **{f"unsure-{each}": verdict(result("unsure", reason=each)) for each in UNSURE_REASONS},
    **{f"fault-{each}": verdict(fault(each, channel=4), "blocked") for each in SENSOR_FAULTS},
    **{f"fault-{each}": verdict(fault(each, test=None), "blocked") for each in OTHER_FAULTS},
    "fault-bus-part": verdict(fault("bus", label="ADS1115 0x49"), "recovering"),
    "fault-long-name": verdict(fault("saturated", channel=15), "blocked", SIXTEEN),
    "recent": call(
        "recent",
        [
            no_pork(test=127),
            pork(test=126),
            result("unsure", 125),
            no_pork(test=124),
            fault("dead", test=123),
        ],
    ),
    "recent-trial": call(
        "recent",
        [
            no_pork(test=99999, trial=True),
            pork(test=99998, trial=True),
            named_class(LONG, test=99997, trial=True),
            named_class("No pork found", test=99996),
            result("stopped", 99995),
        ],
    ),
    "recent-controls": call(
        "recent",
        [
            pork(test=99999, finds="W" * 10, trial=True),
            no_pork(finds="RAT"),
            control("adulterated", True, test=127),
            control("clean", None, test=126),
            control("clean", False, test=99125),
        ],
    ),
    "recent-empty": call("recent", []),
    "sensors": call("sensors", LEVELS, None, None, True),
    "sensors-fault": call("sensors", LEVELS[2:], "dead", 6),
    "sensors-bus": call("sensors", LEVELS, "bus", 0, channels=SENSORS[:3]),
    "sensors-battery": call("sensors", LEVELS, "battery", None, channels=SENSORS[:1]),
    "sensors-sixteen": call("sensors", LEVELS, "saturated", 12, channels=SIXTEEN),
}
