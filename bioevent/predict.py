"""`python -m bioevent.predict`: find the events in documents, from one folder to all of PubMed."""

import logging
import sys

from omegaconf import DictConfig

from bioevent.commands.config import to_settings
from bioevent.commands.launch import launch
from bioevent.errors import SKIPPED_RECORDS, Interrupted
from bioevent.mining.run import mine
from bioevent.settings import PredictSettings

log = logging.getLogger("bioevent.predict")


def main(config: DictConfig) -> None:
    settings = to_settings(config, PredictSettings)
    try:
        summary = mine(settings)
    except Interrupted as stop:
        raise Interrupted(stop.signal_number, "the same command goes on from here") from None
    log.info("Wrote the events to %s (documents: %d)", settings.output, summary.documents)
    if summary.skipped:
        log.warning("bad records skipped: %d", summary.skipped)
        sys.exit(SKIPPED_RECORDS)


if __name__ == "__main__":
    launch("predict", main)
