"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// No style opens a details element in every browser.
let opened = [];
addEventListener("beforeprint", () => {
  opened.push(...all("details:not([open])"));
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
  opened = [];
});

if (document.getElementById("sample")) startFilters();

// The filters live in the address, so that Back, a reload and a bookmark restore them.
function startFilters() {
  const [kind, rule, text, heading, shown, rest, narrow] =
    ["class", "rule", "text", "sample", "shown", "rest", "narrow"].map((id) => document.getElementById(id));
  const controls = [kind, rule, text];
  const links = all("a[data-filter]");
  const hosts = new Map(all("a[data-records]").map((link) => [link.textContent, link]));
  const records = all(".record").map((element) => ({
    element,
    rules: all("[data-rule]", element),
    hosts: element.querySelector(".hosts")?.textContent.split(" ") ?? [],
    text: element.textContent.toLowerCase(),
  }));

  function filter() {
    const words = text.value.trim().toLowerCase();
    const host = hosts.get(words);
    const focused = document.activeElement.closest(".record");
    for (const record of records) {
      for (const list of record.rules) list.hidden = rule.value !== "" && list.dataset.rule !== rule.value;
      record.element.hidden = !(
        (!kind.value || record.element.classList.contains(kind.value)) &&
        (!rule.value || record.rules.some((list) => !list.hidden)) &&
        (host ? record.hosts.includes(words) : record.text.includes(words))
      );
    }
    if (focused?.hidden) heading.focus();

    // The audit counted the records of each class, rule and host, but not of two at once.
    const chosen = [kind.value && kind.selectedOptions[0], rule.value && rule.selectedOptions[0], words && (host ?? text)].filter(Boolean);
    const total = chosen.length > 1 ? NaN : Number((chosen[0] ?? kind.options[0]).dataset.records);
    const count = records.filter((record) => !record.element.hidden).length;
    const of = (n) => `Showing ${count.toLocaleString("en")} of ${n.toLocaleString("en")}`;
    shown.textContent = Number.isNaN(total)
      ? `${of(records.length)} in the sample. Records and text that the sample leaves out were not searched.`
      : `${of(total)} ${total === 1 ? "record" : "records"}.`;
    rest.hidden = count === total;
    narrow.textContent = commandEnd(words, host);
  }

  function commandEnd(words, isHost) {
    const grep = (pattern) => ` | grep -F '${pattern.replaceAll("'", "'\\''")}'`;
    const field = (key, value) => grep(`"${key}":${JSON.stringify(value)}`);
    if (isHost) return " --hosts" + field("host", words);
    if (rule.value) return field("rule", rule.value);
    if (kind.value === "differs") return ` ${kind.selectedOptions[0].dataset.flag}${field("rule", "against")}`;
    return kind.value ? field("severity", kind.value) : "";
  }

  // typing says that the last entry of the history is an unfinished search.
  let typing = false;
  function restore() {
    const saved = new URLSearchParams(location.hash.slice(1));
    for (const control of controls) {
      control.value = saved.get(control.id) ?? "";
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    typing = false;
    filter();
  }

  for (const control of controls) {
    control.addEventListener(control === text ? "input" : "change", () => {
      const saved = new URLSearchParams(controls.filter((c) => c.value).map((c) => [c.id, c.value]));
      filter();
      history[typing && control === text ? "replaceState" : "pushState"](null, "", `#${saved}`);
      typing = control === text;
    });
  }
  links.forEach((link, index) => link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.replaceState({ link: index }, "");
    history.pushState(null, "", link.hash);
    restore();
    heading.focus();
    heading.scrollIntoView();
  }));
  addEventListener("popstate", (event) => {
    restore();
    links[event.state?.link]?.focus();
  });
  restore();
  if (location.hash.includes("=")) heading.scrollIntoView();
}
