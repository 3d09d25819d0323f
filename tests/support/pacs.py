"""What a PACS holds besides chest films, and a way into the inbox without one."""

import numpy as np
from pydicom import dcmread, uid

from cxrflow.tasks.pacs.desk import open_desk
from support.dicom import film, item, to_bytes


def tiny(seed, **tags):
    """A film for tests that never render it."""
    return film(np.full((8, 8), seed % 4096, np.uint16), seed=seed, **tags)


def structured_report(seed, text, **tags):
    """The report that goes with `film(seed=seed)`."""
    report, findings = film(seed=seed), [item(CodeValue="121070", CodingSchemeDesignator="DCM", CodeMeaning="Findings")]
    shared = ("StudyInstanceUID", "AccessionNumber", "StudyDate", "PatientID", "PatientName", "PatientBirthDate")
    content = item(RelationshipType="CONTAINS", ValueType="TEXT", ConceptNameCodeSequence=findings, TextValue=text)
    own = {
        "SOPClassUID": uid.BasicTextSRStorage,
        "SOPInstanceUID": f"2.25.{7000 + seed}.8.1",
        "SeriesInstanceUID": f"2.25.{7000 + seed}.8",
        "Modality": "SR",
        "ValueType": "CONTAINER",
        "CompletionFlag": "COMPLETE",
        "VerificationFlag": "VERIFIED",
        "ContentSequence": [content],
    }
    return item(**{keyword: report.get(keyword) for keyword in shared} | own | tags)


def deliver(site, *files):
    """Each is a data set or a file's bytes."""
    letterbox = open_desk(site.store).letterbox
    for file in files:
        letterbox.put(file if isinstance(file, bytes) else to_bytes(file))


def held(inbox):
    """The data sets in an inbox, by SOP instance UID."""
    return {dataset.SOPInstanceUID: dataset for dataset in map(dcmread, inbox.files())}
