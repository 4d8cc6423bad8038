import { $ } from "./dom.js";

// The frame has the page's policy and this one, which closes our own origin too. With
// the base, a click on a link asks for a window, which the sandbox denies. The
// rules have no specificity, so that any of the content's win.
const head = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<base target="_blank">
<style>
:where(body) { margin: 16px; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
:where(body > :first-child) { margin-top: 0; }
:where(img, video) { max-width: 100%; }
:where(pre) { overflow: auto; }
</style>`;

export function showPreview({ html, context }) {
  // Chromium connects ahead to the host of a frame or a pressed link, whatever the CSP
  // says. These attributes come first, and so win. In cleaned HTML, each < starts a tag.
  html = html.replace(/<(?:a|area)(?= )(?=[^>]*[ :]href=")/g, '$& href="#"').replaceAll("<iframe ", '<iframe srcdoc="" ');
  const srcdoc = head + ({ tbody: "<table><tbody>", ul: "<ul>" }[context] ?? "") + html;
  if (srcdoc === $("preview").srcdoc) return;
  // A new frame each time, as loading into the old one would add to the tab's history.
  const preview = $("preview").cloneNode();
  preview.srcdoc = srcdoc;
  $("preview").replaceWith(preview);
}
