"""`python -m bioevent.label`: label more text automatically, to train on."""

import logging

from bioevent.commands.launch import launch, skipping_bad_records
from bioevent.settings import LabelSettings

log = logging.getLogger("bioevent.label")


def main(settings: LabelSettings) -> None:
    from bioevent.labelling.run import label  # Only now, so that --help and typos are quick.

    with skipping_bad_records() as skip:
        log.info("Wrote %d automatically labelled sentences to %s", label(settings, skip), settings.output)


if __name__ == "__main__":
    launch("label", main)
