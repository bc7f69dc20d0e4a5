import ast
import subprocess
import sys
from pathlib import Path
from string import Formatter

import pytest

from meatnose import studio
from meatnose.studio.words import Words, choose_language, phrases
from meatnose_firmware import states


def blanks(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def test_each_phrase_has_both_languages_with_the_same_blanks():
    for key, phrase in phrases().items():
        assert phrase.keys() == {"en", "id"}, key
        assert blanks(phrase["en"]) == blanks(phrase["id"]), key


def test_each_phrase_that_is_asked_for_exists_and_is_given_its_blanks():
    calls = [
        node
        for path in Path(studio.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("say", "page.say")
    ]
    assert len(calls) > 200
    for call in calls:
        key = call.args[0]
        for each in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
            if isinstance(each, ast.Constant):
                given = {keyword.arg for keyword in call.keywords}
                assert blanks(phrases()[each.value]["en"]) == given, each.value


def test_every_state_of_a_unit_has_words():
    names = {value for name, value in vars(states).items() if name.isupper() and value}
    for state in names - {states.CONTROL_STEPS, *states.CONTROL_STEPS}:
        assert Words("id").term("state", state) != state


def test_the_browsers_language_is_used_until_one_is_chosen():
    assert choose_language("", "id-ID,id;q=0.9,en;q=0.8") == "id"
    assert choose_language("en", "id-ID") == "en"
    assert choose_language("<b>", "fr") == "en"


@pytest.mark.slow
def test_the_studio_loads_neither_the_simulator_nor_the_trainer():
    program = (
        "import os, sys; os.environ['MATPLOTLIB'] = 'false'; import meatnose.studio.server;"
        "print(*{'meatnose.simulator', 'sklearn', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
