// One side of a sentence as SVG. What comes from a document enters the page as text nodes, never as markup.

const GLYPHS = { right: "✓", missed: "○", spurious: "✗", unscored: "–" };
// Laying out arcs takes time cubic in their number, and nobody could follow this many.
const MAX_SENTENCE_SHAPES = 600;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** By name, so that a type keeps its colour in every page. This multiplier tells GENIA's nine types apart. */
function hueOf(type) {
  return 30 * ([...type].reduce((hash, character) => (hash * 541 + character.codePointAt(0)) % 9973, 0) % 12);
}

const confidenceOf = (mark) => (mark.confidence === undefined ? "" : ` ${mark.confidence.toFixed(2)}`);
const nameOf = (mark) => (mark.verdict ? `${GLYPHS[mark.verdict]} ${mark.type}` : mark.type);

/** The attributes of a shape that stands for a mark. Verdicts take the colour where there are any. */
function styleOf(shape, mark, look) {
  const tone = mark.verdict ?? (look.isComparing ? "" : "typed");
  const classes = [shape, mark.kind, tone, look.isDimmed(mark) ? "dimmed" : ""];
  const hue = hueOf(mark.type);
  return { class: classes.join(" "), "data-mark": mark.key, style: tone === "typed" ? `--hue:${hue}` : "" };
}

/** What lets the keyboard reach a shape, and a screen reader name it. */
const focusable = (mark) => ({ tabindex: 0, role: "img", "aria-label": describe(mark, 1) });

/** Text with the search's hits marked. `search` is a pattern of one group, or null. */
const withHits = (text, search) =>
  search ? text.split(search).map((part, index) => (index % 2 ? html("mark", {}, part) : part)) : [text];

function drawPanel(sentence, panel, width, look) {
  if (!panel.boxes.length) return html("p", {}, ...withHits(sentence.text, look.search));
  if (panel.boxes.length + panel.arcs.length > MAX_SENTENCE_SHAPES) {
    const notice = ` Not drawn: this sentence has more than ${MAX_SENTENCE_SHAPES} boxes and arcs.`;
    return html("p", {}, ...withHits(sentence.text, look.search), html("span", { class: "notice" }, notice));
  }
  // Offsets count code points, which is how a string is iterated but not how it is indexed.
  const characters = [...sentence.text.replace(/\s/g, " ")];
  const hits = (look.search ? [...sentence.text.matchAll(look.search)] : []).map(({ 0: hit, index }) =>
    [index, index + hit.length].map((end) => [...sentence.text.slice(0, end)].length),
  );
  const boxes = new Map();
  for (const mark of panel.boxes) {
    const spans = mark.spans.map((span) => span.map((offset) => offset - sentence.start));
    const label = nameOf(mark) + confidenceOf(mark);
    boxes.set(mark, { mark, spans, label, attributes: mark.attributes.map(nameOf) });
  }
  const arcs = panel.arcs.map(({ mark, role, from, to }) => {
    const label = role ?? [nameOf(mark) + confidenceOf(mark), ...mark.attributes.map(nameOf)].join(" · ");
    const forwards = from.spans[0][0] < to.spans[0][0];
    return { mark, label, forwards, names: [from.text, to.text], from: boxes.get(from), to: boxes.get(to) };
  });

  // Labels come last, so that no arc is drawn over one.
  const layers = { spans: [], words: [], arcs: [], boxes: [], labels: [] };
  let floor = 0;
  for (const line of layOut(characters, [...boxes.values()], arcs, width)) {
    floor += line.height + (line.height ? 4 : 0);
    layers.words.push(drawWords(line, floor));
    for (const box of boxes.values()) {
      layers.spans.push(...drawSpans(box.spans, styleOf("span", box.mark, look), line, characters, floor));
      if (box.piece.line === line) layers.boxes.push(...drawBox(box, floor, look));
    }
    layers.spans.push(...drawSpans(hits, { class: "hit" }, line, characters, floor));
    for (const segment of line.segments) {
      layers.arcs.push(drawSegment(segment, floor, look));
      layers.labels.push(drawLabel(segment, floor, look));
    }
    floor += 23;
  }
  return svg("svg", { width, height: floor, viewBox: `0 0 ${width} ${floor}` }, ...Object.values(layers).flat());
}

function drawWords(line, floor) {
  const words = line.pieces.flatMap((piece, index) => [
    piece.spaced && index ? " " : "",
    svg("tspan", { x: piece.centre - piece.width / 2 }, piece.text),
  ]);
  return svg("text", { class: "words", y: floor + 15, style: `font:${FONTS.text}` }, ...words);
}

function drawSpans(spans, style, line, characters, floor) {
  const xOf = (piece, offset) =>
    piece.centre - piece.width / 2 + measure(characters.slice(piece.start, offset).join(""), "text");
  return spans.flatMap(([start, end]) => {
    const covered = line.pieces.filter((piece) => piece.start < end && start < piece.end);
    if (!covered.length) return [];
    const [first, last] = [covered[0], covered.at(-1)];
    const [left, right] = [xOf(first, Math.max(start, first.start)), xOf(last, Math.min(end, last.end))];
    const place = { x: left - 1, y: floor, width: right - left + 2, height: 20, rx: 3 };
    return svg("rect", { ...style, ...place });
  });
}

function drawBox({ mark, piece, top, attributes }, floor, look) {
  const [x, y, width] = [piece.centre - piece.stackWidth / 2, floor - top, piece.stackWidth];
  const confidence = confidenceOf(mark);
  const name = shorten(nameOf(mark), "box", width - 8 - measure(confidence, "box"));
  const box = svg(
    "g",
    { ...styleOf("box", mark, look), ...focusable(mark) },
    svg("rect", { x, y, width, height: SIZES.box + attributes.length * SIZES.attribute, rx: 4 }),
    svg(
      "text",
      { x: piece.centre, y: y + 13, style: `font:${FONTS.box}` },
      name,
      svg("tspan", { class: "confidence" }, confidence),
    ),
  );
  const rows = mark.attributes.map((attribute, index) => {
    const row = y + SIZES.box - 1 + index * SIZES.attribute;
    const label = shorten(attributes[index], "label", width - 10);
    return svg(
      "g",
      { ...styleOf("attribute", attribute, look), ...focusable(attribute) },
      svg("rect", { x: x + 2.5, y: row, width: width - 5, height: SIZES.attribute - 1.5, rx: 2.5 }),
      svg("text", { x: piece.centre, y: row + 10.5, style: `font:${FONTS.label}` }, label),
    );
  });
  return [box, ...rows];
}

function drawSegment({ arc, ends, from, to, height }, floor, look) {
  const y = floor - height;
  const radius = Math.sign(to - from) * Math.min(6, Math.abs(to - from) / 2);
  const foot = ({ box, x, edge, height }) => [
    edge === undefined ? x : box.piece.centre + edge,
    floor - height,
  ];
  let path = `M${foot(ends[0])}H${from}V${y + 6}Q${from},${y} ${from + radius},${y}`;
  path += ends[1]
    ? `H${to - radius}Q${to},${y} ${to},${y + 6}V${foot(ends[1])[1]}H${foot(ends[1])[0]}`
    : `H${to}`;
  const heads = ends
    .filter((port) => port.isHead)
    .map((port) => {
      const barbs = port.edge === undefined ? "l-3,-6h6z" : `l${6 * port.side},-3v6z`;
      return svg("path", { class: "head", d: `M${foot(port)}${barbs}` });
    });
  return svg("g", styleOf("arc", arc.mark, look), svg("path", { d: path }), ...heads);
}

function drawLabel({ arc, label, labelX, size, height }, floor, look) {
  return svg(
    "g",
    { ...styleOf("label", arc.mark, look), ...(arc.mark.kind === "relation" && focusable(arc.mark)) },
    svg("rect", { x: labelX, y: floor - height - 6, width: size, height: 12, rx: 3 }),
    svg("text", { x: labelX + size / 2, y: floor - height + 3.5, style: `font:${FONTS.label}` }, label),
  );
}
