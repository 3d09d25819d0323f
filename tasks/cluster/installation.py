"""What must be the same on every node for a film or a report to come out the same."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_TASKS = Path(__file__).parents[1]
_RUN_ON_NODES = ("cluster", "images", "ingest", "labels", "privacy", "reports")
_PACKAGES = (
    "cxrflow", "imagecodecs", "negspacy", "numpy", "onnxruntime", "opencv-python-headless", "pillow", "pydicom",
    "simpleitk", "spacy",
)  # fmt: skip


@cache
def installation() -> dict[str, str]:
    """Versions by name. Two clones may have one version number, so cxrflow's code and data count too."""
    digest = hashlib.sha256()
    for folder in _RUN_ON_NODES:
        for path in sorted((_TASKS / folder).rglob("*.*")):
            if "__pycache__" not in path.parts and not path.name.startswith("."):
                digest.update(path.read_bytes())
    return {name: version(name) for name in _PACKAGES} | {"cxrflow's code": digest.hexdigest()[:12]}


def differences(theirs: dict[str, str]) -> str:
    return ", ".join(
        f"{name} {theirs.get(name, 'missing')} in place of {ours}"
        for name, ours in installation().items()
        if theirs.get(name) != ours
    )
