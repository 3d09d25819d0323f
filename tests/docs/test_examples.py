"""Runs the manual's examples, page by page and in order, on a copy of the demo."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.manual import PAGES, blocks, page_name, shell_lines

# These never end, need a PACS or take minutes. Each has tests of its own, and test_references.py checks their options.
NOT_RUN = re.compile(
    r"cxrflow (serve|receive|pull|demo|run|compare|train finegrained|label train)\b|--method cnn|webhook"
)
ADAPTED = {
    "/data/cxr": "S",
    "/PATH/TO/STORE": "{folder}/S",
    "/exports/ris.csv": "export/ris.csv",
    "/exports/ris": "export/ris.csv",
    "/exports": "export",
    "/var/log/cxrflow.log": "cxrflow.toml",
    "~/.prefect": "cxrflow.toml",
    "NAME.parquet": "{snapshot}.parquet",
    # Reading every film by OCR takes minutes, no label of the demo has 100 reports, and 1 is a warning.
    "cxrflow audit": "cxrflow audit --films 1",
    "catalogue mine": "catalogue mine --min-images 10",
    "cxrflow status": 'status() {{ cxrflow status "$@" || [ $? = 1 ]; }}; status',
}
GIVEN_TO_PYTHON = "import numpy; pixels = numpy.zeros((2, 448, 448), 'uint8'); film = pixels[0]\n"
BRIEF_TRAINING = "[train]\nrecipe = {epochs = 1, max_epoch_steps = 2}\n"


def commands_in(block):
    lines = shell_lines(block)
    return [
        line for line in lines if line.startswith(("cxrflow ", "export CXRFLOW_STORE")) and not NOT_RUN.search(line)
    ]


def examples_of(page):
    found = blocks(page, "sh", "python", "console", "sql")
    return [block for block in found if ">>>" not in block.code and (block.language != "sh" or commands_in(block))]


class Reader:
    """Has the demo under every name that the manual gives a store or an export."""

    def __init__(self, folder, demo):
        self.folder, self.snapshot = folder, demo.result["models"][0]["snapshot"]
        shutil.copytree(demo.store, folder / "cxrflow-demo/store", symlinks=True)
        shutil.copytree(demo.key.parent, folder / "keys")
        (folder / "cxrflow-demo/store/cxrflow.toml").write_text(BRIEF_TRAINING)
        film = min(path for path in (demo.export / "pacs").rglob("*") if path.is_file())
        links = dict.fromkeys(("S", "OTHER", "cxrflow-store"), folder / "cxrflow-demo/store")
        links |= dict.fromkeys(("export", "cxrflow-demo/export"), demo.export)
        for name, target in (links | {"IM0001": film, "cxrflow.toml": folder / "S/cxrflow.toml"}).items():
            (folder / name).symlink_to(target)
        (folder / "withdrawn.csv").write_text("MRN\n0087654321\n")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {"PATH": path, "CXRFLOW_KEY_FILE": str(folder / "keys/key")}

    def shell(self, script):
        for written, real in ADAPTED.items():
            script = script.replace(written, real.format(folder=self.folder, snapshot=self.snapshot))
        ran = subprocess.run(
            ["sh", "-ec", script], capture_output=True, text=True, cwd=self.folder, env=self.environment
        )
        assert ran.returncode == 0, f"{script}\n{ran.stdout[-2000:]}{ran.stderr[-2000:]}"
        return ran.stdout

    def follow(self, block):
        if block.language == "sh":
            self.shell("\n".join(commands_in(block)))
        elif block.language == "python":
            self.shell(f"cat > example.py <<'END'\n{GIVEN_TO_PYTHON}{block.code}END\npython example.py")
        elif block.language == "sql":
            self.shell(f"cxrflow sql {shlex.quote(block.code)}")
        else:
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.code, re.MULTILINE):
                self._type(command, shown)

    def _type(self, command, shown):
        if command.startswith("cat "):
            (self.folder / command.removeprefix("cat ")).write_text(shown)
            return
        printed = self.shell(command)
        if command.startswith("cxrflow label"):  # What the others print depends on the store.
            pattern = ".*".join(re.escape("".join(part.split())) for part in shown.split("…"))
            assert re.fullmatch(pattern, "".join(printed.split())), printed


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=page_name)
def test_the_examples_run(page, demo, tmp_path):
    reader = Reader(tmp_path, demo)
    for block in examples_of(page):
        reader.follow(block)


@pytest.mark.parametrize("page", [page for page in PAGES if ">>> " in page.read_text("utf-8")], ids=page_name)
def test_the_python_sessions_print_what_they_show(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)
