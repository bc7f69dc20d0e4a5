"""What the simulator cannot show, since its `machine`, `os` and `time` are not built in."""

from tests.support.pico import files_on, flash
from tools.emulator.pico import blank_flash
from tools.emulator.repl import Repl
from tools.emulator.unit import Unit

# Those that we import, of the modules in whose place MicroPython takes a file.
HIDDEN = ("array", "binascii", "collections", "errno", "hashlib", "json", "machine", "os", "re")
HIDDEN += ("select", "struct", "time")


def test_a_unit_installs_and_runs_whichever_built_in_module_a_file_hides(trained):
    with Unit(trained.board) as unit:
        unit.power_on(blank_flash())
        repl = Repl(unit)
        for name in HIDDEN:
            repl.run(f"with open('{name}.py', 'w') as file: file.write('mine = 1')")
        unit.power_on()
        unit.run(500)

        flashed = flash(
            unit, "--board", trained.board_file, "--model", trained.model.path, "--trial"
        )

        assert flashed["model"] == trained.model.module.IDENTITY
        unit.boot()
        trained.start_test(unit, trained.decided_recording())
        assert unit.next_event("verdict", unit.protocol_ms)["adulterated"]
        assert {f"/{name}.py" for name in HIDDEN} < set(files_on(unit.flash()))
