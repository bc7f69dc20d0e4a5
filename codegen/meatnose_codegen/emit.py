"""Integer functions and constants -> the source text of one MicroPython module."""

import ast
import textwrap
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import count

from meatnose_codegen.paging import TABLES_FILE, Pages
from meatnose_codegen.stages import Argument, Function, Scratch

_HEADER = '''"""A meatnose model. It is generated from model.json: an edit here changes nothing."""

from array import array
from collections import namedtuple

import micropython
from micropython import const'''
_LINE_BYTES = 22
_LINE_LENGTH = 100
_VECTORS = ("_FIRST", "_SECOND")
# See the top of on_board/kernels.py.
_REGISTERS = ("0", "0")


@dataclass(frozen=True)
class Name:
    """Stands in a constant for one of the module's functions."""

    name: str


@dataclass(frozen=True)
class Record:
    """Stands in a constant for a named tuple."""

    kind: str
    fields: Mapping[str, "Value"]


Value = int | str | bytes | Name | Record | tuple["Value", ...] | None
_TableName = Callable[[bytes | Scratch], str]


def emit_module(
    functions: Mapping[str, Function], constants: Mapping[str, Value], pages: Pages | None = None
) -> str:
    """A module that imports nothing from the project. Raises OverflowError if it could overflow.

    A function is called as `f(features, scores)`, with an array("H") and an array("I"). With
    `pages`, the module reads its tables from their file, which must lie beside it, and only the
    constants lead to its functions.
    """
    for function in functions.values():
        function.check_bounds()
    stages = [stage for function in functions.values() for stage in function.stages]
    kernel_constants, kernels = _kernels()
    used = {stage.kernel for stage in stages}
    records = {record.kind: record for record in _records(tuple(constants.values()))}

    names: dict[bytes | Scratch, str] = {}

    def table_name(table: bytes | Scratch) -> str:
        return names.setdefault(table, f"_TABLE_{len(names)}")

    if pages:
        definitions, calls = _paged_functions(functions, table_name, pages)
    else:
        definitions = [_function(*each, table_name) for each in functions.items()]
        calls = {}
    sections = [
        _HEADER,
        *([_pager(pages)] if pages else []),
        kernel_constants,
        _vectors(functions.values()),
        *(source for name, source in kernels.items() if name in used),
        *(f"{name} = {_table_literal(table)}" for table, name in names.items()),
        *definitions,
        # A unit has each field's name in its heap anyway, but not one string of them all.
        "\n".join(
            f"{kind} = namedtuple({kind!r}, {tuple(record.fields)})"
            for kind, record in records.items()
        ),
        "\n".join(
            f"{name} = {_literal(value, calls, len(name))}" for name, value in constants.items()
        ),
    ]
    return "\n\n\n".join(filter(None, sections)) + "\n"


def _on_board(name: str) -> str:
    return (files("meatnose_codegen") / "on_board" / name).read_text(encoding="utf-8")


@cache
def _kernels() -> tuple[str, dict[str, str]]:
    """The source of the kernels' constants, and of each kernel by name."""
    source = _on_board("kernels.py")
    lines = source.splitlines()
    constants = "\n".join(line for line in lines if " = const(" in line)
    return constants, {
        node.name: "\n".join(lines[node.decorator_list[0].lineno - 1 : node.end_lineno])
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    }


def _pager(pages: Pages) -> str:
    buffers = {f"_BUFFER_{index}": size for index, size in enumerate(pages.buffer_sizes)}
    path = f'__file__.rpartition("/")[0] + "/{TABLES_FILE}"'
    return "\n".join(
        [
            *(f"{name} = bytearray({size})" for name, size in buffers.items()),
            _on_board("pager.py"),
            f"_PAGER = Pager({path}, {zlib.crc32(pages.file)}, ({', '.join(buffers)},), "
            f"{pages.header_words})",
        ]
    )


def _vectors(functions: Collection[Function]) -> str:
    """The buffers between stages, which take turns. Each is as long as its longest use."""
    lines = []
    for turn, name in enumerate(_VECTORS):
        sizes = [stage.size for function in functions for stage in function.stages[turn:-1:2]]
        if sizes:
            lines.append(f"{name} = {_buffer_literal(max(sizes))}")
    return "\n".join(lines)


def _function(name: str, function: Function, table_name: _TableName) -> str:
    def text(argument: Argument) -> str:
        return str(argument) if isinstance(argument, int) else table_name(argument)

    signature = f"def {name}(features: array, scores: array) -> None:"
    return "\n".join([signature, *_statements(function, text)])


def _paged_functions(
    functions: Mapping[str, Function], table_name: _TableName, pages: Pages
) -> tuple[list[str], dict[str, str]]:
    """Those that differ only in their numbers and tables share one definition, to save heap.

    Returns the definitions, and for each function the call that makes it.
    """

    def shared(name: str, function: Function) -> str:
        places = count(2 * len(pages.buffer_sizes))

        def text(argument: Argument) -> str:
            if isinstance(argument, int):
                return f"numbers[{next(places)}]"
            if isinstance(argument, bytes):
                return f"_BUFFER_{pages.tables[name].index(argument)}"
            return table_name(argument)

        lines = ["def run(features, scores, start=start):", "    numbers = _PAGER.read(start)"]
        return "\n".join([*lines, *_statements(function, text), "return run"])

    makers: dict[str, str] = {}
    calls = {}
    for name, function in functions.items():
        maker = makers.setdefault(shared(name, function), f"_paged_{len(makers)}")
        calls[name] = f"{maker}({pages.header_start(name)})"
    definitions = [
        f"def {maker}(start):\n{textwrap.indent(body, '    ')}" for body, maker in makers.items()
    ]
    return definitions, calls


def _statements(function: Function, text: Callable[[Argument], str]) -> Iterator[str]:
    source = "features"
    for number, stage in enumerate(function.stages):
        arguments = [*_REGISTERS, source, *map(text, stage.arguments())]
        source = "scores" if stage is function.stages[-1] else _VECTORS[number % 2]
        yield f"    {stage.kernel}({', '.join(arguments)}, {source})"


def _buffer_literal(size: int) -> str:
    return f'array("I", bytes({4 * size}))'


def _table_literal(table: bytes | Scratch) -> str:
    if isinstance(table, Scratch):
        return _buffer_literal(table.size)
    pieces = (table[start : start + _LINE_BYTES] for start in range(0, len(table), _LINE_BYTES))
    lines = ('    b"\\x' + piece.hex(" ").replace(" ", "\\x") + '"\n' for piece in pieces)
    # A private const takes no name and no place among the globals, which saves heap.
    return f"const(\n{''.join(lines)})"


def _records(value: Value) -> Iterator[Record]:
    if isinstance(value, Record):
        yield value
        value = tuple(value.fields.values())
    if isinstance(value, tuple):
        for item in value:
            yield from _records(item)


def _literal(value: Value, calls: Mapping[str, str], used_columns: int, indent: str = "") -> str:
    inner = indent + "    "
    if isinstance(value, Name):
        return calls.get(value.name, value.name)
    if isinstance(value, Record):
        opening, comma = f"{value.kind}(", ""
        items = [
            f"{field}={_literal(item, calls, len(inner + field), inner)}"
            for field, item in value.fields.items()
        ]
    elif isinstance(value, tuple):
        opening, comma = "(", "," if len(value) == 1 else ""
        items = [_literal(item, calls, len(inner), inner) for item in value]
    else:
        # ascii() turns any label into one inert line, and its escapes are MicroPython's too.
        return ascii(value)
    flat = f"{opening}{', '.join(items)}{comma})"
    only_numbers = isinstance(value, tuple) and all(type(each) is int for each in value)
    if used_columns + len(flat) + 3 <= _LINE_LENGTH or only_numbers:
        return flat
    return f"{opening}\n" + "".join(f"{inner}{item},\n" for item in items) + f"{indent})"
