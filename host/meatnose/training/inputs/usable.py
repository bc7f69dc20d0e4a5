"""Which recordings of a data set can be learnt from, by the trainer or by a study."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from meatnose import limits
from meatnose.dataset import AIR, Dataset, Recording
from meatnose.errors import MeatnoseError
from meatnose.model.resampling import cut_short, frame_period_ms

# Of a class: two to learn from, one to choose by and one to test on.
FEWEST_RECORDINGS = 4
_NAMED_RECORDINGS = 5


@dataclass(frozen=True)
class Usable:
    recordings: list[Recording]
    brief: list[Recording]  # they train only the checkpoints that they reach
    blanks: list[Recording]  # of an empty chamber, which is never a class
    labels: tuple[str, ...]
    rare: dict[str, int]  # the labels with too few recordings, and how many they have
    short: list[str]  # the names of the recordings that were left out for their length
    left_out: list[str]  # sentences that say what was left out, and why


def usable_recordings(dataset: Dataset, keeps_short: bool = False) -> Usable:
    """With `keeps_short`, a recording whose sample phase is short counts among the brief."""
    trainable, brief = _whole_and_brief(dataset.trainable())
    short = dict.fromkeys(each.name for each in cut_short(trainable)) if trainable else {}
    whole = [each for each in trainable if each.name not in short]
    counts: Counter[str] = Counter()
    for each in trainable:
        if each.label and each.label != AIR:
            counts[each.label] += each.name not in short  # A class with none left is still named.
    only_brief = Counter(str(each.label) for each in brief if each.label not in (*counts, AIR))
    if len(counts) < 2:
        found = f"only one class, {next(iter(counts))!r}" if counts else "no labelled recordings"
        raise MeatnoseError(
            f"{dataset.path} has {found}. It takes at least two classes, and {AIR!r} is not one."
        )
    if len(counts) > limits.UNIT_CLASSES:
        raise MeatnoseError(
            f"{dataset.path} has {len(counts)} classes, and the limit is {limits.UNIT_CLASSES}."
        )
    rare = {label: count for label, count in counts.items() if count < FEWEST_RECORDINGS}
    labels = tuple(sorted(counts.keys() - rare))

    left_out = []
    if reviewed := [each.name for each in dataset.recordings if each.left_out]:
        left_out.append(
            f"Recordings that were left out on review: {len(reviewed)} ({_named(reviewed)})."
        )
    if waiting := len(dataset.recordings) - len(dataset.trainable()) - len(reviewed):
        left_out.append(f"Recordings that are partial or have no label yet: {waiting}.")
    if keeps_short:
        # The clean air that a recording lacks cannot be made up for.
        delay_s = min((each.delay_s for each in whole), default=0)
        brief += [
            e for e in trainable if e.name in short and e.label in labels and e.delay_s >= delay_s
        ]
    kept = {each.name for each in brief}
    if dropped := [name for name in short if name not in kept]:
        left_out.append(
            f"Recordings whose phases are much shorter than the rest: {_named(dropped)}."
        )
    if rare:
        left_out.append(f"Classes with fewer than {FEWEST_RECORDINGS} recordings: {_listed(rare)}.")
    if only_brief:
        left_out.append(
            f"Classes that have only tests from the field, which stop at their verdicts: "
            f"{_listed(only_brief)}. Take {FEWEST_RECORDINGS} recordings of each with `record`."
        )
    usable = Usable(
        [each for each in whole if each.label in labels],
        [each for each in brief if each.label in labels],
        [each for each in whole if each.label == AIR],
        labels,
        rare,
        [*short],
        left_out,
    )
    if len(labels) < 2:
        raise too_few(usable)
    return usable


def whole_recordings_lacking(dataset: Dataset, label: str) -> int:
    """How many more whole recordings it takes before anything with this label trains."""
    if label == AIR:
        return 0
    whole, _ = _whole_and_brief(dataset.trainable())
    return max(0, FEWEST_RECORDINGS - sum(each.label == label for each in whole))


def _whole_and_brief(recordings: list[Recording]) -> tuple[list[Recording], list[Recording]]:
    """What `record` took sets the protocol. Without any, the longest test does."""
    tests = [each for each in recordings if each.is_test]
    if not tests:
        return recordings, []
    recorded = [each for each in recordings if not each.is_test]
    recorded = recorded or [max(tests, key=lambda each: each.delay_s + each.sample_s)]
    delay_s, sample_s = (
        median(each.delay_s for each in recorded),
        median(each.sample_s for each in recorded),
    )
    period_ms = round(median(map(frame_period_ms, recorded)))
    is_brief = [
        each.is_test
        and round(frame_period_ms(each)) == period_ms
        and (each.delay_s < delay_s or each.sample_s < sample_s)
        for each in recordings
    ]
    return (
        [each for each, brief in zip(recordings, is_brief, strict=True) if not brief],
        [each for each, brief in zip(recordings, is_brief, strict=True) if brief],
    )


def too_few(usable: Usable) -> MeatnoseError:
    message = (
        f"Too few recordings: each class needs at least {FEWEST_RECORDINGS}, and "
        f"{_listed(usable.rare)}."
    )
    if usable.short:
        message += f" These were left out as much shorter than the rest: {_named(usable.short)}."
    return MeatnoseError(message)


def _named(names: list[str]) -> str:
    more = len(names) - _NAMED_RECORDINGS
    return ", ".join(names[:_NAMED_RECORDINGS]) + (f" and {more} more" if more > 0 else "")


def _listed(rare: dict[str, int]) -> str:
    return ", ".join(f"{label!r} has {count}" for label, count in rare.items())
