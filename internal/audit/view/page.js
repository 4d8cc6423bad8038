"use strict";
const [kind, rule, text, shown] = ["class", "rule", "text", "shown"].map((id) => document.getElementById(id));
const records = [...document.querySelectorAll(".record")];

function filter() {
  const words = text.value.trim().toLowerCase();
  for (const record of records) {
    record.hidden = !(
      (!kind.value || record.classList.contains(kind.value)) &&
      (!rule.value || record.dataset.rules.split(" ").includes(rule.value)) &&
      (!words || record.textContent.toLowerCase().includes(words))
    );
  }
  shown.value = `${records.filter((record) => !record.hidden).length} of ${records.length} shown`;
}

for (const control of [kind, rule, text]) {
  control.addEventListener("input", filter);
}
for (const button of document.querySelectorAll("button[data-rule]")) {
  button.addEventListener("click", () => {
    kind.value = text.value = "";
    rule.value = button.dataset.rule;
    filter();
    document.getElementById("sample").scrollIntoView();
  });
}
