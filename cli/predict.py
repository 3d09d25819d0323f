"""`cxrflow predict`."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..models.names import MODEL_NAMES
from ..tasks.errors import CxrflowError
from ..tasks.prediction import NOTICE
from .options import counted, json_option, print_json, store_option
from .train import task_option

if TYPE_CHECKING:
    from ..tasks.prediction.files import FileResult
    from ..tasks.prediction.models import Scorer
    from ..tasks.store.layout import Store

_MODEL = re.compile(rf"models:/.*|({'|'.join(MODEL_NAMES)})(-lesion-vs-[a-z]+|-[a-z]+-labels)?(/\d+|@[\w-]+)?")


@click.command()
@click.argument("arguments", metavar="[MODEL]... [PATH]...", nargs=-1)
@store_option
@task_option
@click.option(
    "--from-store",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The store whose registry has the models, if not this one.",
)
@click.option(
    "--pictures",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for pictures with heat maps and boxes: of each file, or of the first films of second_read.",
)
@click.option(
    "--top", type=click.IntRange(1), default=50, show_default=True, help="How many films of second_read to draw."
)
@click.option("--limit", type=click.IntRange(1), help="Score at most this many of the store's films, the latest first.")
@json_option
def predict(
    arguments: tuple[str, ...],
    store: Path,
    task: str | None,
    from_store: Path | None,
    pictures: Path | None,
    top: int,
    limit: int | None,
    as_json: bool,
) -> None:
    """Apply models to the store's films, or to DICOM files. Research software, not a medical device.

    MODEL is named as for `evaluate` (conaf, conaf/2); without one, every champion is used. PATH is a file, a folder or
    a zip archive, of which nothing enters the store. Without one, the store's unscored films are scored into the
    table predictions and the view second_read.
    """
    references = [argument for argument in arguments if _MODEL.fullmatch(argument)]
    paths = [Path(argument) for argument in arguments if argument not in references]
    _check_call(paths, limit)

    from ..tasks.prediction.models import load_models
    from ..tasks.store.handouts import refuse_inside
    from ..tasks.store.layout import Store

    registry = Store(from_store or store)
    if not (scorers := load_models(registry, references, task)):
        raise CxrflowError(
            f"{registry.root} has no champion{f' for {task}' if task else ''}. Train one with `cxrflow train conaf`, "
            "or name the store that has one with --store or --from-store."
        )
    if pictures:
        for used in (Store(store), registry):
            refuse_inside(used, pictures)
        _make_folder(pictures)
    if paths:
        summary = _predict_files(registry, scorers, paths, pictures, as_json)
    else:
        summary = _predict_store(Store(store), scorers, pictures, top, limit, as_json)
    if as_json:
        print_json({"notice": NOTICE} | summary)
    else:
        for scorer in (scorer for scorer in scorers if not scorer.is_calibrated):
            click.echo(f"{scorer.name} had too few validation films to calibrate: its scores are not probabilities.")
        click.echo(NOTICE)
    if paths and summary["unreadable"] and not summary["scored"]:
        raise CxrflowError(f"No film was scored, and {counted(summary['unreadable'], 'file')} could not be read.")


def _check_call(paths: Sequence[Path], limit: int | None) -> None:
    # Not left to click, whose message would repeat a path that may name a patient.
    for number, path in enumerate(paths, 1):
        if not path.exists():
            raise CxrflowError(
                f"Path {number} of {len(paths)} does not exist, and is none of the models {', '.join(MODEL_NAMES)}."
            )
    if paths and limit:
        raise click.UsageError("--limit is for the store's films. Give it no PATH.")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CxrflowError(f"The folder for --pictures cannot be made: {error.strerror}.") from None


def _about(scorer: "Scorer") -> dict[str, Any]:
    return {
        "model": scorer.name,
        "version": scorer.version,
        "calibrated": scorer.is_calibrated,
        "threshold": scorer.threshold,
    }


def _predict_store(
    store: "Store", scorers: list["Scorer"], pictures: Path | None, top: int, limit: int | None, as_json: bool
) -> dict[str, Any]:
    from ..tasks.prediction.pictures import draw_second_read
    from ..tasks.prediction.stored import score_store, second_read_size

    results = score_store(store, scorers, most_films=limit)
    candidates = second_read_size(store)
    drawn = draw_second_read(store, scorers, pictures, top) if pictures and candidates else []
    if not as_json:
        for result in results:
            rest = f"{result.waiting:,} left" if result.waiting else "none left"
            click.echo(f"{result.model}/{result.version} scored {counted(result.scored, 'film')}; {rest}.")
        if any(scorer.finds_lesions for scorer in scorers):
            click.echo(f"{counted(candidates, 'film')} for a second read: `cxrflow sql second_read`")
        if drawn:
            click.echo(f"Pictures of the first {len(drawn):,} are in {pictures}.")
    models = [_about(scorer) | asdict(result) for scorer, result in zip(scorers, results, strict=True)]
    return {"models": models, "second_read": candidates, "pictures": drawn}


def _predict_files(
    registry: "Store", scorers: list["Scorer"], paths: list[Path], pictures: Path | None, as_json: bool
) -> dict[str, Any]:
    from ..tasks.prediction.files import OUT_OF_SCOPE, SCORED, UNREADABLE, score_files
    from ..tasks.prediction.pictures import draw_file
    from ..tasks.progress import progress
    from ..tasks.settings import load_settings

    counts, files = Counter[str](), []
    skip = [registry.root, *filter(None, [pictures])]
    results = score_files(paths, scorers, load_settings(registry), skip=skip, keep_heat=bool(pictures))
    # On a terminal, the results themselves show the progress.
    for result in progress("Scoring", results, unit="files") if as_json or not sys.stdout.isatty() else results:
        counts[result.status] += 1
        picture = draw_file(result, pictures) if pictures and result.film else None
        if as_json:
            files.append(result.to_dict() | {"picture": picture})
        else:
            click.echo(_described(result, picture))
    if not counts.total():
        raise CxrflowError("There are no files there, outside the store and the folder of pictures.")
    if not as_json:
        click.echo(
            f"{counted(counts[SCORED], 'film')} scored, {counts[OUT_OF_SCOPE]:,} out of scope, "
            f"{counts[UNREADABLE]:,} unreadable. Boxes are in the original film's pixels."
        )
    totals = {status: counts[status] for status in (SCORED, OUT_OF_SCOPE, UNREADABLE)}
    return {"models": list(map(_about, scorers)), **totals, "files": files}


def _described(result: "FileResult", picture: Path | None) -> str:
    lines = [click.format_filename(str(result.path))]
    if result.refusal:
        lines.append(f"not scored, {result.status.replace('_', ' ')}: {result.refusal}")
    for scorer, opinion in result.opinions:
        lines.append(f"{scorer.name}/{scorer.version}: {scorer.in_words(opinion)}")
        for box in result.boxes(opinion) or ():
            size = f" ({box['size_mm']:.0f} mm)" if box["size_mm"] else ""
            lines.append("  box at x {x:.0f}, y {y:.0f}, {width:.0f} by {height:.0f}".format(**box) + size)
    if picture:
        lines.append(f"picture: {picture}")
    return "\n  ".join(lines)
