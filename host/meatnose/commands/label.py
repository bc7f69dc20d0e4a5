from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meatnose.commands import JsonFlag, KeyOption, PorkOption, UnitOption, option

if TYPE_CHECKING:
    from meatnose.evidence.records import FieldError
    from meatnose.field.label import Labelled, LabelledRange


def command(
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="The data set that the test was pulled into.")
    ],
    test: Annotated[
        str, option("N[-M]", "The number that the unit showed, or a range such as 140-152.")
    ],
    label: Annotated[str | None, option("L", "What the sample really was.")] = None,
    result: Annotated[
        str | None, option("positive|negative", "What a strip or a laboratory found.")
    ] = None,
    place: Annotated[str | None, option("P", "Where the sample was taken.")] = None,
    seller: Annotated[str | None, option("S", "Who sold it.")] = None,
    unit: UnitOption = None,
    pork: PorkOption = None,
    specimen: Annotated[
        str | None,
        typer.Option(metavar="S", help="One name for all the tests of the same piece of meat."),
    ] = None,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Such as the laboratory's reference.")
    ] = None,
    key: KeyOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also change a label that was recorded for training.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Enter a pulled test's result, place or seller.

    Give any of them, or give "" to remove one. A label cannot be removed, only replaced. A test
    that has a label joins the next training. The command also shows how often the unit has been
    wrong in confirmed tests.

    \b
    Example:
      meatnose label stall --test 142 --place "Pasar Baru" --result positive
      meatnose label stall --test 142 --label pork25 --note "lab report 77"
      meatnose label stall --test 140-152 --unit Melati --place "Pasar Baru"
    """
    from dataclasses import asdict

    from meatnose.commands import console
    from meatnose.commands.terminal import Terminal
    from meatnose.dataset import AIR
    from meatnose.dataset.names import clean_name
    from meatnose.errors import MeatnoseError
    from meatnose.field.label import label_tests
    from meatnose.field.lookup import parse_numbers
    from meatnose.field.typed_text import parse_entry

    texts = {"result": result, "place": place, "seller": seller, "specimen": specimen, "note": note}
    entries = {name: parse_entry(name, text) for name, text in texts.items() if text is not None}
    if label is not None:
        entries["label"] = clean_name(label, "label")
    if pork is not None:
        entries["pork_percent"] = pork
    if not entries:
        raise MeatnoseError("Give at least one of --label, --result, --place, --seller and --note.")
    numbers = parse_numbers(test)
    labelled = label_tests(dataset, numbers, unit, entries, key, replace, Terminal())
    done = labelled.tests[0]
    if label and done.pork_percent is None and done.label != AIR and not done.result:
        console.note(f"The share of pork in {done.label} is NOT KNOWN: give --pork or --result.")
    if label and done.is_new_label and (done.trains or done.lacking):
        console.note(f"No other recording has the label {done.label}. Check its spelling.")
    # A range always gives the same form of JSON, even if it holds only one test.
    is_range = not test.strip(" #").isdecimal()
    if as_json:
        console.print_json(asdict(labelled if is_range else done))
        return
    for each in labelled.tests:
        _print_test(each, explains=not is_range)
    if is_range:
        _print_range(dataset, labelled)
    _print_field_error(done.field)


def _print_range(dataset: Path, labelled: "LabelledRange") -> None:
    from meatnose.command_line import command_line

    if labelled.passed_over:
        print(f"Passed over, as controls, stopped or not here: {len(labelled.passed_over)}.")
    if any(each.label for each in labelled.tests):
        print(f"Tests that join the next training: {sum(each.trains for each in labelled.tests)}.")
    if changes := [each.change for each in labelled.tests if each.change]:
        undo = command_line("undo", dataset, change=changes[0], through=changes[-1])
        print(f"To take all of that back, run: {undo}")


def _print_test(done: "Labelled", explains: bool) -> None:
    known = ", ".join(filter(None, (done.label, done.result, done.place, done.seller)))
    said = f"; the unit said {done.verdict}" if done.verdict else ""
    print(f"Test {done.test} of unit {done.name}: {known or 'no result yet'}{said}.")
    if not explains:
        return
    if done.lacking:
        print(
            f"It does not join the training yet: {done.label} needs {done.lacking} more whole "
            "recordings, which `meatnose record` takes."
        )
    elif done.trains:
        print("It joins the next training.")
    elif done.label:
        print(
            f"It cannot be trained on: its trace was {'partial' if done.recording else 'not kept'}."
        )


def _print_field_error(field: "FieldError") -> None:
    from meatnose.commands import console

    if field.confirmed:
        print("\nThis unit in the field:")
        console.print_table(
            ("Confirmed tests", str(field.confirmed)),
            (
                ("Decided", f"{field.decided} of {field.confirmed}"),
                ("Wrong", f"{field.wrong} of {field.decided} decided"),
                ("Missed", f"{field.missed} of {field.adulterated} adulterated"),
                ("False alarms", f"{field.false_alarms} of {field.clean} clean"),
            ),
        )
