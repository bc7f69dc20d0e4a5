"""No import runs in a circle or back up. Those for types and those inside functions count too."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FIRMWARE, CODEGEN, HOST = "meatnose_firmware", "meatnose_codegen", "meatnose"
FOLDERS = {FIRMWARE: "firmware", CODEGEN: "codegen", HOST: "host"}
FRONT_ENDS = {"__main__", "cli", "commands", "studio"}
# From the bottom up.
FIRMWARE_LAYERS = (
    {"screening", "states", "config"},
    {"condition", "drivers", "log"},
    {"ui", "workday"},
    {"unit"},
    {"link"},
    {"flows"},
    {"app"},
    {"rehearsal"},
)


@pytest.fixture(scope="module")
def imports():
    """Pairs of an importing and an imported module, each a tuple of the parts of its name."""
    paths = {
        path.relative_to(ROOT / folder).with_suffix("").parts: path
        for package, folder in FOLDERS.items()
        for path in (ROOT / folder / package).rglob("*.py*")
        if path.suffix in (".py", ".pyi")
    }
    return {
        (module, imported)
        for module, path in paths.items()
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        for name in names_imported(node, module)
        if (imported := module_holding(name, paths)) and imported != module
    }


def names_imported(node, importer):
    if isinstance(node, ast.Import):
        return [tuple(alias.name.split(".")) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        base = (*importer[: -node.level], *(node.module.split(".") if node.module else ()))
        return [(*base, alias.name) for alias in node.names]
    return []


def module_holding(name, modules):
    candidates = (name, (*name, "__init__"), name[:-1], (*name[:-1], "__init__"))
    return next((each for each in candidates if each in modules), None)


def circle_in(pairs):
    graph = TopologicalSorter()
    for importer, imported in sorted(pairs):
        graph.add(".".join(imported), ".".join(importer))
    try:
        graph.prepare()
    except CycleError as error:
        return " -> ".join(error.args[1])
    return None


def siblings(importer, imported):
    """The two modules or packages that hold them, in the nearest package that holds both."""
    depth = next(at for at, part in enumerate(importer) if part != imported[at]) + 1
    return importer[:depth], imported[:depth]


def test_firmware_and_codegen_import_no_other_package(imports):
    crossings = {(importer[0], imported[0]) for importer, imported in imports}
    assert {pair for pair in crossings if pair[0] != pair[1]} == {(HOST, FIRMWARE), (HOST, CODEGEN)}


def test_no_modules_or_packages_import_each_other_in_a_circle(imports):
    assert circle_in({siblings(*pair) for pair in imports}) is None


def test_the_firmware_imports_only_from_lower_layers(imports):
    layer = {name: height for height, names in enumerate(FIRMWARE_LAYERS) for name in names}
    upward = [
        (importer, imported)
        for importer, imported in imports
        if importer[0] == FIRMWARE
        and importer[1] != imported[1]
        and layer[importer[1]] <= layer[imported[1]]
    ]
    assert upward == []


def speaks_to_a_person(node):
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id in ("print", "input")
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return node.value.id == "sys" and node.attr in ("stdin", "stdout", "stderr")
    return any(name[0] in ("rich", "typer", "nicegui") for name in names_imported(node, ()))


def test_nothing_below_the_front_ends_prints_prompts_or_draws(imports):
    package = ROOT / "host" / HOST
    # Code in `on_board` and `chip` runs under MicroPython, whose `print` is the serial port.
    exempt = {*FRONT_ENDS, "on_board", "chip"}
    speaking = [
        f"{path.relative_to(package)}:{node.lineno}"
        for path in package.rglob("*.py")
        if not exempt & set(path.relative_to(package).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if speaks_to_a_person(node)
    ]
    assert speaking == []
    assert {by[1] for by, of in imports if of[0] == HOST and of[1] in FRONT_ENDS} <= FRONT_ENDS
