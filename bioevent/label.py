"""`python -m bioevent.label`: label more text automatically, to train on."""

import logging
import sys

from bioevent.commands.launch import launch
from bioevent.errors import SKIPPED_RECORDS, InputError
from bioevent.settings import LabelSettings

log = logging.getLogger("bioevent.label")


def main(settings: LabelSettings) -> None:
    from bioevent.labelling.run import label  # Only now, so that --help and typos are quick.

    skipped = 0

    def skip(error: InputError) -> None:
        nonlocal skipped
        skipped += 1
        log.warning("skipped %s", error.problems[0])

    log.info("Wrote %d automatically labelled sentences to %s", label(settings, skip), settings.output)
    if skipped:
        log.warning("bad records skipped: %d", skipped)
        sys.exit(SKIPPED_RECORDS)


if __name__ == "__main__":
    launch("label", main)
