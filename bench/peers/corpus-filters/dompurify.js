// DOMPurify's defaults, for "htmlsieve corpus run --jsonl --command".
"use strict";
const { createInterface } = require("node:readline");
const { JSDOM } = require("jsdom");
const purify = require("dompurify")(new JSDOM("").window);

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify({ html: purify.sanitize(JSON.parse(line).html) }));
});
