from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.schedule import retraining
from cxrflow.tasks.training.errors import NotEnoughData

MODELS = ["conaf", "ramaf", "finegrained"]


def tried(site, monkeypatch, films, errors, by_hand=None):
    """The models that a retraining tries when the store has this many labelled films."""
    models = []

    def train(model):
        models.append(model)
        if model in errors:
            raise errors[model]("No.")

    site.configure(schedule={"retrain_after": 10})
    monkeypatch.setattr(retraining, "labelled_films", lambda _store: films)
    retraining.retrain(site.store, train, by_hand, only_if_due=not by_hand)
    return models


def test_a_model_that_fails_does_not_have_the_others_trained_every_night(site, monkeypatch):
    errors = {"ramaf": CxrflowError, "finegrained": NotEnoughData}
    assert [tried(site, monkeypatch, films, errors) for films in (9, 10, 19, 20)] == [[], MODELS, ["ramaf"], MODELS]


def test_one_model_retrained_by_hand_does_not_put_the_others_off(site, monkeypatch):
    assert tried(site, monkeypatch, 9, {}, by_hand=["conaf"]) == ["conaf"]
    assert tried(site, monkeypatch, 10, {}) == ["ramaf", "finegrained"]
