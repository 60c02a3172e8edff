// Sends the text to the server, which draws it, and shows the probabilities of the phrase that is pointed at.

const [text, token, login, problem, drawing, detail, heading] =
  ["text", "token", "login", "problem", "drawing", "detail", "phrase"].map((id) => document.getElementById(id));
const SMALLEST_SCALE = 0.55;
let busy = false;
let stale = false;

// One request at a time, so that replies cannot overtake each other and fast typing cannot flood the server.
async function redraw() {
  stale = true;
  if (busy) return;
  busy = true;
  while (stale) {
    stale = false;
    try {
      show(await ask());
      problem.textContent = "";
    } catch (error) {
      show({ sentences: [] });
      problem.textContent = error.message;
    }
  }
  busy = false;
}

async function ask() {
  const model = document.querySelector("[name=model]:checked").value;
  const response = await fetch("draw", {
    method: "POST",
    headers: token.value ? { Authorization: `Bearer ${token.value.replace(/[^!-~]/g, "")}` } : {},
    body: JSON.stringify({ text: text.value, model }),
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.status === 401) {
    login.hidden = false;
    throw new Error("This server needs its token. Type it above.");
  }
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error[0].toUpperCase() + reply.error.slice(1) + ".");
  return reply;
}

function show({ html, sentences }) {
  drawing.innerHTML = sentences.length ? html : ""; // The server has escaped the text.
  detail.hidden = !sentences.length;
  drawing.querySelectorAll("svg").forEach((svg, at) => enliven(svg, sentences[at]));
  if (sentences.length) describe(sentences[0]);
}

function enliven(svg, root) {
  svg.style.minWidth = `${svg.getAttribute("width") * SMALLEST_SCALE}px`;
  const phrases = parentsFirst(root);
  const frame = svg.closest("[tabindex]");
  let chosen = root;

  function choose(phrase) {
    unmark();
    chosen = phrase;
    for (const { node, start, end } of phrases) {
      node.classList.toggle("outside", start < phrase.start || end > phrase.end);
    }
    phrase.node.classList.add("chosen");
    describe(phrase);
  }

  svg.querySelectorAll("[data-start]").forEach((node, at) => {
    phrases[at].node = node;
    node.querySelector("title").remove(); // The panel says more than a tooltip.
    node.onpointerenter = node.onclick = () => choose(phrases[at]);
  });
  frame.setAttribute("role", "application");
  frame.setAttribute("aria-label", "Tree. The arrow keys move between its phrases.");
  frame.onfocus = () => choose(chosen);
  frame.onblur = frame.onmouseleave = unmark;
  frame.onkeydown = (event) => {
    const moves = {
      ArrowUp: chosen.parent,
      ArrowDown: chosen.children[0],
      ArrowLeft: phrases.find((phrase) => phrase.last === chosen.first - 1),
      ArrowRight: phrases.find((phrase) => phrase.first === chosen.last + 1),
      Home: root,
    };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(moves[event.key] ?? chosen);
    chosen.node.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}

// In the order of the picture's nodes; each learns its parent, and the numbers of its first and last word.
function parentsFirst(root) {
  const phrases = [];
  let words = 0;
  for (const waiting = [root]; waiting.length; ) {
    const phrase = waiting.pop();
    phrases.push(phrase);
    phrase.first = words;
    if (!phrase.children.length) words += 1;
    for (const child of [...phrase.children].reverse()) waiting.push(Object.assign(child, { parent: phrase }));
  }
  for (const phrase of [...phrases].reverse()) phrase.last = phrase.children[1]?.last ?? phrase.first;
  return phrases;
}

function unmark() {
  drawing.querySelectorAll(".chosen, .outside").forEach((node) => node.classList.remove("chosen", "outside"));
}

function describe({ text, tag, label, score, probabilities }) {
  const signed = (score > -0.005 ? "+" : "-") + Math.abs(score).toFixed(2);
  heading.querySelector("b").textContent = text;
  heading.querySelector("span").textContent = `${tag} · ${label} ${signed}`;
  detail.querySelectorAll("li").forEach((item, at) => {
    item.querySelector(".percent").textContent = `${Math.round(100 * probabilities[at])}%`;
    item.querySelector("i").style.height = `${100 * probabilities[at]}%`;
  });
}

document.addEventListener("input", redraw);
redraw();
