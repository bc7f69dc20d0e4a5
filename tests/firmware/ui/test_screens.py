import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from meatnose.simulator.screen_image import to_pixels
from meatnose_firmware.ui import english, indonesian
from tests.firmware.ui import scenes
from tests.firmware.ui.rendering import LANGUAGES, draw, draw_all, pictures, run_with_ui
from tests.firmware.ui.scenes import SCENES, call, fault, named_class, no_pork, pork, verdict
from tests.support.screen_text import glyphs, lettering, shows
from tools.fonts import pack

FONT_OF_HEIGHT = {len(glyphs(font)[ord("A")]): font for font in pack.GAPS}


@pytest.fixture(scope="module")
def drawn():
    return {language: draw_all(language) for language in LANGUAGES}


def assert_legible(screen):
    """Each text stands whole on the screen, with nothing across it or touching its ends."""
    pixels = to_pixels(screen.buffer)
    for text in screen.written:
        name = bytes(text["codes"])
        wanted = lettering(text["codes"], FONT_OF_HEIGHT[text["height"]])
        assert wanted is not None, f"no glyph for part of {name}"
        if not wanted.any():
            continue
        wanted = wanted[: wanted.any(axis=1).nonzero()[0][-1] + 1]
        x, y, (height, width) = text["x"], text["y"], wanted.shape
        assert 0 <= x <= 128 - width and 0 <= y <= 64 - height, f"{name} is clipped"
        left, right = min(x, 1), min(128 - x - width, 1)
        seen = pixels[y : y + height, x - left : x + width + right]
        differing = seen != np.pad(wanted, ((0, 0), (left, right)))
        assert differing.all() or not differing.any(), f"{name} runs into something"


def screens_naming(name):
    """Each place where a user's text reaches the screen."""
    return [
        call("state", "insert", 99999, name),
        call("state", "sample", 99999, name).after(1, 2),
        verdict(named_class(name)),
        call("control", "clean", name, True),
        verdict(fault("saturated", channel=1), channels=("a", name)),
        verdict(fault("bus", label=name)),
        call("recent", [named_class(name, test=99999, trial=True)]),
        call("sensors", [0] * 8, "dead", 5, channels=(name,) * 8),
    ]


def headline(screen):
    return bytes(max(screen.written, key=lambda text: text["height"])["codes"]).decode()


@pytest.mark.parametrize("language", LANGUAGES)
def test_snapshots_and_the_manuals_pictures_show_what_the_firmware_draws(drawn, language):
    for path, picture in pictures(drawn[language], language).items():
        with Image.open(path) as stored:
            same = np.array_equal(np.asarray(stored), np.asarray(picture))
        assert same, f"{path} differs. Renew it: python -m tests.firmware.ui.rendering"


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_text_is_clipped_or_overlaps(drawn, language):
    for screen in drawn[language].values():
        assert screen.written
        assert_legible(screen)


@pytest.mark.parametrize(("language", "table"), [("en", english.TEXTS), ("id", indonesian.TEXTS)])
def test_the_scenes_show_every_text(drawn, language, table):
    shown = " ".join(screen.words for screen in drawn[language].values())
    for row in table.decode().strip(";").split(";"):
        for field in row.partition("=")[2].split("|"):
            pattern = re.sub("%[ds]", ".+", re.escape(field)).replace("%%", "%")
            assert re.search(pattern, shown, re.IGNORECASE), field


def test_both_languages_have_the_same_rows_and_blanks():
    def outline(table):
        return re.findall(rb";\w+=|\||%.", table)

    # Indonesian puts what was not found last.
    in_english_order = indonesian.TEXTS.replace(b"TIDAK|TERDETEKSI %s", b"TIDAK %s|TERDETEKSI")
    assert outline(english.TEXTS) == outline(in_english_order)


def test_a_port_with_no_native_emitter_draws_the_same(drawn):
    assert draw_all("en", native=False) == drawn["en"]


def test_the_packed_fonts_are_their_drawings():
    assert pack.MODULE.read_text() == pack.module_source(), "run python tools/fonts/pack.py"


@pytest.mark.parametrize("language", LANGUAGES)
def test_pork_found_is_the_only_lit_screen(drawn, language):
    for name, screen in drawn[language].items():
        lit_share = to_pixels(screen.buffer).mean()
        assert lit_share > 0.55 if name.startswith("pork") else lit_share < 0.4, name


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_outcome_starts_with_a_large_word_of_its_own(drawn, language):
    screens = [drawn[language][name] for name in ("pork", "no-pork", "unsure-margin", "fault-bus")]
    assert all(max(text["height"] for text in each.written) == 16 for each in screens)
    assert len({headline(screen).split()[0] for screen in screens}) == 4


@pytest.mark.parametrize(
    ("scene", "present", "absent"),
    [
        ("pork", ["PORK FOUND", "#128", "Confirm with a test strip"], ["NO PORK", "TRIAL"]),
        ("pork-remove", ["PORK FOUND", "TAKE SAMPLE OUT"], []),
        ("pork-trial-not-saved", ["TRIAL", "NOT SAVED", "#99999"], []),
        ("no-pork", ["NO PORK", "FOUND"], ["PORK FOUND", "%"]),
        ("no-pork-share", ["10% pork can be missed"], []),
        ("no-pork-saving", ["SAVING"], ["NOT SAVED", "ago"]),
        ("pork-old", ["99 min ago", "TRIAL", "PRESS: TEST"], []),
        ("no-pork-crowded", ["50 s ago", "TRIAL", "PRESS: TEST"], []),
        ("no-pork-not-saved", ["1 H AGO", "NOT SAVED", "TRIAL"], []),
        ("no-pork-trial", ["TRIAL", "do not rely"], ["10%"]),
        ("no-pork-calibrated", ["NO PORK", "Calibrated", "can be missed"], ["%", "TRIAL"]),
        ("pork-own-word", ["SPOILAGE FOUND", "Calibrated"], ["PORK", "NO SPOILAGE"]),
        ("no-pork-own-word", ["NO RAT", "FOUND"], ["PORK", "pork"]),
        ("control-passed", ["CONTROL", "PASSED"], ["PORK"]),
        ("unsure-onset", ["UNSURE", "NOT ON TIME", "Test again", "sample in on time"], []),
        ("unsure-views", ["UNSURE", "SENSORS DISAGREE", "Test again", "sensors checked"], []),
        ("fault-dead", ["SENSOR 5 DEAD", "MQ-135"], []),
        ("fault-long-name", ["SENSOR 16", "-16 is saturated"], []),
        ("warming-up", ["11:32"], []),
        ("sample-label", ["hache", "0:00"], []),
        ("class-other-script", ["class 2"], []),
        ("recent", ["#127", "#123"], ["#122"]),
        ("ready-five", ["Battery", "Log full", "tests left: 200", "clock", "climate"], []),
    ],
)
def test_the_screen_says(drawn, scene, present, absent):
    buffer = drawn["en"][scene].buffer
    assert [text for text in present + absent if shows(buffer, text)] == present


@pytest.mark.parametrize("result", [pork, no_pork])
def test_a_verdict_on_pork_names_no_label(result):
    """The nearest trained label can be far from the truth: 10 % pork can read as 90 %."""
    labelled = result(label="pork25")
    pages = [verdict(labelled), call("recent", [labelled])]
    assert draw(pages, "en") == draw([verdict(result()), call("recent", [result()])], "en")


@pytest.mark.parametrize(("language", "mark"), [("en", "TRIAL"), ("id", "UJI COBA")])
def test_every_verdict_of_a_trial_says_so(language, mark):
    results = [
        pork(),
        no_pork(),
        named_class("beef"),
        scenes.result("unsure", reason="margin"),
        fault("noisy", channel=0),
    ]
    trials = [verdict({**each, "trial": True, "saved": False}, "remove") for each in results]
    for screen in draw(trials, language):
        assert shows(screen.buffer, mark)
        assert_legible(screen)


@pytest.mark.parametrize(
    "name",
    [
        "halal",
        "HALAL beef",
        "non-halal",
        "h.a.l.a.l",
        "Hälâl",
        "hala\u0304l",
        "halāl",
        "hallaal",
        "ha1a1",
        "ha\u200blal",
        "sapi_" * 40 + "halal",
    ],
)
def test_nothing_says_halal(name):
    for screen in draw(screens_naming(name), "id"):
        assert "***" in screen.words


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_models_own_word_cannot_make_an_alarm_read_as_an_all_clear(language):
    words = ["NO PORK", "NOPORK", "NOTHING", "PORKFREE", "AMAN", "TANPABABI", "HALAAL", "%s", "A|B"]
    pages = [verdict(pork(finds=word)) for word in words]
    for screen in draw(pages + [call("recent", [pork(finds=word)]) for word in words], language):
        assert "*** FOUND" in screen.words or "ADA ***" in screen.words


def test_shortening_a_name_cannot_spell_halal():
    names = ["hal" + "m" * count + "al" for count in range(1, 30)]
    for screen in draw([call("sensors", [0], None, None, channels=(n,)) for n in names], "en"):
        assert "halal" not in re.sub("[^a-z]", "", screen.words.lower())


def test_long_names_that_differ_at_an_end_look_different():
    names = [scenes.LONG, scenes.LONG[:-1] + "8", "D" + scenes.LONG[1:]]
    assert len({each.buffer for each in draw([verdict(named_class(n)) for n in names], "en")}) == 3


@settings(max_examples=30)
@given(
    st.text(st.characters(codec="utf-8"), max_size=80)
    | st.text("WMi.%|;=s \n", min_size=1, max_size=300),
    st.sampled_from(LANGUAGES),
)
def test_any_name_fits(name, language):
    for screen in draw(screens_naming(name), language):
        assert_legible(screen)


def test_progress_leaves_nothing_behind():
    scene = call("state", "sample", 1)
    stepped = scene.after(0, 7200).after(6700, 7200).after(9000, 7200).after(7195, 7200)
    first, second = draw([stepped, scene.after(7195, 7200)], "en")
    assert first.buffer == second.buffer
    assert shows(first.buffer, "0:05")


def test_progress_does_not_draw_on_a_screen_without_a_clock(drawn):
    (screen,) = draw([SCENES["insert"].after(1, 2)], "en")
    assert screen.buffer == drawn["en"]["insert"].buffer


def test_every_changed_page_is_marked_and_no_other_on_progress():
    start = call("state", "sample", 1).after(0, 200)
    whole, same, clock, both = draw(
        [call("ready", 1), start.after(0, 200), start.after(1, 200), start.after(50, 200)], "en"
    )
    (before,) = draw([start], "en")
    assert (whole.dirty, same.dirty) == (0xFF, 0)
    for screen in (clock, both):
        pages = np.frombuffer(screen.buffer, "u1") != np.frombuffer(before.buffer, "u1")
        changed = np.packbits(pages.reshape(8, 128).any(axis=1), bitorder="little")[0]
        assert changed == screen.dirty


def test_progress_and_signals_allocate_nothing():
    assert run_with_ui("allocation.py") == 0
