"""`python -m bioevent.predict`: find the events in documents, from one folder to all of PubMed."""

import logging

from bioevent.commands.launch import exit_if_skipped, launch
from bioevent.commands.sources import choose_source
from bioevent.errors import Interrupted
from bioevent.mining.run import mine
from bioevent.mining.submission import is_submission, write_submission
from bioevent.settings import PredictSettings

log = logging.getLogger("bioevent.predict")


def main(settings: PredictSettings) -> None:
    settings.input = str(choose_source("input", settings.input, settings.corpus, settings.split, "read"))
    if is_submission(settings.output):
        summary = write_submission(settings)
    else:
        try:
            summary = mine(settings)
        except Interrupted as stop:
            raise Interrupted(stop.signal_number, "the same command goes on from here") from None
    found = ", ".join(f"{kind}: {count}" for kind, count in summary.found.items()) or "nothing"
    log.info("Wrote %s (documents: %d). This run found %s", settings.output, summary.documents, found)
    exit_if_skipped(summary.skipped)


if __name__ == "__main__":
    launch("predict", main)
