"""A model's card: first whether it is fit to use and what to do next, and then its figures."""

from functools import partial

from meatnose.evidence.failure import Failure
from meatnose.evidence.records import ErrorBound
from meatnose.evidence.standing import failure_after
from meatnose.evidence.tallies import describe_day
from meatnose.field.judging import read_histories
from meatnose.model import Model
from meatnose.model.card import Card
from meatnose.studio.parts.page import Page
from meatnose.studio.parts.widgets import (
    Tone,
    bar,
    box,
    button,
    callout,
    card,
    chip,
    figures,
    link,
    notice,
    row,
    table,
    text,
)
from meatnose.studio.state.background import Background, Loaded
from meatnose.studio.views.recording import suspects_of


def show_fitness(page: Page, model: Model) -> None:
    folder, facts = page.studio.folder, model.card
    assert folder
    loader: Background[dict[str, Failure]] = Background()

    def load() -> dict[str, Failure]:
        histories = read_histories(folder.path, {})
        found = {
            unit: failure_after(evidence, histories[unit])
            for unit, evidence in facts.units.items()
            if unit in histories and evidence.status != "trial"
        }
        return {unit: failure for unit, failure in found.items() if failure}

    def draw(loaded: Loaded[dict[str, Failure]]) -> None:
        if loaded.value is None:
            notice("bad", page.say("failed_to_read"), [loaded.trouble])
        else:
            _fitness(page, facts, loaded.value)

    # No model is called fit before the journal has been searched for a failure since its training.
    page.when(lambda: loader.get((folder.stamp, page.studio.contents()), load), draw)
    _headlines(page, facts)


def _fitness(page: Page, facts: Card, failures: dict[str, Failure]) -> None:
    say = page.say
    fit = [
        page.studio.unit_name(unit)
        for unit, evidence in facts.units.items()
        if evidence.status != "trial" and not evidence.has_expired and unit not in failures
    ]
    tone: Tone = "caution"
    if facts.decides_nothing:
        tone, title = "bad", say("decides_nothing")
    elif facts.status == "simulated":
        title = say("only_simulated")
    elif fit:
        tone, title = "good", say("fit_to_use", units=", ".join(fit))
    else:
        title = say("not_fit")
    failed = [
        f"{page.studio.unit_name(unit)}: {each.describe()}" for unit, each in failures.items()
    ]
    with callout(tone, title, [*failed, *_reasons(page, facts)]), box("actions"):
        dataset = page.studio.dataset()
        if dataset and (count := len(suspects_of(page, dataset))):
            button(
                page, say("review_suspects", count=count), lambda: page.go_to("recordings"), "rule"
            )
        link(say("open_report"), "documents/model", "open_in_new")
        link(say("save_report"), "documents/model", "download", f"model-{facts.identity}.html")


def _reasons(page: Page, facts: Card) -> list[str]:
    sentences = list(facts.reasons)
    for unit, evidence in facts.units.items():
        name = page.studio.unit_name(unit)
        whose = f"{name}: " if len(facts.units) > 1 else ""
        sentences += [whose + each for each in evidence.reasons if each not in facts.reasons]
        sentences += [whose + describe_day(day) for day in evidence.days if not day.passed]
        if evidence.has_expired:
            sentences.append(page.say("expired_on", unit=name, day=evidence.expires))
    return sentences


def _headlines(page: Page, facts: Card) -> None:
    say, held_out = page.say, facts.held_out

    # The controls of each held-out day, and the strangers, are not judged.
    judged = sum(each.recordings for each in held_out.labels)

    def error(name: str, share: float, bound: ErrorBound | None) -> tuple[str, str, str]:
        if not bound or not bound.specimens:
            return say(name), "\N{EN DASH}", say("nothing_decided")
        return say(name), say.percent(share), say("at_most", share=say.percent(bound.upper))

    shown = [(say("decided"), say.percent(held_out.decided), say("of_held_out", count=judged))]
    if held_out.missed is not None and held_out.false_alarms is not None:
        shown.append(error("missed", held_out.missed, held_out.miss_bound))
        shown.append(error("false_alarms", held_out.false_alarms, held_out.false_alarm_bound))
    else:
        shown.append(error("wrong", held_out.wrong, held_out.wrong_bound))
    if held_out.decided:
        shown.append(
            (say("time_to_verdict"), f"{say.number(held_out.median_seconds, 1)} s", say("median"))
        )
    shown.append((say("accuracy"), say.percent(held_out.accuracy), say("answer_forced")))
    with box("card"):
        figures(shown)


def show_figures(page: Page, model: Model) -> None:
    say, facts = page.say, model.card
    labels = facts.held_out.labels

    def decided(count: int, total: int) -> None:
        with box("need"):
            bar(count / max(total, 1), say("decided"))
            text(say("of", done=count, total=total))

    with box("columns"):
        with card(say("by_label")), table([say("label"), say("decided"), say("wrong")]):
            for each in labels:
                wrong = partial(chip, "bad", str(each.wrong)) if each.wrong else "0"
                row(each.label, partial(decided, each.decided, each.recordings), wrong)
        with card(say("confusion")):
            with box("matrix"), table(["", *facts.labels]):
                for each in labels:
                    with box("", "tr"):
                        text(each.label, tag="th")
                        for answer in facts.labels:
                            count = each.forced.get(answer, 0)
                            cell = text(
                                str(count or ""), "right" if answer == each.label else "", "td"
                            )
                            cell.style(f"--share: {count / max(each.recordings, 1):.2f}")
            text(say("confusion_advice"), "muted small", "p")
    if facts.warnings:
        notice("caution", say("warnings"), facts.warnings)
    if facts.left_out:
        notice("plain", say("left_out_of_training"), facts.left_out)
    text(f"{facts.identity}: {facts.classifier}", "muted small", "p")
