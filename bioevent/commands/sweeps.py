"""What `train -m` does before its first job and after its last."""

from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig, read_write

from bioevent.storage import REPORT_FILE


def is_tuning(hydra: Any) -> bool:
    """Hydra's own sweeper runs every combination. Any other chooses the next job by the scores so far."""
    return not hydra.sweeper._target_.endswith(".BasicSweeper")


class Sweep(Callback):
    """`conf/train.yaml` registers it. It runs in the process that launches the jobs."""

    def on_multirun_start(self, config: DictConfig, **arguments: Any) -> None:
        """Optuna minimises by default, and would look for the worst model."""
        if "direction" in config.hydra.sweeper:
            with read_write(config.hydra.sweeper):
                config.hydra.sweeper.direction = "maximize"

    def on_multirun_end(self, config: DictConfig, **arguments: Any) -> None:
        from bioevent.experiments.runs import find_runs  # Only now, so that a single run starts sooner.
        from bioevent.experiments.tables import as_text
        from bioevent.experiments.variants import group_runs

        folder = Path(config.output or config.hydra.sweep.dir)
        if any(folder.glob(f"*/{REPORT_FILE}")):  # A fast_dev_run leaves none.
            print(f"\nThe runs in {folder}:\n\n{as_text(group_runs(find_runs([folder])))}", end="")
