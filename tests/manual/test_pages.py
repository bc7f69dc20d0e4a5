"""The manual's commands are ones that the program takes, and its links lead somewhere."""

import re

import pytest
from typer.main import get_command

from meatnose.cli import app
from tests.support.manual import CHECKOUT, FENCED, PAGES, commands_of

PARSERS = get_command(app).commands


def test_commands_are_found_however_a_page_writes_them(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "1. Run:\n   ```\n   meatnose doctor  # it's quick\n   ```\n"
        '```\n$ meatnose info "a b" && meatnose \\\n  test\nyes | meatnose pull > log\n```\n'
        "```python\nmeatnose = 1\n```\n"
    )
    assert commands_of(page) == [["doctor"], ["info", "a b"], ["test"], ["pull"]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_in_a_block_parses(page):
    for name, *arguments in commands_of(page):
        if "--help" not in (name, *arguments):
            PARSERS[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_in_a_sentence_has_the_options_that_it_is_given(page):
    prose = FENCED.sub("", page.read_text("utf-8"))
    for name, rest in re.findall(r"`meatnose\s+([a-z]+)\b([^`]*)`", prose):
        known = {each for parameter in PARSERS[name].params for each in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*known, "--help"}, name


@pytest.mark.parametrize("page", [*PAGES, CHECKOUT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_each_link_and_picture_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            prose = FENCED.sub("", linked.read_text("utf-8"))
            headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in anchors, target
