"""`python -m bioevent.suggest`: choose the documents to annotate next, and pre-annotate them."""

import logging

from bioevent.commands.launch import launch, skipping_bad_records
from bioevent.labelling.suggestion import suggest
from bioevent.settings import SuggestSettings

log = logging.getLogger("bioevent.suggest")


def main(settings: SuggestSettings) -> None:
    with skipping_bad_records() as skip:
        chosen = suggest(settings, skip)
        for number, document in enumerate(chosen, 1):
            kinds = {
                "entities": document.entities,
                "events": document.events,
                "relations": document.relations,
            }
            found = ", ".join(f"{kind} {len(items)}" for kind, items in kinds.items() if items)
            print(f"{number:3}. {document.id}: {found or 'nothing found'}")
        log.info(
            "Wrote %d documents to %s. Correct them, then add them to the corpus.",
            len(chosen),
            settings.output,
        )


if __name__ == "__main__":
    launch("suggest", main)
