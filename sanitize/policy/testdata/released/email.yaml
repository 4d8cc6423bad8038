version: 1
elements:
  "*":
    attributes:
      aria-hidden: {}
      aria-label: {}
      aria-roledescription: {}
      dir: {values: [ltr, rtl, auto]}
      hidden: {}
      id: {}
      lang: {}
      role: {}
      style: {}
      title: {}
  a:
    attributes:
      href: {}
      name: {}
      target: {values: ["_blank"]}
    force:
      rel: nofollow
    require: ["*"]
  abbr: {}
  acronym: {}
  address: {}
  area:
    attributes:
      alt: {}
      coords: {pattern: '[\d\s,.-]+'}
      href: {}
      rel: {}
      shape: {values: [default, circle, rect, poly]}
    force:
      rel: nofollow
    require: ["*"]
  article: {}
  aside: {}
  b: {}
  bdi: {}
  bdo: {}
  big: {}
  blockquote:
    attributes:
      cite: {}
      type: {values: [cite]}
  body:
    attributes:
      alink: {}
      background: {}
      bgcolor: {}
      bottommargin: {}
      leftmargin: {}
      link: {}
      marginheight: {}
      marginwidth: {}
      rightmargin: {}
      text: {}
      topmargin: {}
      vlink: {}
  br:
    attributes:
      clear: {values: [left, right, all, both, none]}
  caption:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  center: {}
  cite: {}
  code:
    classes: ["language-*"]
  col:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      span: {pattern: '-?\d+'}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  colgroup:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      span: {pattern: '-?\d+'}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  dd: {}
  del:
    attributes:
      cite: {}
      datetime: {pattern: '[\w :.,+-]+'}
  details:
    attributes:
      open: {}
  dfn: {}
  div:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  dl: {}
  dt: {}
  em: {}
  figcaption: {}
  figure: {}
  font:
    attributes:
      color: {}
      face: {}
      size: {}
  footer: {}
  h1:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  h2:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  h3:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  h4:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  h5:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  h6:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  header: {}
  hgroup: {}
  hr:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      color: {}
      noshade: {}
      size: {}
      width: {}
  html: {}
  i: {}
  img:
    attributes:
      align: {values: [left, right, top, texttop, middle, absmiddle, baseline, bottom, absbottom]}
      alt: {}
      border: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      hspace: {pattern: '\d+(\.\d+)?(%|px)?'}
      sizes: {}
      src: {}
      srcset: {}
      usemap: {}
      vspace: {pattern: '\d+(\.\d+)?(%|px)?'}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    require: ["*"]
  ins:
    attributes:
      cite: {}
      datetime: {pattern: '[\w :.,+-]+'}
  kbd: {}
  li:
    attributes:
      type: {values: ["1", a, i, circle, disc, square]}
      value: {pattern: '-?\d+'}
  main: {}
  map:
    attributes:
      name: {}
    require: ["*"]
  mark: {}
  meter:
    attributes:
      high: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      low: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      max: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      min: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      optimum: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      value: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
  nav: {}
  nobr: {}
  ol:
    attributes:
      reversed: {}
      start: {pattern: '-?\d+'}
      type: {values: ["1", a, i, circle, disc, square]}
  p:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
  picture: {}
  pre:
    classes: ["language-*"]
  progress:
    attributes:
      max: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
      value: {pattern: '[-+]?\d*\.?\d+([eE][-+]?\d+)?'}
  q:
    attributes:
      cite: {}
  rp: {}
  rt: {}
  ruby: {}
  s: {}
  samp: {}
  section: {}
  small: {}
  source:
    attributes:
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      media: {}
      sizes: {}
      srcset: {}
      type: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
    require: [srcset]
  span: {}
  strike: {}
  strong: {}
  sub: {}
  summary: {}
  sup: {}
  table:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      border: {}
      bordercolor: {}
      cellpadding: {}
      cellspacing: {}
      frame: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      hspace: {pattern: '\d+(\.\d+)?(%|px)?'}
      rules: {}
      summary: {}
      vspace: {pattern: '\d+(\.\d+)?(%|px)?'}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  tbody:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      valign: {values: [top, middle, bottom, baseline]}
  td:
    attributes:
      abbr: {}
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      colspan: {pattern: '-?\d+'}
      headers: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      nowrap: {}
      rowspan: {pattern: '-?\d+'}
      scope: {values: [row, col, rowgroup, colgroup]}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  tfoot:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      valign: {values: [top, middle, bottom, baseline]}
  th:
    attributes:
      abbr: {}
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      colspan: {pattern: '-?\d+'}
      headers: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      nowrap: {}
      rowspan: {pattern: '-?\d+'}
      scope: {values: [row, col, rowgroup, colgroup]}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  thead:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      valign: {values: [top, middle, bottom, baseline]}
  time:
    attributes:
      datetime: {pattern: '[\w :.,+-]+'}
  tr:
    attributes:
      align: {values: [left, right, center, middle, justify, char]}
      background: {}
      bgcolor: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      valign: {values: [top, middle, bottom, baseline]}
  tt: {}
  u: {}
  ul:
    attributes:
      type: {values: ["1", a, i, circle, disc, square]}
  var: {}
  wbr: {}
drop: [datalist, "svg:defs", "svg:desc", "svg:metadata", "svg:symbol", "svg:title", "math:annotation"]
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
  object-position, opacity, order, orphans, outline, outline-color, outline-offset,
  outline-style, outline-width, overflow, overflow-wrap, overflow-x, overflow-y, padding,
  padding-block, padding-block-end, padding-block-start, padding-bottom, padding-inline,
  padding-inline-end, padding-inline-start, padding-left, padding-right, padding-top,
  page-break-after, page-break-before, page-break-inside, paint-order, place-content,
  place-items, place-self, position, quotes, right, row-gap, ruby-align, ruby-position,
  shape-rendering, stop-color, stop-opacity, stroke, stroke-dasharray, stroke-dashoffset,
  stroke-linecap, stroke-linejoin, stroke-miterlimit, stroke-opacity, stroke-width, tab-size,
  table-layout, text-align, text-align-last, text-anchor, text-combine-upright,
  text-decoration, text-decoration-color, text-decoration-line, text-decoration-skip-ink,
  text-decoration-style, text-decoration-thickness, text-emphasis, text-emphasis-color,
  text-emphasis-position, text-emphasis-style, text-indent, text-justify, text-orientation,
  text-overflow, text-rendering, text-shadow, text-size-adjust, text-transform,
  text-underline-offset, text-underline-position, text-wrap, text-wrap-mode, text-wrap-style,
  top, transform, transform-origin, unicode-bidi, vector-effect, vertical-align, visibility,
  white-space, white-space-collapse, widows, width, word-break, word-spacing, word-wrap,
  writing-mode]
urls:
  link:
    schemes: [http, https, mailto, tel]
    relative: true
    userinfo: false
  media:
    schemes: [http, https, data, cid]
    relative: true
    userinfo: false
    data-types: [image/png, image/jpeg, image/jpg, image/gif, image/webp, image/avif, image/bmp, image/apng]
id-prefix: user-content-
limits:
  input-bytes: 33554432
  depth: 400
  nodes: 4000000
  attributes: 256
  reconstruction: 8
