"""Invents plain sentences about proteins, with their relations, from the patterns in `conf/textbook.yaml`."""

import random
import re
from collections.abc import Sequence
from typing import Any

import yaml

from bioevent.annotation.document import Annotation, Document, Link, Mention, Relation, Span
from bioevent.errors import BioeventError
from bioevent.settings import CONF

ENTITY_TYPE = "Protein"
_CHOICE = re.compile(r"\{([^{}]*)\}")
_WORD = re.compile(r"<([a-z]+)(2?)>")
_NAME = re.compile(r"\[([A-D])\]")
_SYMBOL = re.compile(r"(?=.*[A-Z0-9])[A-Za-z][\w-]{1,12}\w")
_VERB_FORMS = ("do", "does", "done", "doing")


def textbook_sentences(count: int, corpus: Sequence[Document]) -> list[Document]:
    """A document for each sentence, with names from the corpus. They are the same in every run."""
    grammar = yaml.safe_load((CONF / "textbook.yaml").read_bytes())
    mentioned = {e.text for document in corpus for e in document.entities if e.type == ENTITY_TYPE}
    names = sorted(filter(_SYMBOL.fullmatch, mentioned))
    types = {relation.type for document in corpus for relation in document.relations.values()}
    taught = {relation["type"] for relation in grammar["relations"].values()}
    if len(names) < 4 or not taught <= types or any(document.events for document in corpus):
        raise BioeventError(
            f"textbook_sentences= is for a corpus with {ENTITY_TYPE} entities, no events, and RegulaTome's "
            f"relations ({', '.join(sorted(taught))}); set it to 0"
        )
    patterns = [
        (pattern, facts, relation)
        for group in grammar["patterns"]
        for pattern, facts in group.items()
        for relation in (group["for"] if pattern != "for" else ())
    ]
    chance, documents = random.Random(0), []
    for number in range(count):
        pattern, facts, relation = chance.choice(patterns)
        # By the suffix that a pattern writes: <does> is of the first, and <does2> of the second.
        relations = {"": relation, "2": chance.choice(list(grammar["relations"]))}
        sentence = _expand(f"<start>{pattern}<end>.", relations, grammar, chance)
        text, mentions = _with_names(sentence, dict(zip("ABCD", chance.sample(names, 4), strict=True)))
        stated = [_relation(fact, relations, mentions, grammar) for fact in facts.split("; ") if fact]
        annotations: tuple[Annotation, ...] = (*mentions.values(), *{r.id: r for r in stated}.values())
        documents.append(Document(f"textbook-{number}", text, annotations))
    return documents


def _expand(pattern: str, relations: dict[str, str], grammar: Any, chance: random.Random) -> str:
    """Makes every choice, innermost first, until only the names are left."""

    def word(match: re.Match[str]) -> str:
        key, of_relation = match[1], grammar["relations"][relations[match[2]]]
        if key in _VERB_FORMS:
            return _inflect(chance.choice(of_relation["verbs"]), key)
        return str(chance.choice(of_relation.get(key) or grammar["words"][key]))

    while _CHOICE.search(pattern) or _WORD.search(pattern):
        pattern = _WORD.sub(word, _CHOICE.sub(lambda match: chance.choice(match[1].split("|")), pattern))
    pattern = re.sub(r"\ba (?=[aeiouE])(?!ubi)", "an ", pattern)
    return pattern[0].upper() + pattern[1:]


def _inflect(phrase: str, form: str) -> str:
    """A regular verb, with any adverb before it and any particle after it."""
    words = phrase.split()
    place = int(words[0].endswith("ly") and len(words) > 1)
    verb = re.sub(r"(?<=[^aeiou])y$", "ie", words[place])
    words[place] = {
        "do": words[place],
        "does": verb + ("es" if verb.endswith(("s", "ch", "sh", "x")) else "s"),
        "done": verb.removesuffix("e") + "ed",
        "doing": words[place].removesuffix("e") + "ing",
    }[form]
    return " ".join(words)


def _with_names(sentence: str, names: dict[str, str]) -> tuple[str, dict[str, Mention]]:
    """The text, and the mention in each slot."""
    text, *rest = _NAME.split(sentence)
    mentions: dict[str, Mention] = {}
    for slot, after in zip(rest[::2], rest[1::2], strict=True):
        span = Span(len(text), len(text) + len(names[slot]))
        mentions[slot] = Mention(f"T{len(mentions) + 1}", ENTITY_TYPE, (span,), given=True)
        text += names[slot] + after
    return text, mentions


def _relation(fact: str, relations: dict[str, str], mentions: dict[str, Mention], grammar: Any) -> Relation:
    source, sign, target = fact.split()
    opposite = grammar["relations"][relations[""]].get("opposite")
    name = {"=": relations[""], "=2": relations["2"], "-": opposite}.get(sign, sign)
    ends = [mentions[source], mentions[target]]
    if name == "binds":  # It has no direction, and so runs from left to right.
        ends.sort(key=lambda mention: mention.start)
    links = Link("Arg1", ends[0].id), Link("Arg2", ends[1].id)
    return Relation(f"R{ends[0].id}{name}{ends[1].id}", grammar["relations"][name]["type"], links)
