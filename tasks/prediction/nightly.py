"""The nightly flow's scoring."""

from ..progress import say
from ..store.layout import Store


def score_new_films(store: Store, most_films: int | None = None) -> dict[str, int]:
    """How many films each champion scored. Call it without the store's write lock.

    A film keeps the score of an earlier champion, and the latest arrivals come first, so neither a new champion nor
    an archive that was never scored makes a night long.
    """
    # A night without scoring is spared the seconds that PyTorch takes to load.
    from .models import load_models
    from .stored import score_store

    if not (champions := load_models(store)):
        return {}
    results = score_store(store, champions, most_films=most_films, keep_older_scores=True)
    for result in results:
        if result.waiting:
            say(f"{result.waiting:,} older films wait for {result.model}. `cxrflow predict` scores them all at once.")
    return {result.model: result.scored for result in results}
