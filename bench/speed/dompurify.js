// Print the least seconds that DOMPurify takes over the JSON list of documents on standard input.
const { JSDOM } = require("jsdom");
const docs = JSON.parse(require("fs").readFileSync(0, "utf8"));
const times = [0, 1, 2].map(() => {
  const purify = require("dompurify")(new JSDOM("").window);
  const start = performance.now();
  for (const doc of docs) purify.sanitize(doc);
  return (performance.now() - start) / 1000;
});
console.log(Math.min(...times));
