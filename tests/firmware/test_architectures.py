"""Viper is compiled to machine code, and what one emitter accepts another may refuse."""

import numpy as np
import pytest
from sklearn.svm import SVC

from meatnose.image import layout
from meatnose.image.compiler import Target, compile_modules
from meatnose_codegen.emit import emit_module
from meatnose_codegen.fitted import Distributions, Projection, from_estimator
from meatnose_codegen.quantise import quantise_classifier, quantise_views

# The numbers in the header of a .mpy file that holds machine code (py/persistentcode.h).
ARCHITECTURES = {"armv6m": 4, "xtensawin": 10, "rv32imc": 11}


def model_with_every_kernel():
    features = np.random.default_rng(0).uniform(0, 30000, (30, 4))
    projection = Projection(features.mean(axis=0), features.std(axis=0))
    estimator = SVC(gamma=0.1).fit(projection(features), np.arange(30) % 3)
    functions = {
        "score": quantise_classifier(from_estimator(projection, estimator)),
        "views": quantise_views(
            Distributions(projection, np.eye(4), np.eye(4)[None], ((0, 1), (2, 3)), 4)
        ),
    }
    return emit_module(functions, {})


def architectures_in(files):
    return {content[2] >> 2 & 15 for name, content in files.items() if name.endswith(".mpy")} - {0}


@pytest.mark.parametrize(("architecture", "number"), ARCHITECTURES.items())
def test_the_firmware_and_a_model_compile(architecture, number):
    target = Target((6, 3), architecture)
    assert architectures_in(layout.firmware_part(target).files) == {number}

    sources = {path[1:]: source.decode() for path, source in layout.start_files().items()}
    sources["model.py"] = model_with_every_kernel()
    assert architectures_in(compile_modules(sources, target)) == {number}
