// Writes names.txt from the packages that it imports. Install them in any
// folder with npm, and run a copy of this file there: node gen.mjs > names.txt
import bcd from "@mdn/browser-compat-data" with { type: "json" };
import { ariaAttributes } from "aria-attributes";
import { htmlElementAttributes } from "html-element-attributes";
import { htmlTagNames } from "html-tag-names";
import css from "known-css-properties";
import { mathmlTagNames } from "mathml-tag-names";
import { svgElementAttributes } from "svg-element-attributes";
import { svgTagNames } from "svg-tag-names";

const elements = (language) => Object.keys(bcd[language].elements);
const attributes = (language) =>
  [bcd[language].global_attributes, ...Object.values(bcd[language].elements)].flatMap(Object.keys);

const lists = {
  "html-elements": [elements("html"), htmlTagNames],
  "svg-elements": [elements("svg"), svgTagNames],
  "mathml-elements": [elements("mathml"), mathmlTagNames],
  "html-attributes": [attributes("html"), Object.values(htmlElementAttributes), ariaAttributes],
  "svg-attributes": [attributes("svg"), Object.values(svgElementAttributes)],
  "mathml-attributes": [attributes("mathml")],
  "css-properties": [Object.keys(bcd.css.properties), css.all],
};
for (const [list, names] of Object.entries(lists)) {
  // Keys with "_" name features of browsers, and a leading "-" is a vendor's.
  const kept = names.flat(2).map((name) => name.toLowerCase()).filter((name) => /^[a-z][a-z0-9:-]*$/.test(name));
  console.log(`[${list}]\n${[...new Set(kept)].sort().join(" ").replace(/(.{100,}?) /g, "$1\n")}`);
}
