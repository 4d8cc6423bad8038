// Nothing from the source or the service enters this page but as text. The
// cleaned HTML is parsed only in the preview, a frame with every sandbox flag on.

const $ = (id) => document.getElementById(id);
const severities = ["info", "warning", "error"];
const typingPause = 150; // ms
const maxDiffBytes = 300_000;
// A textarea shows an empty last line, which a pre does only with something on it.
const lastLine = "\n ";

function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}

// fill takes more children than a call can have arguments.
function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

// Findings count UTF-8 bytes, and JavaScript counts UTF-16 units. locate gives
// each finding its span in units, from and to, in one walk over the bytes.
function locate(bytes, findings) {
  const offsets = findings.flatMap((f) => [f.start, f.end]).sort((a, b) => a - b);
  const units = new Map();
  let at = 0, count = 0;
  for (const offset of offsets) {
    for (; at < offset; at++) {
      const continues = (bytes[at] & 0xc0) === 0x80;
      if (!continues) count += bytes[at] >= 0xf0 ? 2 : 1;
    }
    units.set(offset, count);
  }
  return findings.map((f) => ({ ...f, from: units.get(f.start), to: units.get(f.end) }));
}

// markSource lays the text under the textarea. Where findings overlap, the worst
// shows; one with no span is an empty mark, which is drawn as a caret.
function markSource(text, findings) {
  const cuts = [...new Set([0, text.length, ...findings.flatMap((f) => [f.from, f.to])])].sort((a, b) => a - b);
  const pieces = [];
  const add = (from, to, covering) => {
    const piece = text.slice(from, to);
    if (covering.length === 0) return pieces.push(piece);
    const worst = Math.max(...covering.map((f) => severities.indexOf(f.severity)));
    const mark = element("mark", severities[worst], piece);
    for (const f of covering) f.mark ??= mark;
    pieces.push(mark);
  };
  cuts.forEach((from, i) => {
    add(from, from, findings.filter((f) => f.from === from && f.to === from));
    if (i + 1 < cuts.length) add(from, cuts[i + 1], findings.filter((f) => f.from <= from && from < f.to));
  });
  fill($("marked"), [...pieces, lastLine]);
}

function findingItem(f) {
  const button = element("button", f.severity,
    element("b", "", f.severity), " ", element("bdi", "", f.message), " ",
    element("code", "", `${f.line}:${f.column} ${f.rule}`),
    element("small", "", element("bdi", "", f.detail ?? ""), f.detail ? "; " : "", element("bdi", "", f.action)));
  button.type = "button";
  button.onclick = () => {
    $("source").focus({ preventScroll: true });
    $("source").setSelectionRange(f.from, f.to);
    f.mark.scrollIntoView({ block: "center" });
  };
  return element("li", "", button);
}

function summary(findings, omitted) {
  const parts = severities.toReversed().flatMap((severity) => {
    const n = findings.filter((f) => f.severity === severity).length;
    return n ? [`${n} ${severity}${n > 1 && severity !== "info" ? "s" : ""}`] : [];
  });
  if (omitted) parts.push(`${omitted} more not shown`);
  return parts.join(", ") || "none";
}

function previewOf(html) {
  const context = new URLSearchParams($("place").value).get("context");
  const opening = { tbody: "<table><tbody>", ul: "<ul>" }[context] ?? "";
  // Chromium connects ahead to the host of a frame or a pressed link, whatever the CSP
  // says. These attributes come first, and so win. In cleaned HTML, each < starts a tag.
  html = html.replace(/<(?:a|area)(?=[^>]*[ :]href=")/g, '$& href="#"').replaceAll("<iframe ", '<iframe srcdoc="" ');
  // With this base, a click on a link asks for a window, which the sandbox denies.
  return `<!doctype html><base target="_blank"><link rel="stylesheet" href="preview.css">${opening}${html}`;
}

function show(text, bytes, { html = "", findings = [], omitted = 0, diff = [], error }) {
  findings = locate(bytes, findings);
  markSource(text, findings);
  fill($("findings"), findings.map(findingItem));
  $("problem").hidden = !error;
  $("problem").textContent = error ? `No output: ${error.message}` : "";
  $("status").textContent = error ? "" : summary(findings, omitted);
  $("output").textContent = html;
  $("diff-note").textContent = bytes.length > maxDiffBytes ? "too long to compare here: use htmlsieve diff"
    : !error && html === text ? "no change" : "";
  fill($("diff"), diff.map((e) => e.op === "equal" ? e.text : element(e.op === "insert" ? "ins" : "del", "", e.text)));
  $("diff").scrollTop = ($("diff").firstElementChild?.offsetTop ?? 0) - $("diff").clientHeight / 3;
  // A new frame each time, as loading into the old one would add to the tab's history.
  const preview = $("preview").cloneNode();
  preview.srcdoc = previewOf(html);
  $("preview").replaceWith(preview);
  document.body.ariaBusy = "false";
}

async function ask(path, init) {
  try {
    return await (await fetch(path, init)).json();
  } catch {
    return { error: { message: "the service did not answer. Is htmlsieve serve still running?" } };
  }
}

let pending, timer;

async function update() {
  const { signal } = pending = new AbortController();
  const text = $("source").value, bytes = new TextEncoder().encode(text);
  const query = new URLSearchParams($("place").value);
  if ($("policy").value) query.set("policy", $("policy").value);
  query.set("escape", $("escape").checked);
  query.set("diff", bytes.length <= maxDiffBytes);
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  const report = await ask(`v1/lint?${query}`, { method: "POST", headers, body: bytes, signal });
  if (!signal.aborted) show(text, bytes, report);
}

function schedule(delay) {
  pending?.abort();
  clearTimeout(timer);
  document.body.ariaBusy = "true";
  timer = setTimeout(update, delay);
}

$("source").oninput = () => {
  markSource($("source").value, []);
  schedule(typingPause);
};
$("options").onchange = () => schedule(0);
$("copy").onclick = async () => {
  getSelection().selectAllChildren($("output"));
  await navigator.clipboard?.writeText($("output").textContent);
};

markSource($("source").value, []);
const { policies = [] } = await ask("v1/policies");
fill($("policy"), policies.map((name) => new Option(name)));
schedule(0);
