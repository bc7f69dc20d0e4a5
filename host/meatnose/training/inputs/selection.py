"""Which of a data set's recordings, labels and channels a model is trained on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from meatnose import limits
from meatnose.dataset import Dataset, Recording
from meatnose.dataset.days import since, with_true_days
from meatnose.errors import MeatnoseError
from meatnose.evidence.standing import Subject
from meatnose.training.inputs.usable import too_few, usable_recordings
from meatnose.training.options import TrainOptions


@dataclass(frozen=True)
class Selection:
    recordings: list[Recording]  # the whole ones, and then the brief
    whole_count: int
    blanks: list[Recording]  # of an empty chamber
    labels: tuple[str, ...]
    clean: tuple[str, ...]
    refused: tuple[str, ...]  # the labels that are learnt as strangers, and get UNSURE
    pork_percent: dict[str, int | None]
    finds: str | None
    channels: tuple[str, ...]
    left_out: list[str]  # sentences that say what was left out, and why
    left_out_on_review: int

    @property
    def judged_labels(self) -> tuple[str, ...]:
        return tuple(label for label in self.labels if label not in self.refused)

    @property
    def subject(self) -> Subject:
        is_simulated = any(each.simulated for each in self.recordings)
        return Subject(self.judged_labels, bool(self.clean), self.pork_percent, is_simulated)

    @property
    def sides(self) -> dict[tuple[str | None, str], bool]:
        """Whether each label is adulterated, by the word that the model finds and the label."""
        labels = self.judged_labels if self.clean else ()
        return {(self.finds, label): label not in self.clean for label in labels}


def select(dataset: Dataset, options: TrainOptions) -> Selection:
    channels = _channels(dataset, options.sensors)
    dataset = replace(dataset, recordings=tuple(_chosen(dataset, options)))
    usable = usable_recordings(dataset, keeps_short=True)
    trainable = dataset.trainable()
    shares = {label: _pork_percent(label, trainable) for label in (*usable.labels, *usable.rare)}
    refused = _refused_labels(shares, options)
    shares = {label: share for label, share in shares.items() if label not in refused}
    clean = _clean_labels(shares, options.clean)
    claims = {label in clean if clean else label for label in usable.labels if label not in refused}
    if len(claims) < 2:
        raise too_few(usable)
    if options.finds and not clean:
        raise MeatnoseError(
            "--finds needs clean labels, in which nothing is found. Name them with --clean."
        )
    finds = (options.finds or "PORK").upper()
    return Selection(
        usable.recordings + usable.brief,
        len(usable.recordings),
        usable.blanks,
        usable.labels,
        tuple(label for label in usable.labels if label in clean),
        tuple(label for label in usable.labels if label in refused),
        shares,
        None if finds == "PORK" else finds,
        channels,
        usable.left_out,
        sum(each.left_out for each in dataset.recordings),
    )


def _chosen(dataset: Dataset, options: TrainOptions) -> list[Recording]:
    recordings = with_true_days(dataset.recordings)
    if options.unit:
        recordings = [each for each in recordings if each.unit == options.unit]
    return since(recordings, options.since) if options.since else recordings


def _channels(dataset: Dataset, sensors: Sequence[str] | None) -> tuple[str, ...]:
    for name in sensors or ():
        if name not in dataset.channels:
            raise MeatnoseError(
                f"--sensors names {name!r}, but the channels are {', '.join(dataset.channels)}."
            )
    channels = tuple(name for name in dataset.channels if not sensors or name in sensors)
    if len(channels) > limits.UNIT_CHANNELS:
        raise MeatnoseError(
            f"{len(channels)} channels are more than a unit's limit of {limits.UNIT_CHANNELS}. "
            "Choose some with --sensors."
        )
    return channels


def _pork_percent(label: str, recordings: Sequence[Recording]) -> int | None:
    shares = {each.pork_percent for each in recordings if each.label == label} - {None}
    if len(shares) > 1:
        listed = " and ".join(sorted(f"{share} %" for share in shares))
        raise MeatnoseError(f"{label!r} is recorded with different pork shares: {listed}.")
    return next(iter(shares), None)


def _refused_labels(labels: Collection[str], options: TrainOptions) -> set[str]:
    refused = set(options.refuse or ())
    for label in sorted(refused):
        if label not in labels:
            raise MeatnoseError(
                f"--refuse names {label!r}, but the labels are {', '.join(labels)}."
            )
        if label in (options.clean or ()):
            raise MeatnoseError(f"{label!r} cannot be in both --clean and --refuse.")
    if len(labels) - len(refused) < 2:
        raise MeatnoseError("--refuse must leave at least two labels to tell apart.")
    return refused


def _clean_labels(shares: dict[str, int | None], stated: Sequence[str] | None) -> set[str]:
    pork_free = {label for label, share in shares.items() if share == 0}
    if not stated:
        unknown = [label for label, share in shares.items() if share is None]
        if unknown and any(shares.values()):
            raise MeatnoseError(
                f"The pork share of {unknown[0]!r} is not known. Name the labels that hold no "
                "pork with --clean, and any that are not meat to be judged with --refuse."
            )
        return pork_free if any(shares.values()) else set()

    for label in stated:
        if label not in shares:
            raise MeatnoseError(f"--clean names {label!r}, but the labels are {', '.join(shares)}.")
        if shares[label]:
            raise MeatnoseError(f"--clean names {label!r}, which holds {shares[label]} % pork.")
    clean = pork_free | set(stated)
    if clean == set(shares):
        raise MeatnoseError("Every label is clean, so there is no pork to learn from.")
    return clean
