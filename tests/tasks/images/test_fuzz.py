"""Damaged files give a film or a reason, and never a word of their header. FUZZ_ROUNDS sets how many are tried."""

import logging
import os
import random
import traceback
import warnings
from contextlib import suppress

import imagecodecs
import pytest
from pydicom import uid

from cxrflow.tasks.errors import Unusable
from cxrflow.tasks.images import allowed, cohort, dicom, identity, presentation, render, sniff
from cxrflow.tasks.images.settings import CohortSettings, ImageLimits, RenderSettings
from support.dicom import SYNTAXES, chest, film_bytes, item, presentation_state, to_bytes

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
SECRET = "Quillfeather"
LIMITS = ImageLimits(max_pixels=10**6)
EDGES = [b"\0\0", b"\xff\xff", b"\xff\x7f", b"\xff\xff\xff\xff", b"\xfe\xff\x00\xe0", b"SQ", b"UN", b"FD", b"\\", b"-"]


def sample(kind):
    pixels = chest(shape=(24, 20), bits=8 if kind in (uid.JPEGBaseline8Bit, "jpeg") else 12)
    if kind in ("png", "jpeg"):
        return (imagecodecs.png_encode if kind == "png" else imagecodecs.jpeg8_encode)(pixels)
    if kind == "state":
        return to_bytes(presentation_state("2.25.1", ("CIRCLE", [5, 5, 9, 9]), PatientName=SECRET))
    table = item(LUTDescriptor=[4, 0, 12])
    table.add_new("LUTData", "US", [0, 900, 2000, 4000])
    shutter = {"ShutterShape": "CIRCULAR", "CenterOfCircularShutter": [12, 10], "RadiusOfCircularShutter": 9}
    nested = {"RequestAttributesSequence": [item(PatientName=SECRET)], "VOILUTSequence": [table]}
    return film_bytes(pixels, syntax=kind, Manufacturer=SECRET, RescaleSlope=1, **shutter, **nested)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(data))
        patch = rng.choice([rng.randbytes(1), rng.randbytes(1), rng.choice(EDGES), SECRET.encode()])
        data[at : at + rng.choice([len(patch)] * 6 + [0, 9])] = patch
    return bytes(data)


def read(data):
    if sniff.is_picture(data):
        return render.render_picture(data, RenderSettings(), LIMITS)
    file = dicom.open_dicom(data, LIMITS)
    exam = identity.exam_of(file.dataset)
    if presentation.is_presentation_state(file.dataset):
        return presentation.boxes_of(file.dataset)
    allowed.allowed_values(file.dataset, exam)
    with suppress(Unusable):
        cohort.check_header(file.dataset, exam, CohortSettings())
    return render.render_dicom(file, RenderSettings(), LIMITS)


@pytest.mark.parametrize("kind", [*SYNTAXES, "png", "jpeg", "state"], ids=lambda kind: getattr(kind, "keyword", kind))
def test_damaged_files(kind, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    whole, rng, said = sample(kind), random.Random(kind), []
    assert read(whole)
    with warnings.catch_warnings(record=True, action="always") as warned:
        for _ in range(ROUNDS):
            data = damaged(whole, rng)
            sniff.is_dicom(data)
            try:
                said.append(repr(read(data)))
            except Unusable as unusable:
                said += traceback.format_exception(unusable)
    assert [warning.category for warning in warned] == []
    assert any("Unusable" in line for line in said)
    assert SECRET not in "".join([*said, caplog.text, *capfd.readouterr()])


@pytest.mark.parametrize(
    "value", [b"ISO_IR 192", b"MONOCHROME2", b"1.2.840.10008.5.1.4.1.1.1", b"19600521", b"16.6667"]
)
def test_a_name_in_a_value_of_strict_form_is_not_quoted(value, caplog, recwarn):
    logging.getLogger("pydicom").disabled = False  # As any later logging.config.dictConfig leaves it.
    caplog.set_level(logging.DEBUG)
    whole = sample(uid.ExplicitVRLittleEndian)
    assert value in whole
    assert read(whole.replace(value, SECRET.encode().ljust(len(value))[: len(value)]))
    assert not recwarn.list
    assert SECRET[:7] not in caplog.text
