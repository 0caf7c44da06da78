// Where a sentence's words, boxes and arcs go at a given width. Nothing here touches the page.
//
// A sentence is cut into pieces, which wrap into lines. Above a piece stands a stack of boxes, one for each
// entity and event. Arcs run in lanes above the stacks. Heights are measured upwards from a line's text.

const FAMILY = getComputedStyle(document.body).fontFamily;
const FONTS = { text: `15px ${FAMILY}`, box: `600 11px ${FAMILY}`, label: `500 10.5px ${FAMILY}` };
const SIZES = { box: 18, attribute: 15, gap: 3, lane: 14, port: 7, margin: 6, corners: 16 };

const ruler = document.createElement("canvas").getContext("2d");
ruler.textRendering = "geometricPrecision";

function measure(text, font) {
  ruler.font = FONTS[font];
  return ruler.measureText(text).width;
}

/** As many of the characters as fit, and at least one. */
function fitting(characters, font, room) {
  let count = characters.length;
  for (let width; count > 1 && (width = measure(characters.slice(0, count).join(""), font)) > room;) {
    count = Math.max(1, Math.min(count - 1, Math.floor((count * room) / width)));
  }
  return count;
}

function shorten(text, font, room) {
  if (measure(text, font) <= room) return text;
  const characters = [...text];
  return `${characters.slice(0, fitting(characters, font, room - 12)).join("")}…`;
}

const maximum = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/** Words, except that overlapping mentions make one piece as long as it fits on a line. */
function cutPieces(characters, spans, room) {
  const slice = (start, end) => characters.slice(start, end).join("");
  const joined = [];
  for (const [start, end] of [...spans].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) joined.push([start, end]);
  }
  const whole = new Map(joined.filter((span) => measure(slice(...span), "text") <= room));
  const [cuts, starts] = [new Set(spans.flat()), new Set(spans.map(([start]) => start))];
  const pieces = [];
  for (let start = 0; start < characters.length;) {
    let end = whole.get(start) ?? start + 1;
    if (!whole.has(start) && characters[start] !== " ") {
      while (end < characters.length && end < start + 200 && characters[end] !== " " && !cuts.has(end)) end++;
      end = start + fitting(characters.slice(start, end), "text", room);
    }
    if (characters[start] !== " " || starts.has(start)) {
      const text = slice(start, end);
      const spaced = characters[start - 1] === " ";
      pieces.push({ start, end, text, spaced, width: measure(text, "text"), boxes: [], ports: [] });
    }
    start = end;
  }
  return pieces;
}

/** Sizes a piece's stack, and gives each arc's end a port, so that no arc passes through a box. */
function buildStack(piece, width) {
  const { boxes, ports } = piece;
  const needs = boxes.flatMap((box) => [
    measure(box.label, "box") + 12,
    ...box.attributes.map((label) => measure(label, "label") + 14),
  ]);
  piece.stackWidth = Math.min(maximum(needs), 0.66 * width);
  piece.height = 0;
  for (const box of boxes) {
    box.top = piece.height += SIZES.gap + SIZES.box + box.attributes.length * SIZES.attribute;
  }

  // The nearest partner gets the outermost port, so that a stack's arcs nest rather than cross.
  ports.sort((a, b) => boxes.indexOf(a.box) - boxes.indexOf(b.box) || a.distance - b.distance);
  const facing = (side, list) => list.filter((port) => port.side === side);
  const onTop = ports.filter((port) => port.box === boxes.at(-1));
  const step = Math.min(SIZES.port + 2, (piece.stackWidth - 8) / onTop.length);
  [...facing(-1, onTop), ...facing(1, onTop).reverse()].forEach((port, index) => {
    Object.assign(port, { dx: (index - (onTop.length - 1) / 2) * step, height: port.box.top });
  });

  // A box with others above it is reached from its sides.
  [piece.left, piece.right] = [-1, 1].map((side) => {
    const beside = facing(side, ports).filter((port) => port.box !== boxes.at(-1));
    const step = Math.min(SIZES.port - 2, (0.1 * width) / beside.length);
    const reach = piece.stackWidth / 2 + (beside.length ? SIZES.margin + beside.length * step : 0);
    beside.forEach((port, index) => {
      const siblings = beside.filter((other) => other.box === port.box);
      const rise = (SIZES.box * (siblings.indexOf(port) + 1)) / (siblings.length + 1);
      const height = port.box.top - SIZES.box + rise;
      Object.assign(port, { dx: side * (reach - index * step), edge: (side * piece.stackWidth) / 2, height });
    });
    return reach;
  });
}

/** Fills lines, leaving each arc room for its label: between two stacks, or between a stack and the edge. */
function wrap(pieces, width) {
  const space = measure(" ", "text");
  const lines = [];
  for (let first = 0; first < pieces.length;) {
    let [next, textEnd, stackEnd] = [first, 0, -SIZES.margin];
    for (; next < pieces.length; next++) {
      const piece = pieces[next];
      const natural = textEnd + (piece.spaced && next > first ? space : 0) + piece.width / 2;
      let centre = piece.boxes.length ? Math.max(natural, stackEnd + SIZES.margin + piece.left) : natural;
      let reach = Math.max(piece.width / 2, piece.right);
      const limit = width - reach;
      for (const { dx, side, partner, arc, farWidth } of piece.ports) {
        const other = partner?.box.piece;
        if (other === piece) continue;
        if (side > 0) reach = Math.max(reach, dx + farWidth + SIZES.corners);
        else if (other?.index >= first)
          centre = Math.max(centre, other.centre + partner.dx + arc.width + SIZES.corners - dx);
        else centre = Math.max(centre, farWidth + SIZES.corners - dx);
      }
      if (next > first && centre + reach > width) break;
      piece.centre = Math.min(centre, limit);
      piece.slack = piece.centre - natural;
      textEnd = piece.centre + piece.width / 2;
      if (piece.boxes.length) stackEnd = piece.centre + piece.right;
    }
    // Break between words where there is a choice: "IL-13-induced" is three pieces.
    let end = next;
    while (end > first && end < pieces.length && !pieces[end].spaced) end--;
    const line = { pieces: pieces.slice(first, end > first ? end : next), segments: [] };
    for (const piece of line.pieces) piece.line = line;
    shareSlack(line.pieces);
    lines.push(line);
    first += line.pieces.length;
  }
  return lines;
}

/** The room made for a stack is shared among the spaces before it, so that "(" stays with "IL-2". */
function shareSlack(pieces) {
  let run = [];
  for (const piece of pieces) {
    run.push(piece);
    if (!piece.boxes.length) continue;
    const opensLine = run[0] === pieces[0];
    const gaps = run.filter((member, index) => (opensLine ? index === 0 : member.spaced));
    let shift = 0;
    for (const member of run.slice(0, -1)) {
      if (gaps.includes(member)) shift += piece.slack / gaps.length;
      member.centre += shift;
    }
    run = [];
  }
}

/** An arc within a line is one segment. Otherwise each end runs off the edge, and names the other. */
function cutSegments(arc, width) {
  const ports = arc.ports.filter(Boolean);
  for (const port of ports) port.x = port.box.piece.centre + port.dx;
  const add = (ends, from, to, label) => {
    const size = measure(label, "label") + 6;
    const [left, right] = [Math.min(from, to), Math.max(from, to)];
    const middle = Math.max(0, Math.min((from + to - size) / 2, width - size));
    const range = right - left - 10 >= size ? [left + 5, right - 5 - size] : [middle, middle];
    const wanted = ends.length === 2 ? middle : from < to ? range[0] + 6 : range[1] - 6;
    const extent = [Math.min(left, range[0]) - 2, Math.max(right, range[1] + size) + 2];
    ends[0].box.piece.line.segments.push({ arc, ends, from, to, label, size, range, wanted, extent });
  };
  if (ports.length === 2 && ports[0].box.piece.line === ports[1].box.piece.line) {
    add(ports, ports[0].x, ports[1].x, arc.label);
    return;
  }
  for (const port of ports) {
    const edge = port.side < 0 ? 0 : width;
    const room = Math.max(Math.abs(edge - port.x) - SIZES.corners, port.farWidth) - 5;
    add([port], port.x, edge, shorten(port.farLabel, "label", Math.min(room, arc.width + 240)));
  }
}

/** Short segments go lowest. Then each label slides along its segment, clear of the arcs that rise past it. */
function assignLanes(line) {
  const overlaps = (a, b) => a[0] < b[1] && b[0] < a[1];
  const stacks = line.pieces.filter((piece) => piece.boxes.length);
  const lanes = [];
  line.segments.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  for (const segment of line.segments) {
    const below = stacks.filter((p) => overlaps(segment.extent, [p.centre - p.left, p.centre + p.right]));
    let lane = Math.ceil((maximum(below.map((piece) => piece.height)) + 13) / SIZES.lane);
    while (lanes[lane]?.some((extent) => overlaps(extent, segment.extent))) lane++;
    (lanes[lane] ??= []).push(segment.extent);
    segment.height = lane * SIZES.lane;
  }
  for (const segment of line.segments) {
    const { range, size, wanted } = segment;
    const posts = line.segments.flatMap((s) => (s.height > segment.height ? s.ends.map((end) => end.x) : []));
    const cost = (x) =>
      1e4 * posts.filter((post) => x < post && post < x + size).length + Math.abs(x - wanted);
    segment.labelX = [wanted, ...posts.flatMap((post) => [post + 2, post - size - 2])]
      .map((x) => Math.max(range[0], Math.min(x, range[1])))
      .reduce((best, x) => (cost(x) < cost(best) ? x : best));
  }
  line.height = maximum([...stacks.map((piece) => piece.height), ...line.segments.map((s) => s.height + 6)]);
}

/**
 * `boxes` are {spans, label, attributes}, lowest first, with spans counted in `characters`. `arcs` are
 * {from, to, forwards, label, names}, where an end in another sentence is undefined.
 * `names` are the words at its two ends.
 */
function layOut(characters, boxes, arcs, width) {
  const pieces = cutPieces(
    characters,
    boxes.flatMap((box) => box.spans),
    width,
  );
  pieces.forEach((piece, index) => (piece.index = index));
  for (const box of boxes) {
    box.piece = pieces.find((piece) => piece.end > box.spans[0][0]) ?? pieces.at(-1);
    box.piece.boxes.push(box);
  }
  for (const arc of arcs) {
    const offset = arc.from && arc.to ? arc.to.piece.index - arc.from.piece.index : arc.forwards ? 1e6 : -1e6;
    const [side, distance] = [offset < 0 ? -1 : 1, Math.abs(offset)];
    arc.label = shorten(arc.label, "label", 0.45 * width);
    arc.width = measure(arc.label, "label") + 6;
    arc.ports = [arc.from, arc.to].map((box, isHead) => {
      const farLabel = `${arc.label} ${isHead ? "←" : "→"} ${arc.names[1 - isHead]}`;
      const farWidth = Math.min(measure(farLabel, "label") + 6, arc.width + Math.min(0.17 * width, 110));
      return box && { arc, box, isHead, distance, farLabel, farWidth, side: isHead ? -side : side };
    });
    for (const port of arc.ports.filter(Boolean)) {
      port.partner = arc.ports[1 - port.isHead];
      port.box.piece.ports.push(port);
    }
  }
  for (const piece of pieces) buildStack(piece, width);
  const lines = wrap(pieces, width);
  for (const arc of arcs) cutSegments(arc, width);
  lines.forEach(assignLanes);
  return lines;
}
