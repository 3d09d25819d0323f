"""What the manual names exists."""

import re
import shlex
import tomllib

import click
import pytest

from cxrflow.cli.main import COMMANDS, cxrflow
from cxrflow.tasks.settings import Settings
from support.manual import PAGES, ROOT, blocks, page_name, pages_with, prose, shell_lines

every_page = pytest.mark.parametrize("page", PAGES, ids=page_name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def unknown_words(line):
    context, command, unknown = click.Context(cxrflow), cxrflow, []
    for word in shlex.split(re.split(r" [|>;] | && ", line)[0], comments=True)[1:]:
        options = {
            name for parameter in command.get_params(context) for name in parameter.opts + parameter.secondary_opts
        }
        if word.startswith("--"):
            unknown += [word] * (word.partition("=")[0] not in options)
        elif isinstance(command, click.Group) and (chosen := command.get_command(context, word)):
            command = chosen
        elif command is cxrflow:
            unknown.append(word)
        else:  # `label` picks its subcommand as it parses.
            command = command.make_context("", [word], resilient_parsing=True).command
    return unknown


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@every_page
def test_commands_and_their_options_exist(page):
    lines = [line for block in blocks(page, "sh") for line in shell_lines(block)]
    lines += re.findall(r"`(cxrflow [^`]*)`", prose(page))
    assert {line: words for line in lines if line.startswith("cxrflow ") and (words := unknown_words(line))} == {}


@every_page
def test_files_exist(page):
    folders = "cli|flows|tasks|models|sql|infra|tests|benchmarks"
    for path in re.findall(rf"(?<![\w/.:-])(?:{folders})/[\w./*-]*[\w*]", page.read_text("utf-8")):
        assert any(ROOT.glob(path)), path


@pytest.mark.parametrize("page", pages_with("toml"), ids=page_name)
def test_settings_are_valid(page):
    for block in blocks(page, "toml"):
        values = tomllib.loads(block.code)
        if block.code.startswith("["):
            Settings.model_validate(values)


def test_the_papers_parts_are_where_the_architecture_page_says():
    places = re.findall(r"`([\w/.]+)`: ((?:`\w+`(?:, )?)+)", prose(ROOT / "docs/architecture.md"))
    assert len(places) > 10
    for path, names in places:
        for name in re.findall(r"\w+", names):
            assert re.search(rf"(def|class|VIEW) (\w+\.)?{name}\b", (ROOT / path).read_text("utf-8")), (path, name)


def test_the_readme_names_every_command_and_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [command for command in COMMANDS if f"`{command}`" not in readme] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []
