"""Labels reports on a cluster's nodes."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from ..errors import CxrflowError
from ..ingest.pool import batched
from ..labels.parallel import label_batch, labeler_for
from ..labels.settings import LabelSettings
from .current import Cluster

if TYPE_CHECKING:
    from ..labels.labeler import Labeler


def label_on(cluster: Cluster, labeler: "Labeler", reports: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Any]]:
    work = partial(_label_batch, labeler.settings, labeler.version)
    with closing(cluster.map("label reports", work, batched(reports, cluster.settings.reports_per_batch))) as results:
        for _, _, labelled in results:
            yield from labelled


def _label_batch(settings: LabelSettings, rules_version: str, reports: list[tuple[str, str]]) -> list[tuple[str, Any]]:
    if labeler_for(settings).version != rules_version:
        raise CxrflowError("The files named under [labels] differ from this machine's. Put them on the share.")
    exam_ids, texts = zip(*reports, strict=True)
    return list(zip(exam_ids, label_batch(settings, texts), strict=True))
