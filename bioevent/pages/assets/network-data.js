// The page's data, as network.py wrote it, linked up and searchable.

const DATA = JSON.parse(document.getElementById("data").textContent);

/** How each relation is drawn: its sign, its colour's class, and the end of its line. */
const RELATIONS = {
  increases: { sign: "+", colour: "up", head: "arrow" },
  decreases: { sign: "−", colour: "down", head: "bar" },
  regulates: { sign: "±", colour: "unsigned", head: "arrow" },
  binds: { sign: "B", colour: "binding", head: null },
  phosphorylates: { sign: "+P", colour: "modification", head: "arrow" },
  dephosphorylates: { sign: "−P", colour: "modification", head: "arrow" },
  ubiquitinates: { sign: "Ub", colour: "modification", head: "arrow" },
  acetylates: { sign: "Ac", colour: "modification", head: "arrow" },
  methylates: { sign: "Me", colour: "modification", head: "arrow" },
  modifies: { sign: "M", colour: "modification", head: "arrow" },
};

const GREEK = { α: "a", β: "b", γ: "g", δ: "d", ε: "e", ζ: "z", θ: "q", κ: "k" };
const SPELT_OUT = { alpha: "a", beta: "b", gamma: "g", delta: "d", epsilon: "e", zeta: "z", theta: "q", kappa: "k" };

/** A Greek letter becomes the Latin one of gene symbols, so "NF-κB", "NF-kappaB" and "NFkB" are one. */
function searchKey(text) {
  return text
    .toLowerCase()
    .replace(/[\s_‐-―−-]/g, "")
    .replace(/[α-ω]/g, (letter) => GREEK[letter] ?? letter)
    .replace(/alpha|beta|gamma|delta|epsilon|zeta|theta|kappa/g, (name) => SPELT_OUT[name]);
}

const NODES = DATA.nodes.map(([name, identifier, names]) => ({
  name,
  identifier,
  names: names.filter((other) => other !== name),
  keys: [name, identifier, ...names].filter(Boolean).map(searchKey),
  edges: [],
}));

/** The best supported first, as are each node's. */
const EDGES = DATA.edges.map(
  ([from, relation, to, sites, confidence, papers, statements, denying, opposing, evidence]) => {
    const [source, target] = [NODES[from], NODES[to]];
    const edge = { source, relation, target, sites, confidence, papers, statements, denying, opposing, evidence };
    for (const node of new Set([source, target])) node.edges.push(edge);
    return edge;
  },
);

const BY_DEGREE = [...NODES].sort((a, b) => b.edges.length - a.edges.length);

/** Whole symbols first, then whole names, then those that start with the text, then those that hold it. */
function findNodes(text, limit) {
  const wanted = searchKey(text);
  const ranks = [[], [], [], []];
  for (const node of BY_DEGREE) {
    const keys = node.keys.filter((key) => key.includes(wanted));
    if (!keys.length) continue;
    const rank = keys.includes(wanted) ? 1 : keys.some((key) => key.startsWith(wanted)) ? 2 : 3;
    ranks[node.keys[0] === wanted ? 0 : rank].push(node);
  }
  return ranks.flat().slice(0, limit);
}

function readEvidence([stance, paper, confidence, site, sentence, ...offsets]) {
  const spans = [offsets.slice(0, 2), offsets.slice(2)].sort((a, b) => a[0] - b[0]);
  return { stance: DATA.stances[stance], paper, confidence, site, sentence: DATA.sentences[sentence], spans };
}

/** Where to read a paper, if its id tells. A short number is more likely a row's than a PMID. */
function paperLink(paper) {
  if (/^[1-9]\d{5,7}$/.test(paper)) return [`PMID ${paper}`, `https://pubmed.ncbi.nlm.nih.gov/${paper}/`];
  if (/^PMC\d+$/.test(paper)) return [paper, `https://pmc.ncbi.nlm.nih.gov/articles/${paper}/`];
  return [paper, null];
}

function phrase(edge) {
  return `${edge.source.name} ${edge.relation} ${edge.target.name}`;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
