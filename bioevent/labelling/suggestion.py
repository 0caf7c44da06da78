"""From unannotated text to a brat folder of the documents to annotate next, with the model's answers."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.papers import fingerprints, is_among
from bioevent.errors import BioeventError
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.common.records import OnError, without_errors
from bioevent.formats.folder import write_document
from bioevent.formats.inputs import iter_with_answers
from bioevent.labelling.ranking import rank
from bioevent.mining.collisions import reject_collisions
from bioevent.progress import progress_bar
from bioevent.settings import SuggestSettings
from bioevent.storage import require_new_brat_folder, write_atomically


def suggest(settings: SuggestSettings, on_error: OnError | None = None) -> list[Document]:
    """Writes the documents, and returns them, the most instructive first."""
    source, project, output = Path(settings.input), Path(settings.project), Path(settings.output)
    require_new_brat_folder(settings.output, [source, project])
    if not project.is_dir():
        raise BioeventError(
            f"{project} is not a folder; set project= to the one with your annotated documents"
        )
    # A document with entities alone may be finished, and a suggestion of the same name could replace it.
    is_own_input = source.resolve().is_relative_to(project.resolve())
    finished = [
        document for document in iter_with_answers(project) if document.annotations or not is_own_input
    ]

    from bioevent.model.extractor import load  # Only now, so that those errors need no torch.

    extractor = load(settings.checkpoint, settings.device, parser=settings.parser)
    checkpoint = extractor.checkpoint
    documents = _unseen(iter_with_answers(source, on_error=on_error), finished, checkpoint.trained_on)
    answers = extractor.extract(_with_types(document, extractor.entity_types) for document in documents)
    known_words = {word for model in checkpoint.models for word in model.network.vocabulary.words}
    chosen = rank(progress_bar("Ranking", "documents", answers), known_words, settings.documents)
    if not chosen:
        raise BioeventError(
            f"{source} has no unannotated document that is new to the project and the model; give new text"
        )

    for document in without_errors(reject_collisions(chosen, output)):
        write_document(output, document, "brat")
    for name, contents in AnnotationConf([*finished, *chosen]).files(project, copied=()).items():
        with write_atomically(output / name) as file:
            file.write(contents)
    return chosen


def _unseen(
    documents: Iterable[Document], finished: Sequence[Document], trained_on: frozenset[str]
) -> Iterator[Document]:
    """Those without answers that neither the project nor the model has. A text's copies are left out."""
    known, names = trained_on | fingerprints(finished), {document.id.casefold() for document in finished}
    texts: set[str] = set()
    for document in documents:
        text = fingerprints([Document("", document.text)])
        is_known = is_among(document, known) or document.id.casefold() in names or text <= texts
        if not is_known and all(annotation.given for annotation in document.annotations):
            yield document
        texts |= text


def _with_types(document: Document, entity_types: Collection[str]) -> Document:
    """Entities of other types, such as PubTator's, would not fit the project. The model finds its own."""
    fits = all(entity.type in entity_types for entity in document.entities)
    return document if fits else replace(document, annotations=(), raw=True)
