"""Removes the patients who have opted out from everything that the store holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...sql import script
from ..errors import CxrflowError, without_identifiers
from ..privacy.opt_out import listed_patients, subjects_of
from ..records import Patient
from .labelling import label_new_reports
from .layout import Store
from .linking import link, update_current_reports
from .publish import publish
from .workspace import Workspace, open_workspace


@dataclass(frozen=True)
class Erasure:
    exams: int = 0
    films: int = 0
    snapshots: int = 0
    artifacts: int = 0
    """Pictures and tables in MLflow."""
    models: list[str] = field(default_factory=list)
    """Trained on these films. Their weights cannot be unlearned."""
    handouts: list[str] = field(default_factory=list)
    """Reports and spreadsheets that were written with these exams. Copies of them are beyond reach."""
    inbox_files: int = 0
    """Received from a PACS, and not yet ingested or cleared."""


def forget(store: Store, patients: Sequence[Patient], *, any_issuer: bool = False) -> Erasure:
    """Erase patients now, and keep them out of later ingests."""
    from ..pacs.erasure import erase_from_inbox

    with without_identifiers(), open_workspace(store) as workspace:
        subjects = subjects_of(patients, workspace.pseudonyms)
        if not any_issuer:
            _refuse_shared_ids(workspace, subjects)
        workspace.private.opt_out(subjects)
        link(workspace.state)
        erasure = replace(erase_opted_out(workspace), inbox_files=erase_from_inbox(workspace))
        update_current_reports(workspace.state, workspace.pseudonyms)
        label_new_reports(workspace.state, workspace.settings.labels)
        publish(store, workspace.state)
    return erasure


def _refuse_shared_ids(workspace: Workspace, subjects: set[str]) -> None:
    with workspace.state.given(subject=subjects):
        shared = workspace.state.rows(
            "SELECT 1 FROM (SELECT number_key, issuer_key FROM films UNION "
            "SELECT number_key, issuer_key FROM report_versions) WHERE number_key IN (FROM given) "
            "GROUP BY number_key HAVING count(issuer_key) > 1"
        )
    if shared:
        raise CxrflowError("Patients of several issuers have that ID. Name one with --issuer, or give --any-issuer.")


def apply_opt_out_lists(workspace: Workspace) -> None:
    workspace.private.opt_out(subjects_of(listed_patients(workspace.private.folder), workspace.pseudonyms))


def erase_opted_out(workspace: Workspace) -> Erasure:
    """Needs `link`, and renews it. The shards and the database follow at the next `publish`.

    The state goes last, so that a killed run leaves enough for the next one to finish the job.
    """
    state, private = workspace.state, workspace.private
    opted_out = private.opted_out()
    if not opted_out:
        return Erasure()
    with state.given(subject=opted_out):
        state.db.execute("CREATE OR REPLACE TEMP TABLE opted_out AS FROM given")
    state.db.execute(script("erasure"))
    patients = state.column("FROM erased_patients")
    holdings = state.records("FROM holdings")
    exams = {key for held in holdings for key in (held["exam_id"], held["study_key"]) if key}
    private.opt_out({*patients, *exams} - opted_out)
    if not holdings:
        return Erasure()

    from ..training.erasure import erase_from_training

    images = {held["image_id"] for held in holdings if held["image_id"]}
    erased = erase_from_training(workspace.store, image_ids=images, patient_ids=set(patients))
    private.erase(
        subjects=exams | {held["number_key"] for held in holdings if held["number_key"]},
        source_ids={held["source_id"] for held in holdings if held["is_film"]},
    )
    with state.transaction():
        state.db.execute(script("erase"))
        state.owe_purge()
    link(state)
    exam_count = len({held["exam_id"] for held in holdings})
    return Erasure(exam_count, len(images), erased.snapshots, erased.artifacts, erased.models, private.handouts(exams))
