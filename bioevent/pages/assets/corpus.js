// The page's data, as marks.py wrote it, linked up and dealt out to sentences.

/** Every mark of the page, by key. */
const MARKS = [];
const isError = (mark) => mark.verdict === "missed" || mark.verdict === "spurious";

/** Each sentence has a panel for each side: gold and predicted, or just the one. */
function readSentences({ id, sentences: texts, sides }) {
  const sentences = texts.map(([start, text]) => {
    const panels = sides.map(() => ({ marks: [], boxes: [], arcs: [] }));
    return { document: id, start, text, panels };
  });
  const indexAt = (offset) => {
    let [low, high] = [0, sentences.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (sentences[middle].start <= offset) low = middle;
      else high = middle;
    }
    return low;
  };

  sides.forEach((marks, side) => {
    const byId = new Map(marks.map((mark) => [mark.id, mark]));
    for (const mark of marks) Object.assign(mark, { side, key: MARKS.push(mark) - 1, attributes: [] });
    for (const mark of marks) {
      mark.links = (mark.links ?? [])
        .map(([role, id]) => ({ role, filler: byId.get(id) }))
        .filter((l) => l.filler);
    }
    // A relation is at home with its first argument, and an attribute with its target.
    const panelOf = (mark) => {
      const anchor = [mark, mark.links[0]?.filler, mark.links[0]?.filler.links[0]?.filler].find(
        (m) => m?.spans,
      );
      return anchor && sentences[indexAt(anchor.spans[0][0])].panels[side];
    };
    const addArc = (arc) => {
      if (!arc.from.spans || !arc.to.spans) return;
      for (const panel of new Set([panelOf(arc.from), panelOf(arc.to)])) panel.arcs.push(arc);
    };
    for (const mark of marks) {
      const [first, ...others] = mark.links.map((link) => link.filler);
      panelOf(mark)?.marks.push(mark);
      if (mark.spans) panelOf(mark).boxes.push(mark);
      if (mark.kind === "attribute") first?.attributes.push(mark);
      if (mark.kind === "relation") for (const to of others) addArc({ mark, from: first, to });
      if (mark.kind === "event")
        for (const { role, filler } of mark.links) addArc({ mark, role, from: mark, to: filler });
    }
  });
  return sentences;
}

/** The other side's version of an error is on the same words, or is an error that shares an argument. */
function isRival(mark, error) {
  if (mark.side === error.side || mark.kind !== error.kind) return false;
  const parts = (m) => (isError(mark) ? [m, ...m.links.map((link) => link.filler)] : [m]);
  const [spans, others] = [mark, error].map((m) => parts(m).flatMap((part) => part.spans ?? []));
  return spans.some(([start, end]) => others.some((other) => start < other[1] && other[0] < end));
}

/** Such as: Regulation “inhibits” (Theme: CD40, Cause: Phosphorylation “phosphorylation” (…)). */
function describe(mark, depth = 2) {
  if (mark.kind === "entity") return depth === 2 ? `${mark.type} “${mark.text}”` : mark.text;
  const head = mark.spans ? `${mark.type} “${mark.text}”` : mark.type;
  if (!mark.links.length) return head;
  if (!depth) return `${head} (…)`;
  if (mark.kind === "attribute") return `${head} of ${describe(mark.links[0].filler, depth - 1)}`;
  const links = mark.links.map(({ role, filler }) => `${role}: ${describe(filler, depth - 1)}`);
  return `${head} (${links.join(", ")})`;
}
