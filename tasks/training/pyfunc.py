"""What `mlflow.pyfunc.load_model` gives for a registered model."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from ...models.names import LESION_TASKS
from ...models.shard_format import SIDE
from ...models.trained import TrainedModel


class Predictor:
    def __init__(self, model: TrainedModel) -> None:
        self.model = model

    def get_raw_model(self) -> TrainedModel:
        return self.model

    def predict(self, model_input: np.ndarray, params: Any = None) -> pd.DataFrame:
        """Takes shard pixels, (films, 448, 448) bytes, and gives a row for each film."""
        if not len(model_input):
            return self.predict(np.zeros((1, SIDE, SIDE), np.uint8)).iloc[:0]
        card = self.model.card
        predictions = self.model.predict(torch.tensor(np.ascontiguousarray(model_input)))
        probabilities = self.model.probabilities(predictions.logits)
        called = probabilities > card.thresholds
        if card.task not in LESION_TASKS:
            labels = [[name for name, has in zip(card.labels, film, strict=True) if has] for film in called]
            return pd.DataFrame(dict(zip(card.labels, probabilities.T, strict=True)) | {"labels": labels})
        columns: dict[str, Any] = {"score": probabilities[:, 0], "lesion": called[:, 0]}
        for found in predictions.boxes.values():
            columns["boxes"] = [
                _as_stored(boxes) if has else [] for boxes, has in zip(found, called[:, 0], strict=True)
            ]
        if predictions.glimpses is not None:
            columns["glimpses"] = ((predictions.glimpses[..., :2] + predictions.glimpses[..., 2:]) / 2).tolist()
        return pd.DataFrame(columns)


def _as_stored(boxes: np.ndarray) -> list[dict[str, float]]:
    return [
        {"x": left, "y": top, "width": right - left, "height": bottom - top, "score": score}
        for left, top, right, bottom, score in boxes.tolist()
    ]


def _load_pyfunc(data_path: str) -> Predictor:
    return Predictor(TrainedModel.load(Path(data_path)))
