"""Phrases that every report uses in the same sense."""

from meatnose.model.resampling import Timing

HELD_OUT = {
    "day": "whole days",
    "specimen": "whole specimens",
    "block": "blocks of consecutive recordings",
}
SCORE_PLOTS = (
    "In the plots below each point is one recording, and alike recordings lie close together. "
    "Principal component analysis (PCA) does not use the labels. Linear discriminant analysis "
    "(LDA) does, and is fitted to these same points, so its clusters look tidier than new "
    "recordings would."
)
SIMULATED = (
    "These recordings are simulated, wholly or in part. The figures say nothing of real meat."
)


def protocol_words(timing: Timing) -> str:
    delay_s, sample_s, purge_s = (frames * timing.period_ms / 1000 for frames in timing[1:])
    return (
        f"a frame of readings every {timing.period_ms} ms, with {delay_s:g} s of clean air, "
        f"{sample_s:g} s of sample and {purge_s:g} s of purge"
    )
