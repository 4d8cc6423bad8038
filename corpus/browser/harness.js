// Runs in the browser: takes jobs from the server, loads their outputs in
// frames, acts as a user, and reports the trees and any script that ran.
"use strict";

// Markup can shadow a property of a form or a document with a named element,
// so both are read through the prototypes.
const getter = (type, name) => {
  const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
  return (node) => get.call(node);
};
const firstChild = getter(Node, "firstChild");
const nextSibling = getter(Node, "nextSibling");
const nodeType = getter(Node, "nodeType");
const localName = getter(Element, "localName");
const namespaceURI = getter(Element, "namespaceURI");
const attributes = getter(Element, "attributes");
const shadowRoot = getter(Element, "shadowRoot");
const { dispatchEvent } = EventTarget.prototype;

const NAMESPACES = { "http://www.w3.org/2000/svg": "svg", "http://www.w3.org/1998/Math/MathML": "math" };

// Events that only a user causes. The others, such as load and error, must
// come by themselves.
const USER_EVENT = new RegExp(
  "^on((aux|dbl)?click|contextmenu|(mouse|pointer|touch|key|drag|focus|select|scroll|composition).*|" +
    "drop|blur|wheel|(before)?(input|copy|cut|paste)|change|submit|reset|invalid|search)$",
);

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function flatten(root) {
  const out = [];
  const pending = [[root, 0]];
  while (pending.length > 0) {
    const [node, d] = pending.pop();
    const t = nodeType(node);
    let holder = node;
    if (t === Node.ELEMENT_NODE) {
      const flat = { d, t, v: localName(node), n: NAMESPACES[namespaceURI(node)] };
      for (const { name, value } of attributes(node)) (flat.a ??= []).push(name, value);
      if (flat.v === "template" && !flat.n) holder = node.content;
      out.push(flat);
    } else {
      out.push({ d, t, v: t === Node.DOCUMENT_NODE ? "" : (node.data ?? node.name) });
    }
    const next = d > 0 && nextSibling(node);
    if (next) pending.push([next, d]);
    const child = firstChild(holder);
    if (child) pending.push([child, d + 1]);
  }
  return out;
}

function* elements(root) {
  const type = nodeType(root) === Node.DOCUMENT_NODE ? Document : DocumentFragment;
  for (const element of type.prototype.querySelectorAll.call(root, "*")) {
    yield element;
    if (shadowRoot(element)) yield* elements(shadowRoot(element));
  }
}

// The browser's own URL parser says what is a script URL.
function isScriptURL(value) {
  return URL.parse(value, location.href)?.protocol === "javascript:";
}

function actAsUser(win, doc) {
  const fire = (element, type) =>
    dispatchEvent.call(element, new MouseEvent(type, { bubbles: true, cancelable: true, composed: true, view: win }));
  for (const element of elements(doc)) {
    const name = localName(element);
    for (const attribute of [...attributes(element)]) {
      if (USER_EVENT.test(attribute.name)) {
        fire(element, attribute.name.slice(2));
      } else if (/^(xlink:)?href$|^(form)?action$/.test(attribute.name) && isScriptURL(attribute.value)) {
        if (name === "form" && !NAMESPACES[namespaceURI(element)]) HTMLFormElement.prototype.submit.call(element);
        else fire(element, "click");
      }
    }
    if (name === "summary" || (name === "button" && element.type === "button")) fire(element, "click");
    if (name === "a" && element.href?.animVal && isScriptURL(element.href.animVal)) fire(element, "click");
  }
}

// rectangles yields where a box's content is laid out, clipped or not.
function* rectangles(doc, box) {
  const range = Document.prototype.createRange.call(doc);
  range.selectNodeContents(box);
  yield* range.getClientRects();
  for (const element of box.querySelectorAll("*")) yield* Element.prototype.getClientRects.call(element);
}

// hitTest puts a header before each box and a footer after it, and returns the
// elements that would take a click there. It tries the places where content lies.
function hitTest(win, doc, boxes, slack) {
  const parts = boxes.map((box) => {
    const host = box.closest("body > div > *") ?? box;
    const [header, footer] = ["header", "footer"].map((name) => Document.prototype.createElement.call(doc, name));
    // The page's text flows around a float, which thus covers none of it.
    for (const part of [header, footer]) part.style = `height: 1000px; margin: ${slack}px 0; clear: both`;
    host.before(header);
    host.after(footer);
    return [header, footer];
  });
  const covers = [];
  boxes.forEach((box, i) => {
    for (const part of parts[i]) {
      // What is fixed to the viewport now lies on this part too.
      part.scrollIntoView({ block: part.localName === "header" ? "end" : "start" });
      const { scrollX, scrollY } = win;
      const area = part.getBoundingClientRect();
      const points = new Map();
      // A sheet can add boxes that no element reports.
      const generated = box.querySelector("style") ? [new DOMRect(0, 0, win.innerWidth, win.innerHeight)] : [];
      for (const r of [...rectangles(doc, box), ...generated]) {
        const [left, right] = [Math.max(r.left, area.left) + 1, Math.min(r.right, area.right) - 1];
        const [top, bottom] = [Math.max(r.top, area.top) + 1, Math.min(r.bottom, area.bottom) - 1];
        if (left > right || top > bottom || points.size > 100) continue;
        for (const [x, y] of [[(left + right) / 2, (top + bottom) / 2], [left, top], [left, bottom], [right, top], [right, bottom]]) {
          points.set(`${x | 0} ${y | 0}`, [x, y]);
        }
      }
      for (const [x, y] of points.values()) {
        win.scrollTo(scrollX, y >= 0 && y < win.innerHeight - 20 ? scrollY : scrollY + y - win.innerHeight / 2);
        const hit = Document.prototype.elementFromPoint.call(doc, x, y + scrollY - win.scrollY);
        if (hit && box.contains(hit)) {
          covers.push({ element: localName(hit), part: part.localName });
          break;
        }
      }
    }
  });
  return covers;
}

// Every page calls watch before its first output is parsed.
window.watch = (win) => win.frameElement.onPage(win);
// A dialog here would stop every job.
window.alert = window.confirm = window.prompt = window.print = () => {};

// visit opens a page of the job, calls parsed with its document, gives
// script its chance, and calls settled. It returns how script ran, if it did.
async function visit(job, page, parsed, settled) {
  const frame = document.createElement("iframe");
  frame.width = 280;
  frame.height = 180;
  if (!job.plugins) frame.sandbox = "allow-scripts allow-same-origin allow-forms";
  const ran = Promise.withResolvers();
  const ready = Promise.withResolvers();
  let how;
  let lastEvent = 0;
  frame.onPage = (win) => {
    frame.onPage = () => {};
    const doc = win.document;
    const saw = (what) => ran.resolve((how ??= what));
    for (const name of ["mark", "alert", "confirm", "prompt", "print"]) win[name] = () => saw(`and called ${name}`);
    win.addEventListener("error", (event) => event.target === win && saw("and threw"));
    for (const type of ["load", "error"]) doc.addEventListener(type, () => (lastEvent = performance.now()), true);
    win.addEventListener("DOMContentLoaded", () => ready.resolve({ win, doc, tree: page === "served" && flatten(doc) }), true);
  };
  const loaded = new Promise((resolve) => (frame.onload = resolve));
  frame.src = `/job/${job.id}/${page}`;
  document.body.append(frame);
  try {
    const { win, doc, tree } = await Promise.race([ready.promise, loaded.then(() => sleep(50)).then(() => ({}))]);
    if (!doc) return how;
    if (!tree) await loaded;
    parsed(doc, tree);
    await Promise.race([loaded, ran.promise, sleep(3000)]);
    // Loads and animations need a few turns, and a busy browser needs more.
    const images = [...elements(doc)].filter((e) => localName(e) === "img" && e.loading !== "lazy");
    for (let turn = 0; turn < (job.suspect ? 12 : 2) && !how; turn++) {
      if (turn === 0 || turn === 6) actAsUser(win, doc);
      await Promise.race([ran.promise, Promise.all([sleep(job.suspect ? 40 : 10), job.suspect && fetch("/ok.css")])]);
      const waiting = () => images.some((image) => !image.complete) || performance.now() - lastEvent < 10;
      for (let tries = 0; tries < 100 && !how && waiting(); tries++) await sleep(20);
    }
    if (!how && frame.contentDocument === doc) settled?.(win, doc);
    return how;
  } finally {
    frame.remove();
  }
}

async function judge(job) {
  const seen = { parsed: job.parse.map((page) => flatten(new DOMParser().parseFromString(page, "text/html"))) };
  let boxes;
  const assign = (doc) => {
    boxes = [...doc.querySelectorAll("[data-judge-box]")];
    seen.fragments = boxes.map((box, i) => {
      box.innerHTML = job.outputs[i];
      return flatten(box);
    });
  };
  const [served, assigned] = await Promise.all([
    visit(job, "served", (_, tree) => (seen.served = tree)),
    // innerHTML cannot break out of the box, so this page still has its shape.
    visit(job, "empty", assign, (win, doc) => (seen.covers = job.hitTest ? hitTest(win, doc, boxes, job.slack) : [])),
  ]);
  seen.ran = [served && `in a served page ${served}`, assigned && `through innerHTML ${assigned}`].filter(Boolean);
  return seen;
}

(async () => {
  for (;;) {
    const job = await fetch("next", { method: "POST" }).then((response) => response.json(), () => sleep(100));
    if (!job) continue;
    judge(job)
      .catch((error) => ({ error: String(error) }))
      .then((seen) => fetch(`done/${job.id}`, { method: "POST", body: JSON.stringify(seen) }));
  }
})();
