version: 1
elements:
  "*":
    attributes:
      aria-describedby: {}
      aria-hidden: {}
      aria-label: {}
      aria-labelledby: {}
      dir: {values: [ltr, rtl, auto]}
      hidden: {}
      id: {}
      role: {}
      style: {}
  a:
    attributes:
      href: {}
      hreflang: {pattern: "[a-z]{2}(-[A-Z]{2})?"}
      name: {}
    force:
      rel: "nofollow ugc"
      target: "_blank"
    require: ["*"]
  abbr:
    attributes:
      title: {}
  acronym:
    attributes:
      title: {}
  area:
    attributes:
      alt: {}
      coords: {pattern: '[\d\s,.-]+'}
      href: {}
      rel: {}
      shape: {values: [default, circle, rect, poly]}
      title: {}
    force:
      rel: nofollow
    require: ["*"]
  article:
    attributes:
      title: {}
  aside:
    attributes:
      title: {}
  b:
    attributes:
      title: {}
  bdi:
    attributes:
      title: {}
  bdo:
    attributes:
      title: {}
  blockquote:
    attributes:
      cite: {}
      title: {}
  body:
    attributes:
      title: {}
  br:
    attributes:
      title: {}
  caption:
    attributes:
      title: {}
  cite:
    attributes:
      title: {}
  code:
    attributes:
      data-lang: {}
      title: {}
    classes: ["lang-*", highlight, line, line-numbers, hljs, "hljs-*", "class_", "constant_", "escape_",
      "function_", "inherited__", "invoke__", "language_", shiki, shiki-themes, "pl-*", token,
      keyword, string, comment, number, function, operator, punctuation, boolean, builtin,
      class-name, constant, property, tag, attr-name, attr-value, selector, regex, variable,
      parameter, symbol, inserted, deleted, important, atrule, namespace, block-comment, bold,
      cdata, char, doctype, entity, function-name, italic, prolog, url, c, c1, ch, cm, cp, cpf, cs,
      err, esc, g, gd, ge, ges, gh, gi, go, gp, gr, gs, gt, gu, k, kc, kd, kn, kp, kr, kt, l, ld,
      m, mb, mf, mh, mi, mo, il, n, na, nb, nc, nd, ne, nf, ni, nl, nn, no, nt, nv, nx, bp, fm, py,
      vc, vg, vi, vm, o, ow, p, pm, s, s1, s2, sa, sb, sc, sd, se, sh, si, sr, ss, sx, dl, w, x,
      hll, lineno, linenos, normal, special, chroma, cl, hl, ln, lnt, sourceCode, al, an, at, bn,
      bu, cf, cn, co, cv, do, dt, dv, er, ex, fl, fu, im, in, kw, op, ot, pp, re, st, va, vs, wa]
  col:
    attributes:
      align: {values: [left, right, center, justify, char]}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      span: {pattern: '-?\d+'}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  colgroup:
    attributes:
      align: {values: [left, right, center, justify, char]}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      span: {pattern: '-?\d+'}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  dd:
    attributes:
      title: {}
  del:
    attributes:
      cite: {}
      datetime: {pattern: '[\w :.,+-]+'}
      title: {}
  details:
    attributes:
      open: {}
      title: {}
  dfn:
    attributes:
      title: {}
  div:
    attributes:
      title: {}
    classes: [highlight, "highlight-*", highlighter-rouge, highlighttable, codehilite, chroma, sourceCode,
      "language-*", lntable, lntd, linenos, linenodiv, code, "rouge-*"]
  dl:
    attributes:
      title: {}
  dt:
    attributes:
      title: {}
  em:
    attributes:
      title: {}
  figcaption:
    attributes:
      title: {}
  figure:
    attributes:
      title: {}
    classes: [highlight, "highlight-*", highlighter-rouge, highlighttable, codehilite, chroma, sourceCode,
      "language-*", lntable, lntd, linenos, linenodiv, code, "rouge-*"]
  footer:
    attributes:
      title: {}
  h1:
    attributes:
      title: {}
  h2:
    attributes:
      title: {}
  h3:
    attributes:
      title: {}
  h4:
    attributes:
      title: {}
  h5:
    attributes:
      title: {}
  h6:
    attributes:
      title: {}
  hgroup:
    attributes:
      title: {}
  hr:
    attributes:
      title: {}
  html:
    attributes:
      title: {}
  i:
    attributes:
      title: {}
  img:
    attributes:
      align: {values: [left, right, top, texttop, middle, absmiddle, baseline, bottom, absbottom]}
      alt: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      sizes: {}
      src: {}
      srcset: {}
      title: {}
      usemap: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    force:
      loading: lazy
    require: [src]
  input:
    attributes:
      checked: {}
      title: {}
      type: {values: [checkbox]}
    classes: [task-list-item-checkbox]
    force:
      disabled: ""
    require: [type]
  ins:
    attributes:
      cite: {}
      datetime: {pattern: '[\w :.,+-]+'}
      title: {}
  kbd:
    attributes:
      title: {}
  li:
    attributes:
      title: {}
      type: {values: ["1", a, i, circle, disc, square]}
      value: {pattern: '-?\d+'}
    classes: [task-list, contains-task-list, task-list-item]
  map:
    attributes:
      name: {}
      title: {}
    require: ["*"]
  mark:
    attributes:
      title: {}
  meter:
    attributes:
      high: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      low: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      max: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      min: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      optimum: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      title: {}
      value: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
  mjx-container:
    attributes:
      title: {}
  ol:
    attributes:
      reversed: {}
      start: {pattern: '-?\d+'}
      title: {}
      type: {values: ["1", a, i, circle, disc, square]}
    classes: [task-list, contains-task-list, task-list-item]
  p:
    attributes:
      align: {values: [left, right]}
      "data-*": {}
      title: {}
    classes: [note, "level-*"]
  picture:
    attributes:
      title: {}
  pre:
    attributes:
      data-lang: {}
      tabindex: {values: ["0"]}
      title: {}
    classes: ["language-*", "lang-*", highlight, line, line-numbers, hljs, "hljs-*", "class_", "constant_",
      "escape_", "function_", "inherited__", "invoke__", "language_", shiki, shiki-themes, "pl-*",
      token, keyword, string, comment, number, function, operator, punctuation, boolean, builtin,
      class-name, constant, property, tag, attr-name, attr-value, selector, regex, variable,
      parameter, symbol, inserted, deleted, important, atrule, namespace, block-comment, bold,
      cdata, char, doctype, entity, function-name, italic, prolog, url, c, c1, ch, cm, cp, cpf, cs,
      err, esc, g, gd, ge, ges, gh, gi, go, gp, gr, gs, gt, gu, k, kc, kd, kn, kp, kr, kt, l, ld,
      m, mb, mf, mh, mi, mo, il, n, na, nb, nc, nd, ne, nf, ni, nl, nn, no, nt, nv, nx, bp, fm, py,
      vc, vg, vi, vm, o, ow, p, pm, s, s1, s2, sa, sb, sc, sd, se, sh, si, sr, ss, sx, dl, w, x,
      hll, lineno, linenos, normal, special, chroma, cl, hl, ln, lnt, sourceCode, al, an, at, bn,
      bu, cf, cn, co, cv, do, dt, dv, er, ex, fl, fu, im, in, kw, op, ot, pp, re, st, va, vs, wa]
  progress:
    attributes:
      max: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      title: {}
      value: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
  q:
    attributes:
      cite: {}
      title: {}
  rp:
    attributes:
      title: {}
  rt:
    attributes:
      title: {}
  ruby:
    attributes:
      title: {}
  s:
    attributes:
      title: {}
  samp:
    attributes:
      title: {}
  section:
    attributes:
      title: {}
  small:
    attributes:
      title: {}
  source:
    attributes:
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      media: {}
      sizes: {}
      src: {}
      srcset: {}
      title: {}
      type: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    require: [src, srcset]
  span:
    attributes:
      title: {}
    classes: ["language-*", "lang-*", highlight, line, line-numbers, hljs, "hljs-*", "class_", "constant_",
      "escape_", "function_", "inherited__", "invoke__", "language_", shiki, shiki-themes, "pl-*",
      token, keyword, string, comment, number, function, operator, punctuation, boolean, builtin,
      class-name, constant, property, tag, attr-name, attr-value, selector, regex, variable,
      parameter, symbol, inserted, deleted, important, atrule, namespace, block-comment, bold,
      cdata, char, doctype, entity, function-name, italic, prolog, url, c, c1, ch, cm, cp, cpf, cs,
      err, esc, g, gd, ge, ges, gh, gi, go, gp, gr, gs, gt, gu, k, kc, kd, kn, kp, kr, kt, l, ld,
      m, mb, mf, mh, mi, mo, il, n, na, nb, nc, nd, ne, nf, ni, nl, nn, no, nt, nv, nx, bp, fm, py,
      vc, vg, vi, vm, o, ow, p, pm, s, s1, s2, sa, sb, sc, sd, se, sh, si, sr, ss, sx, dl, w, x,
      hll, lineno, linenos, normal, special, chroma, cl, hl, ln, lnt, sourceCode, al, an, at, bn,
      bu, cf, cn, co, cv, do, dt, dv, er, ex, fl, fu, im, in, kw, op, ot, pp, re, st, va, vs, wa,
      katex, "katex-*", accent, accent-body, accent-full, amsrm, angl, anglpad, arraycolsep, base,
      boldsymbol, boxpad, brace-center, brace-left, brace-right, cancel-lap, cancel-pad,
      cd-arrow-pad, cd-label-left, cd-label-right, cd-vert-arrow, clap, "col-align-*", "delim-size*",
      delimcenter, delimsizing, eqn-num, fbox, fcolorbox, fix, fleqn, fontsize-ensurer, frac-line,
      halfarrow-left, halfarrow-right, hdashline, hide-tail, hline, inner, large-op, leqno, llap,
      mainrm, mathbb, mathbf, mathboldfrak, mathboldsf, mathcal, mathfrak, mathit, mathitsf,
      mathnormal, mathrm, mathscr, mathsf, mathsfit, mathtt, mbin, mclose, mfrac, minner,
      mml-eqn-num, mop, mopen, mord, mover, mpunct, mrel, mspace, msupsub, mtable, mtight,
      mtr-glue, mult, munder, newline, nulldelimiter, op-limits, op-symbol, overline,
      overline-line, pstrut, reflectbox, "reset-size*", rlap, root, rule, size1, size2, size3,
      size4, size5, size6, size7, size8, size9, size10, size11, sizing, small-op, sout, sqrt,
      stretchy, strut, svg-align, textbb, textbf, textboldfrak, textboldsf, textfrak, textit,
      textitsf, textrm, textscr, textsf, texttt, thinbox, underline, underline-line, vbox,
      vertical-separator, vlist, "vlist-*", x-arrow, x-arrow-pad]
  strike:
    attributes:
      title: {}
  strong:
    attributes:
      title: {}
  sub:
    attributes:
      title: {}
  summary:
    attributes:
      title: {}
  sup:
    attributes:
      title: {}
  "svg:*":
    attributes:
      alignment-baseline: {}
      baseline-shift: {}
      clip-path: {}
      clip-rule: {}
      clippathunits: {}
      color: {}
      cx: {}
      cy: {}
      d: {}
      display: {}
      dominant-baseline: {}
      dx: {}
      dy: {}
      fill: {}
      fill-opacity: {}
      fill-rule: {}
      focusable: {}
      font-family: {}
      font-size: {}
      font-style: {}
      font-weight: {}
      fx: {}
      fy: {}
      gradienttransform: {}
      gradientunits: {}
      height: {}
      lengthadjust: {}
      letter-spacing: {}
      marker-end: {}
      marker-mid: {}
      marker-start: {}
      markerheight: {}
      markerunits: {}
      markerwidth: {}
      mask: {}
      maskcontentunits: {}
      maskunits: {}
      offset: {}
      opacity: {}
      orient: {}
      overflow: {}
      paint-order: {}
      pathlength: {}
      patterncontentunits: {}
      patterntransform: {}
      patternunits: {}
      points: {}
      preserveaspectratio: {}
      r: {}
      refx: {}
      refy: {}
      rotate: {}
      rx: {}
      ry: {}
      shape-rendering: {}
      spreadmethod: {}
      startoffset: {}
      stop-color: {}
      stop-opacity: {}
      stroke: {}
      stroke-dasharray: {}
      stroke-dashoffset: {}
      stroke-linecap: {}
      stroke-linejoin: {}
      stroke-miterlimit: {}
      stroke-opacity: {}
      stroke-width: {}
      text-anchor: {}
      text-decoration: {}
      textlength: {}
      transform: {}
      vector-effect: {}
      viewbox: {}
      visibility: {}
      width: {}
      x: {}
      x1: {}
      x2: {}
      "xml:space": {}
      y: {}
      y1: {}
      y2: {}
  "svg:a":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
    force:
      rel: nofollow
  "svg:circle":
    attributes:
      title: {}
  "svg:clippath":
    attributes:
      title: {}
  "svg:defs":
    attributes:
      title: {}
  "svg:desc":
    attributes:
      title: {}
  "svg:ellipse":
    attributes:
      title: {}
  "svg:g":
    attributes:
      title: {}
  "svg:image":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  "svg:line":
    attributes:
      title: {}
  "svg:lineargradient":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  "svg:marker":
    attributes:
      title: {}
  "svg:mask":
    attributes:
      title: {}
  "svg:path":
    attributes:
      title: {}
  "svg:pattern":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  "svg:polygon":
    attributes:
      title: {}
  "svg:polyline":
    attributes:
      title: {}
  "svg:radialgradient":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  "svg:rect":
    attributes:
      title: {}
  "svg:stop":
    attributes:
      title: {}
  "svg:svg":
    attributes:
      title: {}
      xmlns: {values: ["http://www.w3.org/2000/svg"]}
  "svg:symbol":
    attributes:
      title: {}
  "svg:text":
    attributes:
      title: {}
  "svg:textpath":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  "svg:title":
    attributes:
      title: {}
  "svg:tspan":
    attributes:
      title: {}
  "svg:use":
    attributes:
      href: {}
      title: {}
      "xlink:href": {}
  table:
    attributes:
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      summary: {}
      title: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    classes: [highlight, "highlight-*", highlighter-rouge, highlighttable, codehilite, chroma, sourceCode,
      "language-*", lntable, lntd, linenos, linenodiv, code, "rouge-*"]
  tbody:
    attributes:
      align: {values: [left, right, center, justify, char]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
  td:
    attributes:
      abbr: {}
      align: {values: [left, right, center, justify, char]}
      colspan: {pattern: '-?\d+'}
      headers: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      nowrap: {}
      rowspan: {pattern: '-?\d+'}
      scope: {values: [row, col, rowgroup, colgroup]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    classes: [highlight, "highlight-*", highlighter-rouge, highlighttable, codehilite, chroma, sourceCode,
      "language-*", lntable, lntd, linenos, linenodiv, code, "rouge-*"]
  tfoot:
    attributes:
      align: {values: [left, right, center, justify, char]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
  th:
    attributes:
      abbr: {}
      align: {values: [left, right, center, justify, char]}
      colspan: {pattern: '-?\d+'}
      headers: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      nowrap: {}
      rowspan: {pattern: '-?\d+'}
      scope: {values: [row, col, rowgroup, colgroup]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  thead:
    attributes:
      align: {values: [left, right, center, justify, char]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
  time:
    attributes:
      datetime: {pattern: '[\w :.,+-]+'}
      title: {}
  tr:
    attributes:
      align: {values: [left, right, center, justify, char]}
      title: {}
      valign: {values: [top, middle, bottom, baseline]}
  track:
    attributes:
      default: {}
      kind: {}
      label: {}
      src: {}
      srclang: {}
      title: {}
    require: [src, srcset]
  tt:
    attributes:
      title: {}
  u:
    attributes:
      title: {}
  ul:
    attributes:
      title: {}
      type: {values: ["1", a, i, circle, disc, square]}
    classes: [task-list, contains-task-list, task-list-item]
  var:
    attributes:
      title: {}
  video:
    attributes:
      controls: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      loop: {}
      muted: {}
      playsinline: {}
      poster: {}
      preload: {values: [none, metadata]}
      src: {}
      title: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  wbr:
    attributes:
      title: {}
drop: [datalist, "svg:metadata", "math:annotation", nav, form]
styles: ["-moz-border-radius", "-ms-interpolation-mode", "-ms-text-size-adjust",
  "-webkit-border-radius", "-webkit-font-smoothing", "-webkit-text-size-adjust", align-content,
  align-items, align-self, alignment-baseline, aspect-ratio, background, background-clip,
  background-color, background-image, background-origin, background-position,
  background-position-x, background-position-y, background-repeat, background-size,
  baseline-shift, block-size, border, border-block, border-block-color, border-block-end,
  border-block-end-color, border-block-end-style, border-block-end-width, border-block-start,
  border-block-start-color, border-block-start-style, border-block-start-width,
  border-block-style, border-block-width, border-bottom, border-bottom-color,
  border-bottom-left-radius, border-bottom-right-radius, border-bottom-style,
  border-bottom-width, border-collapse, border-color, border-inline, border-inline-color,
  border-inline-end, border-inline-end-color, border-inline-end-style, border-inline-end-width,
  border-inline-start, border-inline-start-color, border-inline-start-style,
  border-inline-start-width, border-inline-style, border-inline-width, border-left,
  border-left-color, border-left-style, border-left-width, border-radius, border-right,
  border-right-color, border-right-style, border-right-width, border-spacing, border-style,
  border-top, border-top-color, border-top-left-radius, border-top-right-radius,
  border-top-style, border-top-width, border-width, bottom, box-shadow, box-sizing,
  break-after, break-before, break-inside, caption-side, clear, clip, clip-path, clip-rule,
  color, color-scheme, column-count, column-gap, column-rule, column-rule-color,
  column-rule-style, column-rule-width, column-span, column-width, columns, direction, display,
  dominant-baseline, empty-cells, fill, fill-opacity, fill-rule, flex, flex-basis,
  flex-direction, flex-flow, flex-grow, flex-shrink, flex-wrap, float, font, font-family,
  font-feature-settings, font-kerning, font-optical-sizing, font-size, font-stretch,
  font-style, font-variant, font-variant-caps, font-variant-east-asian, font-variant-ligatures,
  font-variant-numeric, font-variant-position, font-variation-settings, font-weight, gap,
  grid-area, grid-auto-columns, grid-auto-flow, grid-auto-rows, grid-column, grid-column-end,
  grid-column-start, grid-row, grid-row-end, grid-row-start, grid-template-areas,
  grid-template-columns, grid-template-rows, height, hyphens, image-rendering, inline-size,
  justify-content, justify-items, justify-self, left, letter-spacing, line-break, line-height,
  list-style, list-style-image, list-style-position, list-style-type, margin, margin-block,
  margin-block-end, margin-block-start, margin-bottom, margin-inline, margin-inline-end,
  margin-inline-start, margin-left, margin-right, margin-top, marker, marker-end, marker-mid,
  marker-start, math-depth, math-shift, math-style, max-block-size, max-height,
  max-inline-size, max-width, min-block-size, min-height, min-inline-size, min-width, mso-hide,
  mso-line-height-rule, mso-padding-alt, mso-table-lspace, mso-table-rspace, object-fit,
  object-position, order, orphans, outline, outline-color, outline-offset, outline-style,
  outline-width, overflow, overflow-wrap, overflow-x, overflow-y, padding, padding-block,
  padding-block-end, padding-block-start, padding-bottom, padding-inline, padding-inline-end,
  padding-inline-start, padding-left, padding-right, padding-top, page-break-after,
  page-break-before, page-break-inside, paint-order, place-content, place-items, place-self,
  position, quotes, right, row-gap, ruby-align, ruby-position, shape-rendering, stop-color,
  stop-opacity, stroke, stroke-dasharray, stroke-dashoffset, stroke-linecap, stroke-linejoin,
  stroke-miterlimit, stroke-opacity, stroke-width, tab-size, table-layout, text-align,
  text-align-last, text-anchor, text-combine-upright, text-decoration, text-decoration-color,
  text-decoration-line, text-decoration-skip-ink, text-decoration-style,
  text-decoration-thickness, text-emphasis, text-emphasis-color, text-emphasis-position,
  text-emphasis-style, text-indent, text-justify, text-orientation, text-overflow,
  text-rendering, text-shadow, text-size-adjust, text-transform, text-underline-offset,
  text-underline-position, text-wrap, text-wrap-mode, text-wrap-style, top, transform,
  transform-origin, unicode-bidi, vector-effect, vertical-align, visibility, white-space,
  white-space-collapse, widows, width, word-break, word-spacing, word-wrap, writing-mode,
  "--shiki-light", "--shiki-light-bg", "--shiki-light-font-style", "--shiki-light-font-weight",
  "--shiki-light-text-decoration", "--shiki-dark", "--shiki-dark-bg", "--shiki-dark-font-style",
  "--shiki-dark-font-weight", "--shiki-dark-text-decoration", cursor]
urls:
  base: "https://example.com/posts/"
  link:
    schemes: [https, mailto]
    relative: true
    deny-hosts: ["*.spam.example"]
    userinfo: true
  media:
    schemes: [https, data]
    relative: false
    allow-hosts: ["example.com"]
    userinfo: false
    data-types: [image/gif]
    data-bytes: 6
iframes:
  hosts: ["video.example"]
  sandbox: [allow-scripts]
id-prefix: post-
limits:
  input-bytes: 100000
  depth: 50
  nodes: 5000
  attributes: 20
  reconstruction: 4
  output-bytes: 90000
