// The controls of the page of interactions. All text enters the page as text, never as markup.

const ROWS_AT_A_TIME = 50;
const STANCE_TITLES = { opposes: "Says the opposite", denies: "Denies it", speculates: "Speculates" };
const $ = (selector) => document.querySelector(selector);
const shown = { node: null, edges: [], edge: null, suggestions: [], suggestion: -1 };

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function signOf(relation) {
  const { sign, colour } = RELATIONS[relation];
  return element("span", { className: `sign ${colour}`, ariaHidden: "true" }, sign);
}

/** The address names the gene, so that Back and bookmarks work. */
function addressOf(node) {
  return `#${encodeURIComponent(node.identifier || node.name)}`;
}

function openNode(node) {
  if (location.hash !== addressOf(node)) history.pushState(null, "", addressOf(node));
  showNode(node);
}

function showNode(node) {
  const relations = new Set([...document.querySelectorAll("#relations :checked")].map((box) => box.value));
  const least = $("#threshold").valueAsNumber;
  const edges = node.edges.filter((edge) => relations.has(edge.relation) && edge.confidence >= least);
  const partners = partnersOf(node, edges);
  const drawn = partners.slice(0, DRAWING.partners);
  Object.assign(shown, { node, edges });

  $("#least output").value = least.toFixed(2);
  $("#name").textContent = node.name;
  const names = node.names.length ? `written ${node.names.slice(0, 4).join(", ")}` : "";
  $("#about").textContent = [node.identifier, names].filter(Boolean).join(" · ");
  const hidden = node.edges.length - edges.length;
  $("#notice").textContent = [
    `${node.name} has ${counted(edges.length, "interaction")} with ${counted(partners.length, "partner")}.`,
    hidden ? `The filters hide ${hidden.toLocaleString("en")} more.` : "",
    edges.length > drawn.reduce((sum, [, each]) => sum + Math.min(each.length, DRAWING.edgesEach), 0)
      ? "The best supported are drawn, and the table has them all."
      : "",
  ].join(" ");
  const goTo = (partner) => (openNode(partner), $("#name").focus());
  $("#drawing").replaceChildren(drawNetwork(node, drawn, { openNode: goTo, openEdge }));
  $("tbody").replaceChildren();
  addRows();
  showEdge(edges.includes(shown.edge) ? shown.edge : edges[0]);
}

function addRows() {
  const first = $("tbody").children.length;
  const rows = shown.edges.slice(first, first + ROWS_AT_A_TIME).map((edge) => {
    const button = element("button", { type: "button" }, signOf(edge.relation), phrase(edge));
    const cells = [button, edge.papers, edge.denying + edge.opposing || "", edge.confidence.toFixed(2)];
    return element("tr", { edge, onclick: () => openEdge(edge) }, ...cells.map((c) => element("td", {}, c)));
  });
  $("tbody").append(...rows);
  $("#more").hidden = first + rows.length === shown.edges.length;
  return rows;
}

/** The focus goes to the sentences, and Escape brings it back. */
function openEdge(edge) {
  const opener = document.activeElement;
  showEdge(edge);
  $("#evidence").onkeydown = (event) => event.key === "Escape" && opener.focus();
  $("#evidence").focus();
}

function showEdge(edge) {
  shown.edge = edge;
  for (const item of document.querySelectorAll(".edge, tbody tr")) item.classList.toggle("open", item.edge === edge);
  const panel = $("#evidence");
  panel.hidden = !edge;
  if (!edge) return;
  const facts = [
    `${counted(edge.statements, "statement")} in ${counted(edge.papers, "paper")}`,
    `confidence ${edge.confidence.toFixed(2)}`,
    edge.sites && `at ${edge.sites.replaceAll(";", ",")}`,
    edge.opposing && `opposed by ${counted(edge.opposing, "paper")}`,
    edge.denying && `denied by ${counted(edge.denying, "paper")}`,
  ];
  const evidence = edge.evidence.map(readEvidence);
  const left = edge.statements - evidence.filter(({ stance }) => stance === "asserts").length;
  const title = element("h2", {}, signOf(edge.relation), phrase(edge));
  panel.replaceChildren(
    element("div", { className: "heading" }, title, element("p", {}, facts.filter(Boolean).join(" · "))),
    element("ol", {}, ...evidence.map(quotation)),
    left ? element("p", { className: "rest" }, `${left.toLocaleString("en")} more are in statements.csv.`) : "",
  );
  panel.scrollTop = 0;
}

function quotation({ stance, paper, confidence, site, sentence, spans }) {
  const pieces = [];
  let position = 0;
  for (const [start, end] of spans) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    pieces.push(sentence.slice(position, from), element("mark", {}, sentence.slice(from, end)));
    position = end;
  }
  const [label, href] = paperLink(paper);
  const source = href ? element("a", { href, target: "_blank", rel: "noreferrer" }, label) : element("span", {}, label);
  const badge = STANCE_TITLES[stance] ? element("b", { className: `stance ${stance}` }, STANCE_TITLES[stance]) : "";
  const figures = element("span", {}, [site, `confidence ${confidence.toFixed(2)}`].filter(Boolean).join(" · "));
  const text = element("blockquote", {}, ...pieces, sentence.slice(position));
  return element("li", {}, text, element("footer", {}, source, figures, badge));
}

function suggest(nodes, chosen = -1) {
  Object.assign(shown, { suggestions: nodes, suggestion: chosen });
  const options = nodes.map((node, index) => {
    const detail = [...node.names.slice(0, 2), counted(node.edges.length, "interaction")].join(" · ");
    const properties = { id: `suggestion-${index}`, role: "option", ariaSelected: `${index === chosen}` };
    // Before the field loses the focus, which closes the list.
    const onmousedown = (event) => (event.preventDefault(), choose(node));
    return element("li", { ...properties, onmousedown }, element("b", {}, node.name), element("span", {}, detail));
  });
  $("#suggestions").replaceChildren(...options);
  $("#suggestions").hidden = !nodes.length;
  $("#gene").ariaExpanded = `${nodes.length > 0}`;
  $("#gene").setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
}

function choose(node) {
  $("#gene").value = "";
  suggest([]);
  openNode(node);
}

function start() {
  if (!NODES.length) {
    $("form").hidden = $("#columns").hidden = true;
    $("#notice").textContent = "No interaction is asserted in these documents.";
    return;
  }
  const present = new Set(EDGES.map((edge) => edge.relation));
  for (const relation of Object.keys(RELATIONS).filter((name) => present.has(name))) {
    const box = element("input", { type: "checkbox", value: relation, checked: true });
    $("#relations").append(element("label", {}, box, signOf(relation), relation));
  }
  $("#relations").onchange = $("#threshold").oninput = () => showNode(shown.node);
  $("#more").onclick = () => addRows()[0].querySelector("button").focus();

  const field = $("#gene");
  field.oninput = field.onclick = () => suggest(findNodes(field.value, 8));
  field.onblur = () => suggest([]);
  field.onkeydown = (event) => {
    if (event.key === "Escape") suggest([]);
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    const nodes = findNodes(field.value, 8);
    const next = event.key === "ArrowDown" ? shown.suggestion + 1 : Math.max(shown.suggestion, 0) - 1;
    suggest(nodes, (next + nodes.length) % nodes.length);
  };
  $("form").onsubmit = (event) => {
    event.preventDefault();
    const node = shown.suggestions[shown.suggestion] ?? (field.value.trim() && findNodes(field.value, 1)[0]);
    if (node) choose(node);
    else if (field.value.trim()) $("#notice").textContent = `No interaction of “${field.value}” is on this page.`;
  };
  window.onpopstate = () => showNode(NODES.find((node) => addressOf(node) === location.hash) ?? BY_DEGREE[0]);
  window.onpopstate();
}

start();
