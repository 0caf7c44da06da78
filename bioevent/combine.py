"""`python -m bioevent.combine`: save several checkpoints as one."""

import logging
from pathlib import Path

from bioevent.commands.launch import launch
from bioevent.settings import CombineSettings
from bioevent.storage import require_unused

log = logging.getLogger("bioevent.combine")


def main(settings: CombineSettings) -> None:
    require_unused(Path(settings.output))

    # Only now, so that --help and typos need no torch.
    from bioevent.model.checkpoint import Checkpoint, save_checkpoint
    from bioevent.model.extractor import load

    extractor = load(settings.checkpoint, device="cpu")
    models = [model for ensemble in extractor.ensembles for model in ensemble.models]
    save_checkpoint(Checkpoint(models, extractor.tagger), Path(settings.output))
    log.info("Wrote %d models to %s", len(models), settings.output)


if __name__ == "__main__":
    launch("combine", main)
