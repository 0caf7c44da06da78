"""Annotated events to one graph a sentence."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from bioevent.annotation.document import Attribute, Document, Equivalence, Event, Link, Mention, Span
from bioevent.annotation.schema import WORD, Schema, attribute_label
from bioevent.tasks.events.graph import NO_ARGUMENTS, Edge, Graph, Node, ScoredNode
from bioevent.text.sentence import Sentence


class Anchors:
    """Finds the sentence and the node of a mention or event of one document."""

    def __init__(self, document: Document, sentences: Sequence[Sentence]) -> None:
        self.document, self.sentences = document, sentences
        self._tokens = [(i, token) for i, sentence in enumerate(sentences) for token in range(len(sentence))]
        self._starts = [span.start for sentence in sentences for span in sentence.spans]
        self._ends = [span.end for sentence in sentences for span in sentence.spans]
        self._entities = {
            mention.id: (i, Node(token, mention.type, mention.id))
            for i, sentence in enumerate(sentences)
            for token, mention in sentence.entities
        }
        self._equivalents: dict[str, list[str]] = {}
        for equivalence in document.select(Equivalence):
            members = sorted(self._entities.keys() & equivalence.members, key=self._entities.__getitem__)
            self._equivalents |= dict.fromkeys(members, members)

    def find(self, annotation_id: str) -> tuple[int, Node] | None:
        """None for a mention that covers no token."""
        if event := self.document.events.get(annotation_id):
            return self._anchor(event.trigger, event.type)
        mention = self.document.mentions[annotation_id]
        return self._entities.get(mention.id) or self._anchor(mention, mention.type)

    def find_filler(self, annotation_id: str, sentence: int) -> Node | None:
        """The node that stands for an argument in this sentence, if any.

        Annotators link either name of "interleukin 4 (IL-4)", and both count as right. Always taking the
        first spares the network a choice that it could not learn.
        """
        same = self._equivalents.get(annotation_id, [annotation_id])
        return next((node for index, node in filter(None, map(self.find, same)) if index == sentence), None)

    def extent(self, mention_id: str, sentence: int) -> Span:
        """The mention, widened to whole tokens and cut to the sentence."""
        spans = self.sentences[sentence].spans
        tokens = [token for i, token in self._covered(self.document.mentions[mention_id]) if i == sentence]
        return Span(spans[min(tokens)].start, spans[max(tokens)].end)

    def _covered(self, mention: Mention) -> list[tuple[int, int]]:
        return [
            place
            for start, end in mention.spans
            for place in self._tokens[bisect_right(self._ends, start) : bisect_left(self._starts, end)]
        ]

    def _anchor(self, mention: Mention, node_type: str) -> tuple[int, Node] | None:
        def rank(place: tuple[int, int]) -> tuple[bool, int, int]:
            """The word highest in the tree heads a mention; English puts it last when there is no tree."""
            sentence, token = self.sentences[place[0]], place[1]
            depth = sentence.tree.depths[token] if sentence.tree else 0
            return not sentence.words[token][0].isalnum(), depth, -token

        head = min(self._covered(mention), key=rank, default=None)
        return None if head is None else (head[0], Node(head[1], node_type))


def encode(document: Document, sentences: Sequence[Sentence], schema: Schema) -> list[Graph]:
    """One graph for each sentence. Arguments in another sentence, or outside the schema, are left out."""
    anchors = Anchors(document, sentences)
    graphs = [Graph() for _ in sentences]
    flags: dict[str, set[str]] = {}
    for attribute in document.select(Attribute):
        flags.setdefault(attribute.target, set()).add(attribute_label(attribute))

    events_on: Counter[tuple[int, Node]] = Counter()
    votes: Counter[tuple[int, Node, str]] = Counter()
    for event in document.events.values():
        if event.type in schema.event_types and (place := anchors.find(event.id)):
            _add_event(graphs[place[0]], event, place, anchors, schema)
            events_on[place] += 1
            votes.update((*place, label) for label in flags.get(event.id, ()))
    for mention in document.mentions.values():
        is_wanted = not mention.given and mention.type in schema.related_found_types
        if is_wanted and (place := anchors.find(mention.id)):
            graphs[place[0]].nodes.setdefault(place[1], ScoredNode(anchors.extent(mention.id, place[0])))
    # Attributes belong to the trigger, which takes those that at least half of its events have.
    for (sentence, trigger, label), count in votes.items():
        if 2 * count >= events_on[sentence, trigger]:
            graphs[sentence].nodes[trigger].attributes.add(label)
    return graphs


def _add_event(graph: Graph, event: Event, place: tuple[int, Node], anchors: Anchors, schema: Schema) -> None:
    sentence, trigger = place
    graph.nodes.setdefault(trigger, ScoredNode(anchors.extent(event.trigger_id, sentence)))
    if not event.links and [] in schema.event_types[event.type].shapes:
        graph.edges[Edge(trigger, NO_ARGUMENTS, trigger)] = 1.0

    edges: dict[Link, Edge] = {}
    for argument in event.links:
        filler = anchors.find_filler(argument.filler_id, sentence)
        if not filler or filler == trigger:
            continue
        role = schema.event_types[event.type].role_of(argument)
        if not schema.allows(event.type, role, filler.type):
            continue
        if filler.mention is None and argument.filler_id in anchors.document.mentions:
            if filler.type not in schema.found_types:
                continue
            graph.nodes.setdefault(filler, ScoredNode(anchors.extent(argument.filler_id, sentence)))
        edges[argument] = Edge(trigger, role, filler)
        graph.edges[edges[argument]] = 1.0

    for a, b in combinations(edges, 2):
        paired = schema.paired_roles.get(a.role) == b.role or schema.paired_roles.get(b.role) == a.role
        if edges[a] != edges[b] and (a.number == b.number or not paired):
            graph.same_event.add(frozenset((edges[a], edges[b])))


def only_event_types(graph: Graph, event_types: Collection[str], schema: Schema) -> Graph:
    """The graph for a model that knows no other types: an event that fills a role is just a word to it."""
    kept = {
        edge: Edge(edge.trigger, edge.role, Node(edge.filler.token, WORD)) if _is_nested(edge) else edge
        for edge in graph.edges
        if edge.trigger.type in event_types
        and (edge.filler.mention or edge.filler.type in schema.event_types)
    }
    return Graph(
        nodes={
            node: ScoredNode(scored.span) for node, scored in graph.nodes.items() if node.type in event_types
        },
        edges=dict.fromkeys(kept.values(), 1.0),
        same_event={
            frozenset(kept[edge] for edge in pair) for pair in graph.same_event if pair <= kept.keys()
        },
    )


def _is_nested(edge: Edge) -> bool:
    return edge.filler.mention is None and edge.role != NO_ARGUMENTS
