"""`python -m bioevent.combine`: save several checkpoints as one."""

import logging
from pathlib import Path

from omegaconf import DictConfig

from bioevent.commands.config import to_settings
from bioevent.commands.launch import launch
from bioevent.settings import CombineSettings
from bioevent.storage import require_unused

log = logging.getLogger("bioevent.combine")


def main(config: DictConfig) -> None:
    settings = to_settings(config, CombineSettings)
    require_unused(Path(settings.output))

    from bioevent.extraction.checkpoint import (
        save_models,  # Only now, so that --help and typos need no torch.
    )
    from bioevent.extraction.extractor import Extractor

    ensembles = Extractor.load(settings.checkpoint, device="cpu").ensembles
    models = [model for ensemble in ensembles for model in ensemble.models]
    save_models(models, Path(settings.output))
    log.info("Wrote %d models to %s", len(models), settings.output)


if __name__ == "__main__":
    launch("combine", main)
