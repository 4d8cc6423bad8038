// The list of findings, and their marks in the source.

import { $, element, fill } from "./dom.js";

const severities = ["error", "warning", "info"];
const rank = (finding) => severities.indexOf(finding.severity);
// A textarea shows an empty last line, which a pre does only with something on it.
const lastLine = "\n ";

// listed are the findings in the order of the list, and current is the index of the chosen one.
let listed = [], current = -1;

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
  return findings.map((f) => ({ ...f, from: units.get(f.start), to: units.get(f.end), marks: [] }));
}

// markSource lays the text under the textarea. Where findings overlap, the worst
// shows; one with no span is an empty mark, which is drawn as a caret.
function markSource(text, findings) {
  const cuts = [...new Set([0, text.length, ...findings.flatMap((f) => [f.from, f.to])])].sort((a, b) => a - b);
  const pieces = [];
  const add = (from, to, covering) => {
    const piece = text.slice(from, to);
    if (covering.length === 0) return pieces.push(piece);
    const mark = element("mark", severities[Math.min(...covering.map(rank))], piece);
    for (const f of covering) f.marks.push(mark);
    pieces.push(mark);
  };
  cuts.forEach((from, i) => {
    add(from, from, findings.filter((f) => f.from === from && f.to === from));
    if (i + 1 < cuts.length) add(from, cuts[i + 1], findings.filter((f) => f.from <= from && from < f.to));
  });
  fill($("marked"), [...pieces, lastLine]);
}

// clearMarks is for text that has been edited, to which the findings no longer point.
export function clearMarks(text) {
  markSource(text, []);
}

function item(f, index) {
  const li = element("li", f.severity,
    element("b", "", f.severity), element("bdi", "", f.message), element("code", "", `${f.line}:${f.column}`),
    element("small", "", element("bdi", "", f.detail ?? ""), f.detail ? "; " : "", element("bdi", "", f.action)), element("code", "", f.rule));
  Object.assign(li, { id: `finding-${index}`, role: "option", ariaSelected: false });
  li.onclick = () => {
    choose(index);
    $("source-box").scrollIntoView({ block: "nearest" });
  };
  return li;
}

function summary(findings, omitted) {
  const parts = severities.flatMap((severity) => {
    const n = findings.filter((f) => f.severity === severity).length;
    return n ? [`${n.toLocaleString("en")} ${severity}${n > 1 && severity !== "info" ? "s" : ""}`] : [];
  });
  if (omitted) parts.push(`and ${omitted.toLocaleString("en")} more, no worse than these`);
  return parts.join(", ");
}

// showFindings lists the worst first, and then by their place.
export function showFindings({ source, bytes, findings = [], omitted, error }) {
  listed = locate(bytes, findings).sort((a, b) => rank(a) - rank(b));
  current = -1;
  markSource(source, listed);
  fill($("findings"), listed.map(item)).removeAttribute("aria-activedescendant");
  $("findings").dataset.empty = error ? "The source was not checked." : "No findings.";
  $("status").textContent = summary(listed, omitted) + (error && listed.length ? "; the rest was not checked" : "");
}

// choose shows a finding in the source. The focus stays in the list, and the
// caret waits at the finding with nothing selected, so that no key overwrites it.
function choose(index) {
  const flag = (on) => {
    $("findings").children[current].ariaSelected = on;
    for (const mark of listed[current].marks) mark.classList.toggle("current", on);
  };
  if (current >= 0) flag(false);
  current = Math.max(0, Math.min(index, listed.length - 1));
  flag(true);
  const { from, marks: [mark] } = listed[current], li = $("findings").children[current];
  $("findings").setAttribute("aria-activedescendant", li.id);
  li.scrollIntoView({ block: "nearest" });
  if (!mark.isConnected) return;
  $("source").setSelectionRange(from, from);
  $("source-box").scrollTop = mark.offsetTop - $("source-box").clientHeight / 3;
}

// The list is one stop for Tab, and the arrow keys move in it.
$("findings").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity, Enter: 0, " ": 0 }[event.key];
  if (step === undefined || listed.length === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(current + step);
};
