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
    from bioevent.model.checkpoint import save_checkpoint
    from bioevent.model.extractor import load

    checkpoint = load(settings.checkpoint, device="cpu").checkpoint  # Loading checks that the models fit.
    save_checkpoint(checkpoint, Path(settings.output))
    log.info("Wrote %d models to %s", len(checkpoint.models), settings.output)


if __name__ == "__main__":
    launch("combine", main)
