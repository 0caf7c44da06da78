"""Parses that come with a corpus, as `NAME.conllu` beside `NAME.txt`, carried over to our own tokens."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from pathlib import Path

from bioevent.annotation.document import Document, Span
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import read_text
from bioevent.text.sentence import ROOT, Sentence, Tree
from bioevent.text.tokens import split_sentences

PARSER_COMMENT = re.compile(r"#\s*parser\s*=\s*(\S.*)")
UNNAMED_PARSER = "conllu"
# Joins the tokens into which we split one word of the file.
PART_OF_WORD = "(part)"
SPACE = re.compile(r"[\s\u200b\ufeff]*")
REMEDY = "correct the file, or set parser.conllu=false to parse with Stanza"


@dataclass(frozen=True)
class _Word:
    """`head` indexes the words of the whole file."""

    span: Span
    tag: str
    head: int
    label: str
    depth: int


def read_conllu(path: Path, document: Document) -> tuple[str, list[Sentence]]:
    """The parser that the file names in a `# parser = ...` comment, and the document's parsed sentences."""
    lines = re.split(r"\r\n?|\n", read_text(path))
    parser = next((match[1].strip() for match in map(PARSER_COMMENT.match, lines) if match), UNNAMED_PARSER)

    words: list[_Word] = []
    starts = []
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*lines, ""], 1):
        if line.strip() and not line.startswith("#"):
            rows.append((number, line.split("\t")))
        elif rows and not line.strip():
            sentence = _read_sentence(path, rows, document.text, words)
            starts += [word.span.start for word in sentence[:1]]
            words += sentence
            rows = []
    if _skip_space(document.text, words[-1].span.end if words else 0) < len(document.text):
        raise InputError(Problem(path, len(lines), "the parses end before the text does", REMEDY))
    if not words:
        return parser, []
    offsets = [word.span.start for word in words]
    return parser, [_project(sentence, words, offsets) for sentence in split_sentences(document, starts)]


def _read_sentence(
    path: Path, rows: list[tuple[int, list[str]]], text: str, before: list[_Word]
) -> list[_Word]:
    position = before[-1].span.end if before else 0
    spans, fields = [], []
    covered_words = 0  # Those left of a multi-word token ("1-2 cannot"), which all take its span.
    for number, row in rows:
        word_id = re.fullmatch(r"([0-9]{1,6})(?:([-.])([0-9]{1,6}))?", row[0])
        if len(row) != 10 or not word_id or not (word_id[2] or re.fullmatch("[0-9]{1,6}", row[6])):
            raise InputError(
                Problem(path, number, "not ten tab-separated columns with an ID and a HEAD", REMEDY)
            )
        if word_id[2] == ".":
            continue
        if covered_words:
            covered_words -= 1
        else:
            start = _skip_space(text, position)
            if not text.startswith(row[1], start):
                cause = f"the word {row[1]!r} is not next in the text, which has {text[start : start + 20]!r}"
                raise InputError(Problem(path, number, cause, REMEDY))
            position = start + len(row[1])
        if word_id[2]:
            covered_words = max(int(word_id[3]) - int(word_id[1]) + 1, 0)
        else:
            spans.append(Span(start, position))
            fields.append(row)

    tree = Tree(tuple(int(row[6]) - 1 for row in fields), tuple(row[7] for row in fields))
    try:
        depths = tree.depths
    except (IndexError, ValueError) as error:
        raise InputError(
            Problem(path, rows[0][0], "this sentence's heads do not form a tree", REMEDY)
        ) from error
    return [
        _Word(
            span,
            row[3] if row[4] == "_" else row[4],
            ROOT if head == ROOT else len(before) + head,
            row[7],
            depth,
        )
        for span, row, head, depth in zip(spans, fields, tree.heads, depths, strict=True)
    ]


def _skip_space(text: str, position: int) -> int:
    match = SPACE.match(text, position)
    return match.end() if match else position


def _project(sentence: Sentence, words: list[_Word], offsets: list[int]) -> Sentence:
    """Each token stands for the highest word that it overlaps, and hangs from the token of a higher one."""
    overlapped = [
        range(max(bisect_right(offsets, span.start) - 1, 0), max(bisect_left(offsets, span.end), 1))
        for span in sentence.spans
    ]
    highest = [min(indices, key=lambda index: (words[index].depth, -index)) for indices in overlapped]
    # A word belongs to the last token that stands for it, or else to one that merely overlaps it.
    owner = {index: token for token, indices in enumerate(overlapped) for index in indices}
    owner |= {index: token for token, index in enumerate(highest)}

    heads, labels = [], []
    for token, index in enumerate(highest):
        if owner[index] != token:
            heads.append(owner[index])
            labels.append(PART_OF_WORD)
            continue
        above = words[index].head
        while above != ROOT and above not in owner:
            above = words[above].head
        heads.append(ROOT if above == ROOT else owner[above])
        labels.append(words[index].label)

    # Sentences joined across an entity, or cut for their length, have several roots.
    root, *other_roots = (token for token, head in enumerate(heads) if head == ROOT)
    for token in other_roots:
        heads[token] = root
    tags = tuple(words[index].tag for index in highest)
    return replace(sentence, tags=tags, tree=Tree(tuple(heads), tuple(labels)))
