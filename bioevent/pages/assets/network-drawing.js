// Draws a gene in the middle of its partners.

const DRAWING = { width: 720, height: 560, partners: 14, edgesEach: 3, across: 285, down: 250, centre: 46 };

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function shortened(name, length) {
  const letters = [...name];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : name;
}

/** Makes a shape act as a button, for the keyboard too. */
function pressable(element, label, action) {
  Object.entries({ role: "button", tabindex: 0, "aria-label": label }).forEach((a) => element.setAttribute(...a));
  element.prepend(shape("title", {}, label));
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  });
  return element;
}

/** Each partner with its edges, the best supported first. */
function partnersOf(node, edges) {
  const partners = new Map();
  for (const edge of edges) {
    const partner = edge.source === node ? edge.target : edge.source;
    if (!partners.has(partner)) partners.set(partner, []);
    partners.get(partner).push(edge);
  }
  return [...partners];
}

/** Clockwise from the top: targets on the right, then binding partners, and regulators on the left. */
function drawNetwork(node, partners, { openNode, openEdge }) {
  const { width, height, across, down, centre, edgesEach } = DRAWING;
  const side = ([, [edge]]) => (edge.relation === "binds" ? 1 : edge.source === node ? 0 : 2);
  const relations = Object.keys(RELATIONS);
  const order = (entry) => side(entry) * relations.length + relations.indexOf(entry[1][0].relation);
  const placed = [...partners].sort((a, b) => order(a) - order(b));
  // Few partners need less room.
  const scale = placed.length > 8 ? 1 : placed.length > 2 ? 0.8 : 0.3;
  const viewBox = `${-width / 2} ${(-height * scale) / 2 - 10} ${width} ${height * scale + 20}`;
  const svg = shape("svg", { viewBox, role: "group", "aria-label": `The partners of ${node.name}` });

  // A partner with parallel edges gets a wider sector.
  const sectors = placed.map(([, edges]) => 2 + Math.min(edges.length, edgesEach) ** 1.3);
  const whole = sectors.reduce((sum, sector) => sum + sector, 0);
  let used = 0;
  placed.forEach(([partner, edges], index) => {
    const turn = (used + sectors[index] / 2) / whole;
    used += sectors[index];
    const isLeft = placed.length === 2 ? index === 1 : side(placed[0]) === 2;
    const angle = 2 * Math.PI * (placed.length > 2 ? turn : isLeft ? 0.75 : 0.25);
    const [x, y] = [across * Math.sin(angle), -down * scale * Math.cos(angle)];
    const label = shortened(partner.name, 11);
    const box = { x, y, halfWidth: Math.max(24, 4.6 * label.length + 11), halfHeight: 14 };
    const drawn = edges.slice(0, edgesEach);
    drawn.forEach((edge, rank) => {
      const line = drawEdge(edge, edge.source === node, box, rank - (drawn.length - 1) / 2);
      svg.append(pressable(line, `${phrase(edge)}, ${counted(edge.papers, "paper")}`, () => openEdge(edge)));
    });
    const { halfWidth, halfHeight } = box;
    const outline = { x: x - halfWidth, y: y - halfHeight, width: 2 * halfWidth, height: 2 * halfHeight, rx: 14 };
    const pill = shape("g", { class: "node" }, shape("rect", outline), shape("text", { x, y }, label));
    svg.append(pressable(pill, `Go to ${partner.name}`, () => openNode(partner)));
  });
  const name = shortened(node.name, 12);
  const size = `font-size:${Math.min(18, 125 / name.length)}px`;
  svg.append(shape("g", { class: "centre" }, shape("circle", { r: centre }), shape("text", { style: size }, name)));
  return svg;
}

/** A curve from the centre to a partner's box. Parallel edges bend apart by their `offset`. */
function drawEdge(edge, isOutward, box, offset) {
  const length = Math.hypot(box.x, box.y);
  const [ux, uy] = [box.x / length, box.y / length];
  const at = (along, aside) => [ux * along - uy * aside, uy * along + ux * aside];
  const inset = Math.min(box.halfWidth / Math.abs(ux), (box.halfHeight + 3) / Math.abs(uy));
  const [near, far] = [DRAWING.centre + 5, length - inset - 5];
  const ends = [at(near, offset * 7), at(far, offset * 12)];
  const [from, to] = isOutward ? ends : ends.reverse();
  const control = at(near + (far - near) * 0.68, offset * 40);
  const middle = [0, 1].map((i) => 0.16 * ends[+!isOutward][i] + 0.48 * control[i] + 0.36 * ends[+isOutward][i]);

  const { sign, colour, head } = RELATIONS[edge.relation];
  const heading = Math.atan2(to[1] - control[1], to[0] - control[0]);
  const end = head === "arrow" ? [to[0] - 8 * Math.cos(heading), to[1] - 8 * Math.sin(heading)] : to;
  const d = `M${from} Q${control} ${end}`;
  const group = shape(
    "g",
    { class: `edge ${colour}${edge.denying || edge.opposing ? " disputed" : ""}` },
    shape("path", { d, class: "reach" }),
    shape("path", { d, class: "line", "stroke-width": Math.min(1.4 + 0.7 * Math.log2(edge.papers), 4.5) }),
  );
  if (head) {
    const transform = `translate(${to}) rotate(${(heading * 180) / Math.PI})`;
    group.append(shape("path", { class: head, transform, d: head === "bar" ? "M0,-7 V7" : "M0,0 L-11,-5 V5 Z" }));
  }
  const [x, y] = middle;
  group.append(shape("circle", { cx: x, cy: y, r: 11 }), shape("text", { x, y }, sign));
  group.edge = edge;
  return group;
}
