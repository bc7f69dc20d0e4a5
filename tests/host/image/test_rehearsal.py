from meatnose.boards import load_board
from meatnose.image import layout
from meatnose.simulator.operator import Operator
from meatnose.simulator.unit import SimulatedUnit
from tests.support.cli import refusal


def test_flash_counts_the_whole_firmware_against_the_heap_before_it_switches(tmp_path):
    """This heap holds the screening and the reserve, but not the rest."""
    with SimulatedUnit(tmp_path, load_board("pico"), heap_areas=[120_000]) as unit:
        with Operator(unit).in_background():
            assert "too little memory" in refusal("flash", "--port", unit.port, "--board", "pico")
        assert layout.UNIT_FILE not in unit.files()
