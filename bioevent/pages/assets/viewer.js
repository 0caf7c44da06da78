// The filters, and the list of sentences, which grows and is drawn only as far as it is scrolled.

const DATA = JSON.parse(document.getElementById("data").textContent);
const SENTENCES = DATA.documents.flatMap(readSentences);
const IS_COMPARING = DATA.documents[0]?.sides.length === 2;
const PLURALS = { event: "events", relation: "relations", attribute: "attributes", entity: "entities" };
const BATCH = 12;
// What fits beside the captions on A4 or Letter paper.
const PRINT_WIDTH = 590;

const form = document.querySelector("form");
const [list, more, unknown, summary, details] = ["documents", "more", "unknown", "summary", "details"].map(
  (id) => document.getElementById(id),
);
const marksOf = (sentence) => sentence.panels.flatMap((panel) => panel.marks);
/** These include a relation or event of another sentence whose arc ends in this one. */
const drawnIn = (sentence) => [
  ...new Set(sentence.panels.flatMap((panel) => [...panel.marks, ...panel.arcs.map((arc) => arc.mark)])),
];
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const badge = (verdict, text = verdict) =>
  html("span", { class: `badge ${verdict}` }, `${GLYPHS[verdict]} ${text}`);

/** What the filters let through: `isWanted` tests a mark, and `rows` are the sentences listed so far. */
let view;

function applyFilters() {
  const { document: id, type, verdict, error, text } = Object.fromEntries(new FormData(form));
  const isWanted = (mark) =>
    (!type || mark.type === type) &&
    (!error || mark.error === error) &&
    (!verdict || mark.verdict === verdict || (verdict === "wrong" && isError(mark)));
  const isNarrowed = Boolean(type || verdict || error);
  const words = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const search = words ? new RegExp(`(${words.replace(/\s+/g, "\\s+")})`, "giu") : null;
  const sentences = SENTENCES.filter(
    (sentence) =>
      (!id || sentence.document === id) &&
      (!search || sentence.text.search(search) >= 0 || sentence.document.search(search) >= 0) &&
      (!isNarrowed || drawnIn(sentence).some(isWanted)),
  );
  view = { sentences, isWanted, isNarrowed, search, rows: new Map() };
  unknown.hidden = true;
  for (const select of form.querySelectorAll("select")) select.classList.toggle("set", Boolean(select.value));
  summarise(sentences.flatMap(marksOf).filter(isWanted));
  inSight.disconnect();
  list.replaceChildren();
  pin(undefined);
  listMore();
}

/** Right answers are counted on the predicted side, as for precision. */
function summarise(marks) {
  const documents = new Set(view.sentences.map((sentence) => sentence.document)).size;
  const found = `${counted(view.sentences.length, "sentence")} in ${counted(documents, "document")}`;
  const tallies = Object.entries(PLURALS).flatMap(([kind, plural]) => {
    const ofKind = marks.filter((mark) => mark.kind === kind);
    if (!IS_COMPARING) return ofKind.length ? html("span", {}, counted(ofKind.length, kind, plural)) : [];
    const scored = ofKind.filter((mark) => isError(mark) || (mark.verdict === "right" && mark.side === 1));
    const badges = ["right", "missed", "spurious"].flatMap((verdict) => {
      const total = scored.filter((mark) => mark.verdict === verdict).length;
      // Under the Missed filter, "0 right" would read as a score.
      const isLeftOut = !total && (form.elements.verdict.value || form.elements.error.value);
      return isLeftOut ? [] : badge(verdict, `${total.toLocaleString("en")} ${verdict}`);
    });
    return scored.length ? html("span", { "data-kind": kind }, plural, ...badges) : [];
  });
  summary.replaceChildren(html("span", {}, documents ? found : "Nothing matches these filters."), ...tallies);
}

function listMore(count = BATCH, width = undefined) {
  for (const sentence of view.sentences.slice(view.rows.size, view.rows.size + count)) {
    if (list.lastChild?.dataset.id !== sentence.document) {
      const heading = html("h2", {}, ...withHits(sentence.document, view.search));
      list.append(html("article", { class: "card", "data-id": sentence.document }, heading));
    }
    const row = list.lastChild.appendChild(html("section", { class: "sentence" }));
    view.rows.set(row, sentence);
    drawRow(row, width);
  }
  // Observing afresh reports the end of the list again if it is still in sight.
  atEnd.disconnect();
  if (view.rows.size < view.sentences.length) atEnd.observe(more);
}

/** Without a `width`, the drawing fills the row. */
function drawRow(row, width) {
  const sentence = view.rows.get(row);
  const drawn = view.isNarrowed ? drawnIn(sentence) : [];
  const wanted = drawn.filter(view.isWanted);
  const wrong = wanted.filter(isError).slice(0, MAX_SENTENCE_SHAPES);
  const rivals = drawn.filter((mark) => wrong.some((error) => isRival(mark, error)));
  const shown = new Set([...wanted, ...rivals].flatMap((mark) => [mark, ...mark.attributes]));
  // The loop also visits what it adds, and so follows nested events down.
  for (const mark of shown) for (const { filler } of mark.links) shown.add(filler);
  const isDimmed = (mark) => view.isNarrowed && !shown.has(mark);
  const look = { isComparing: IS_COMPARING, isDimmed, search: view.search };

  // With nothing but given entities in it, a sentence is the same on both sides.
  const differs = sentence.panels.some(
    (p) => p.arcs.length || p.marks.some((m) => m.verdict || m.kind !== "entity"),
  );
  const panels = differs ? sentence.panels : sentence.panels.slice(0, 1);
  const holders = panels.map(() => html("div", {}));
  const captions = (side) =>
    IS_COMPARING ? [html("div", { class: "side" }, differs ? DATA.sideNames[side] : "")] : [];
  row.replaceChildren(
    ...holders.map((holder, side) => html("div", { class: "panel" }, ...captions(side), holder)),
  );
  width ??= Math.max(holders[0].clientWidth, 200);
  panels.forEach((panel, side) => holders[side].append(drawPanel(sentence, panel, width, look)));

  const errors = marksOf(sentence).filter((mark) => isError(mark) && view.isWanted(mark));
  const lines = errors.slice(0, MAX_SENTENCE_SHAPES).map((mark) => {
    const cause = html("em", {}, mark.error ? ` ${mark.error}` : "");
    return html("li", { "data-mark": mark.key }, badge(mark.verdict), ` ${describe(mark)}`, cause);
  });
  if (lines.length) row.append(html("ul", { class: "errors" }, ...lines));
}

const atEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && listMore(), {
  rootMargin: "800px",
});
const inSight = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting && view.rows.has(entry.target))) {
      inSight.unobserve(target);
      drawRow(target);
    }
  },
  { rootMargin: "400px" },
);

let pinned;

/** Thickens a mark's shapes and those of its arguments, wherever they are. */
function light(mark) {
  for (const shape of list.querySelectorAll(".lit")) shape.classList.remove("lit");
  if (!mark) return;
  const fillers = mark.links.map(({ filler }) => `:is(.box, .span)[data-mark="${filler.key}"]`);
  for (const shape of list.querySelectorAll([`[data-mark="${mark.key}"]`, ...fillers].join()))
    shape.classList.add("lit");
}

function pin(mark) {
  light((pinned = mark));
  details.hidden = !mark;
  if (!mark) return;
  const lines = [
    [html("b", {}, mark.id), ` ${describe(mark)}`],
    ...[...mark.attributes.map(nameOf), ...(mark.notes ?? [])].map((note) => [note]),
    mark.confidence !== undefined && [`Confidence${confidenceOf(mark)}`],
    mark.verdict && [badge(mark.verdict), mark.error ? ` ${mark.error}: ${DATA.errors[mark.error]}` : ""],
  ];
  details.replaceChildren(...lines.filter(Boolean).map((line) => html("p", {}, ...line)));
}

/** Scrolls what the keyboard has reached clear of the filters above and the details below. */
function reveal(shape) {
  shape.style.scrollMargin = `${form.offsetHeight + 40}px 0 ${details.offsetHeight + 50}px`;
  shape.scrollIntoView({ block: "nearest" });
}

function offer(name, options) {
  const select = form.elements[name];
  for (const [value, label = value] of options) select.append(html("option", { value }, label));
  select.hidden = !options.length;
}

/** The filters are kept after the address's #, so that a view can be linked to. */
function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const field of form.querySelectorAll("[name]")) {
    field.value = wanted.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  applyFilters();
  const applied = new FormData(form);
  const ignored = [...wanted].filter(([name, value]) => value && applied.get(name) !== value);
  unknown.hidden = !ignored.length;
  unknown.textContent = ignored
    .map(([name, value]) => `The link’s filter “${name}=${value}” is unknown to this page, and was ignored.`)
    .join(" ");
}

function writeAddress() {
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`,
  );
}

function start() {
  const distinct = (key) =>
    [...new Set(MARKS.map((mark) => mark[key]))]
      .filter(Boolean)
      .sort()
      .map((v) => [v]);
  const verdicts = [
    ["wrong", "Missed or spurious"],
    ["missed", "○ Missed"],
    ["spurious", "✗ Spurious"],
    ["right", "✓ Right"],
  ];
  offer(
    "document",
    DATA.documents.map(({ id }) => [id]),
  );
  offer("type", distinct("type"));
  offer("verdict", IS_COMPARING ? verdicts : []);
  offer("error", distinct("error"));
  document.body.classList.toggle("comparing", IS_COMPARING);

  const markAt = (event) => MARKS[event.target.closest("[data-mark]")?.dataset.mark];
  list.addEventListener("pointerover", (event) => light(markAt(event) ?? pinned));
  for (const name of ["click", "focusin"]) list.addEventListener(name, (event) => pin(markAt(event)));
  list.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && reveal(target));
  addEventListener("keydown", (event) => event.key === "Escape" && pin(undefined));
  addEventListener("hashchange", readAddress);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", applyFilters);
  form.addEventListener("input", writeAddress);
  form.addEventListener("reset", () => (location.hash = ""));
  readAddress();

  const redrawInSight = () => view.rows.forEach((_, row) => inSight.observe(row));
  addEventListener("beforeprint", () => {
    for (const row of view.rows.keys()) drawRow(row, PRINT_WIDTH);
    listMore(Infinity, PRINT_WIDTH);
  });
  addEventListener("afterprint", redrawInSight);

  let width = list.clientWidth;
  new ResizeObserver(() => {
    if (width !== (width = list.clientWidth)) redrawInSight();
    // A notebook's frame takes the document's height, up to the max-height that it was given.
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    if (document.documentElement.matches(".framed"))
      requestAnimationFrame(() => frameElement?.style.setProperty("height", `${height}px`));
  }).observe(document.body);
}

start();
