"""`python -m bioevent.interactions`: who phosphorylates, binds, raises or lowers whom, with the evidence."""

import logging
from pathlib import Path

from bioevent.commands.launch import exit_if_skipped, launch
from bioevent.commands.sources import choose_source
from bioevent.errors import Interrupted
from bioevent.interactions.folder import PAGE
from bioevent.interactions.run import find_interactions
from bioevent.settings import InteractionsSettings

log = logging.getLogger("bioevent.interactions")


def main(settings: InteractionsSettings) -> None:
    settings.input = str(choose_source("input", settings.input, settings.corpus, settings.split, "read"))
    try:
        summary = find_interactions(settings)
    except Interrupted as stop:
        remedy = "the same command goes on from here" if settings.checkpoint else ""
        raise Interrupted(stop.signal_number, remedy) from None
    counts = f"documents: {summary.documents}, statements: {summary.statements}, edges: {summary.edges}"
    log.info("Wrote %s (%s). Open %s in a browser", settings.output, counts, Path(settings.output, PAGE))
    exit_if_skipped(summary.skipped)


if __name__ == "__main__":
    launch("interactions", main)
