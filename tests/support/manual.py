"""The manual's pages, and the commands that they show."""

import re
import shlex
from itertools import groupby
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_SHELLS = ("", "sh", "bash", "console")
_SEPARATORS = ("&&", "|", ">", ";")


def commands_of(page):
    """The arguments of each `meatnose` command in the page's fenced blocks, in order."""
    blocks = FENCED.findall(page.read_text("utf-8"))
    text = "".join(block for language, block in blocks if language in _SHELLS)
    commands = []
    for line in text.replace("\\\n", " ").splitlines():
        if not re.search(r"(^\s*|\$ |&& |\| )meatnose ", line):
            continue
        words = shlex.split(line.strip().removeprefix("$ "), comments=True)
        for _, part in groupby(words, lambda word: word in _SEPARATORS):
            program, *arguments = part
            if program == "meatnose":
                commands.append(arguments)
    return commands
