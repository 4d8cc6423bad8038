// Nothing from the source or the service enters this page but as text. The
// cleaned HTML is parsed only in the preview, a frame with every sandbox flag on.

import { $, element, fill } from "./dom.js";
import { clearMarks, showFindings } from "./findings.js";
import { showPreview } from "./preview.js";

const typingPause = 150; // ms
const confirmation = 2500; // ms
const maxDiffBytes = 2_000_000;

// Each named control is kept for as long as the tab is open.
const controls = [...document.querySelectorAll("body [name]")];
const isSwitch = (control) => control.type === "checkbox" || control.type === "radio";
const keyOf = (control) => isSwitch(control) ? `${control.name}=${control.value}` : control.name;

function save() {
  const state = Object.fromEntries(controls.map((c) => [keyOf(c), isSwitch(c) ? c.checked : c.value]));
  let kept = true;
  try {
    sessionStorage.removeItem("playground");
    sessionStorage.setItem("playground", JSON.stringify({ ...state, source: "" }));
    sessionStorage.setItem("playground", JSON.stringify(state));
  } catch {
    kept = false;
  }
  $("source-note").textContent = kept ? "type or paste HTML" : "the browser cannot keep this across a reload";
  window.onbeforeunload = kept ? null : (event) => event.preventDefault();
}

function restore() {
  let state;
  try {
    state = JSON.parse(sessionStorage.getItem("playground"));
  } catch {
    return; // Storage is turned off, which save reports.
  }
  if (!state) return;
  // A policy that is no longer served stays chosen, and is refused. Another must not pass for it.
  if (![...$("policy").options].some((o) => o.value === state.policy)) $("policy").add(new Option(state.policy));
  for (const c of controls) {
    if (keyOf(c) in state) c[isSwitch(c) ? "checked" : "value"] = state[keyOf(c)];
  }
}

// ask returns {source, bytes, text} and the fields of the report or of the refusal.
async function ask(signal) {
  const source = $("source").value, bytes = new TextEncoder().encode(source);
  const query = new URLSearchParams($("place").value);
  query.set("policy", $("policy").value);
  query.set("escape", $("escape").checked);
  const post = (path) => fetch(path, { method: "POST", headers: { "Content-Type": "text/html; charset=utf-8" }, body: bytes, signal });
  const answer = { source, bytes, context: query.get("context") };
  try {
    const report = await (await post(`v1/lint?${query}&diff=${bytes.length <= maxDiffBytes}`)).json();
    if (report.error) return { ...answer, ...report };
    const text = await post(`v1/text?${query}`);
    return { ...answer, ...text.ok ? { ...report, text: await text.text() } : await text.json() };
  } catch {
    return { ...answer, error: { message: "the service did not answer. Is htmlsieve serve still running?" } };
  }
}

// shown is the answer on the page, and pending resolves when the next one is, or is superseded.
let shown, pending, aborter;

function update(delay) {
  aborter?.abort();
  const { signal } = aborter = new AbortController();
  document.body.ariaBusy = "true";
  pending = (async () => {
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal.aborted) return;
    save();
    const answer = await ask(signal);
    if (signal.aborted) return;
    shown = answer;
    pending = null;
    showProblem(answer.error);
    showFindings(answer);
    showOutput();
    document.body.ariaBusy = "false";
  })();
  if (shown) resetCopy();
}

function showProblem(error) {
  $("banner").hidden = !error;
  $("retry").hidden = ![undefined, "busy", "timeout"].includes(error?.code);
  fill($("problem"), error ? [element("b", "", "No output: "), error.message] : []);
}

// folded returns text as nodes, in which a run of blank lines takes one line. Where
// a page's head and scripts were, there can be hundreds.
function folded(text, startsLine = true) {
  return text.split(startsLine ? /(?<=^|\n)(\s*)(?=\n)/ : /(?<=\n)(\s*)(?=\n)/).map((piece, i) => {
    const lines = piece.split("\n").length;
    if (i % 2 === 0 || lines < 3) return piece;
    const blank = element("span", "blank", piece);
    blank.dataset.lines = lines;
    return blank;
  });
}

function diffNodes(diff) {
  return diff.flatMap(({ op, text }, i) => {
    const nodes = folded(text, i === 0 || diff[i - 1].text.endsWith("\n"));
    return op === "equal" ? nodes : fill(element(op === "insert" ? "ins" : "del"), nodes);
  });
}

const view = () => document.querySelector("[name=view]:checked").value;
const copyable = () => view() === "text" ? shown.text : shown.html;

const notes = {
  preview: "Runs nothing and loads nothing, so remote images are missing.",
  html: "Blank lines are folded here. A copy has them all.",
  text: "This is not HTML: escape it like any other text.",
  diff: "What is struck out was removed, and what is underlined was added.",
};

// whyNothing says why the view has nothing to show, if so.
function whyNothing() {
  if (shown.error) return "No output.";
  if (shown.source === "") return "The cleaned HTML will show here.";
  if (view() !== "diff") return copyable().trim() ? "" : `No ${view() === "text" ? "text" : "HTML"} is left.`;
  if (shown.html === shown.source) return "Nothing was changed.";
  return shown.diff ? "" : "This is too long to compare here: use htmlsieve diff.";
}

function showOutput() {
  const nothing = whyNothing(), preview = view() === "preview";
  $("nothing").textContent = nothing;
  $("nothing").hidden = !nothing;
  $("stage").hidden = nothing || !preview;
  $("output").hidden = nothing || preview;
  $("widths").hidden = !preview;
  $("output-note").textContent = nothing ? "" : notes[view()];
  fill($("output"), $("output").hidden ? [] : view() === "diff" ? diffNodes(shown.diff) : folded(copyable()));
  if (!$("stage").hidden) showPreview(shown);
  if (view() === "diff") $("output").scrollTop = ($("output").querySelector("ins, del")?.offsetTop ?? 0) - $("output").clientHeight / 3;
  resetCopy();
}

let copyTimer;

function resetCopy() {
  clearTimeout(copyTimer);
  $("copy").textContent = view() === "text" ? "Copy text" : "Copy HTML";
  // A button that is disabled outright would lose the focus.
  $("copy").ariaDisabled = !pending && !copyable();
}

async function copy() {
  while (pending) await pending;
  if (!copyable()) return;
  let outcome = "Copied ✓";
  try {
    await navigator.clipboard.writeText(copyable());
  } catch {
    // A page has no clipboard unless it is on loopback or https, and the browser may refuse it.
    if (view() !== "text") document.querySelector("[name=view][value=html]").click();
    getSelection().selectAllChildren($("output"));
    outcome = "Press Ctrl+C or ⌘C";
  }
  resetCopy();
  $("copy").textContent = outcome;
  copyTimer = setTimeout(resetCopy, confirmation);
}

$("source").oninput = () => {
  clearMarks($("source").value);
  update(typingPause);
};
$("options").onchange = $("retry").onclick = () => update(0);
$("views").onchange = () => {
  $("output").scrollTop = 0;
  if (shown) showOutput();
};
$("copy").onclick = copy;
addEventListener("pagehide", save);

restore();
clearMarks($("source").value);
update(0);
