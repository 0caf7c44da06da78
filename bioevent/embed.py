"""`python -m bioevent.embed`: train word2vec on unlabelled text."""

import logging
from pathlib import Path

from bioevent.commands.launch import exit_if_skipped, launch
from bioevent.commands.sources import choose_source
from bioevent.settings import EmbedSettings
from bioevent.storage import require_unused

log = logging.getLogger("bioevent.embed")


def main(settings: EmbedSettings) -> None:
    output = Path(settings.output)
    require_unused(output)
    split = settings.split or (None if settings.input else "train")
    source = choose_source("input", settings.input, settings.corpus, split, "read")

    from bioevent.text.word2vec import TextFiles, save_word2vec, train_word2vec  # After --help and typos.

    text = TextFiles(source)
    vectors = train_word2vec(text, settings.word2vec, settings.seed)
    save_word2vec(vectors, output)
    log.info("Wrote %d vectors of %d dimensions to %s", len(vectors), vectors.vector_size, output)
    exit_if_skipped(text.skipped)


if __name__ == "__main__":
    launch("embed", main)
