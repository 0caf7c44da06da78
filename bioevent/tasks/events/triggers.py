"""The trigger detector. It sees no tree, so prediction need parse only the sentences where it fires."""

import torch
from torch import Tensor, nn

from bioevent.settings import ModelSettings


class TriggerDetector(nn.Module):
    """Labels the head token of each trigger, and says how far the trigger extends from there."""

    def __init__(self, labels: int, settings: ModelSettings) -> None:
        super().__init__()
        self.averages = settings.is_paper
        size = settings.lstm_size * (1 if self.averages else 2)
        self.labels = nn.Linear(size, labels)
        self.joins = nn.Linear(size, 2)
        # Nearly every token is no trigger. Starting so keeps the first epoch's candidates few.
        with torch.no_grad():
            self.labels.bias[0] = torch.tensor(20.0 * labels).log()

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the labels [tokens, labels], and of a mention going on to the next token [tokens]."""
        if self.averages:
            states = states.unflatten(1, (2, -1)).mean(dim=1)
        as_left, as_right = self.joins(states).unbind(1)
        return self.labels(states), as_left + as_right.roll(-1)
