"""Shows a whole run as one run of W&B, MLflow or any other Lightning logger.

A run fits several networks, some in other processes, and a logger in each fit would make a run of each.
So the first process holds the one logger, and passes on the rows that the fits add to their `metrics.csv`.
"""

import csv
import logging
import os
import pkgutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from pytorch_lightning.loggers import Logger, MLFlowLogger, TensorBoardLogger, WandbLogger

from bioevent.errors import BioeventError
from bioevent.scoring.counts import Kind
from bioevent.scoring.report import Report
from bioevent.settings import TrainerSettings

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5


class Tracker:
    def __init__(self, settings: TrainerSettings, output: Path) -> None:
        """Refuses a logger that cannot be made. Nothing is sent before `following`."""
        self.logger, self.output = _make_logger(settings, output), output
        self._rows_sent: dict[Path, int] = {}

    @contextmanager
    def following(self, config: Mapping[str, Any]) -> Iterator[None]:
        """Logs the settings, and then each epoch's metrics until the block ends."""
        if not (logger := self.logger):
            yield
            return
        try:
            # The logger's own options may hold a key.
            logger.log_hyperparams({k: v for k, v in config.items() if not k.startswith("trainer.logger_")})
        except Exception as error:
            raise BioeventError(f"the logger cannot start: {error}; check its options and login") from error
        finished, status = threading.Event(), "failed"

        def follow() -> None:
            while not finished.wait(SECONDS_BETWEEN_LOOKS):
                self._send_epochs(logger)

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
            status = "success"
        finally:
            finished.set()
            thread.join()
            self._send_epochs(logger)
            with _failure_as_warning():
                logger.finalize(status)
                if isinstance(logger, WandbLogger):  # Or a sweep's next job would go on in this run.
                    logger.experiment.finish(exit_code=int(status != "success"))

    def send_scores(self, report: Report) -> None:
        scores = {
            f"score/{kind}_{name}": getattr(counts, name)
            for kind, counts in report.headlines.items()
            for name in ("precision", "recall", "f1")
        }
        for kind in get_args(Kind):
            scores |= {f"{kind}_f1/{name}": counts.f1 for name, counts in report.tally.types(kind).items()}
        if self.logger:
            with _failure_as_warning():
                self.logger.log_metrics(scores, step=0)

    def _send_epochs(self, logger: Logger) -> None:
        """A metric is named after its network's folder, as in `all/train/l1`, and its step is the epoch."""
        with _failure_as_warning():
            for table in sorted(self.output.rglob("logs/*/version_*/metrics.csv")):
                folders = table.parents[1].relative_to(self.output).parts
                network = "/".join(name for name in folders if name != "logs")
                whole_lines = table.read_text(encoding="utf-8").split("\n")[:-1]  # It may be being written.
                for row in list(csv.DictReader(whole_lines))[self._rows_sent.setdefault(table, 0) :]:
                    metrics = {f"{network}/{k}": float(cell) for k, cell in row.items() if cell and "/" in k}
                    logger.log_metrics(metrics, step=int(row["epoch"]))
                    self._rows_sent[table] += 1
            logger.save()


def _make_logger(settings: TrainerSettings, output: Path) -> Logger | None:
    """None for the CSV file and TensorBoard, which each fit writes to its own folder."""
    name, options = settings.logger, settings.logger_options or {}
    run_name = f"{output.parent.name}/{output.name}"  # A sweep's jobs are told from others by its folder.
    project = os.environ.get("WANDB_PROJECT", "bioevent")
    # Lightning's default is a folder, which MLflow 3 has come to refuse.
    store = os.environ.get("MLFLOW_TRACKING_URI") or "sqlite:///mlflow.db"
    named: dict[str, tuple[type[Logger], dict[str, Any]]] = {
        "tensorboard": (TensorBoardLogger, {"save_dir": output}),
        "wandb": (WandbLogger, {"project": project, "name": run_name, "save_dir": output}),
        "mlflow": (
            MLFlowLogger,
            {"experiment_name": "bioevent", "run_name": run_name, "tracking_uri": store},
        ),
    }
    if options and name in ("csv", "tensorboard"):
        raise BioeventError(f"trainer.logger={name} takes no trainer.logger_options; leave them out")
    if name == "csv":
        return None
    if name not in named and "." not in name:
        raise BioeventError(
            f"trainer.logger is '{name}'; choose one of: csv, {', '.join(named)}, "
            "or a Lightning logger's class, as in pytorch_lightning.loggers.CometLogger"
        )
    try:
        logger_class, defaults = named.get(name) or (pkgutil.resolve_name(name), {})
        if not (isinstance(logger_class, type) and issubclass(logger_class, Logger)):
            raise TypeError("it is no subclass of pytorch_lightning.loggers.Logger")
        logger = logger_class(**defaults | options)
    except ImportError as error:
        remedy = f"run: pip install {name}" if name in named else " ".join(str(error).split())
        raise BioeventError(f"trainer.logger={name} needs a package that is missing; {remedy}") from error
    except Exception as error:
        raise BioeventError(
            f"trainer.logger={name} cannot be made: {error}; check its name and trainer.logger_options"
        ) from error
    return None if name == "tensorboard" else logger


@contextmanager
def _failure_as_warning() -> Iterator[None]:
    """A server that is down must not cost the model. Epochs that were not sent are tried again."""
    try:
        yield
    except Exception as error:
        log.warning("The logger failed, and the run goes on: %s", error)
