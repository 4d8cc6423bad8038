version: 1
elements:
  "*":
    attributes:
      dir: {values: [ltr, rtl, auto]}
      id: {}
      lang: {}
      title: {}
  a:
    attributes:
      href: {}
      name: {}
    force:
      rel: nofollow
    require: ["*"]
  abbr: {}
  acronym: {}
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
  blockquote:
    attributes:
      cite: {}
  body: {}
  br: {}
  caption: {}
  cite: {}
  code:
    classes: ["language-*"]
  col:
    attributes:
      align: {values: [left, right, center, justify, char]}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      span: {pattern: '-?\d+'}
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  colgroup:
    attributes:
      align: {values: [left, right, center, justify, char]}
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
  div: {}
  dl: {}
  dt: {}
  em: {}
  figcaption: {}
  figure: {}
  h1: {}
  h2: {}
  h3: {}
  h4: {}
  h5: {}
  h6: {}
  hgroup: {}
  hr: {}
  html: {}
  i: {}
  img:
    attributes:
      align: {values: [left, right, top, texttop, middle, absmiddle, baseline, bottom, absbottom]}
      alt: {}
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      sizes: {}
      src: {}
      srcset: {}
      usemap: {}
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
  ol:
    attributes:
      reversed: {}
      start: {pattern: '-?\d+'}
      type: {values: ["1", a, i, circle, disc, square]}
  p: {}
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
      height: {pattern: '\d+(\.\d+)?(%|px)?'}
      summary: {}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  tbody:
    attributes:
      align: {values: [left, right, center, justify, char]}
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
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  tfoot:
    attributes:
      align: {values: [left, right, center, justify, char]}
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
      valign: {values: [top, middle, bottom, baseline]}
      width: {pattern: '\d+(\.\d+)?(%|px)?'}
  thead:
    attributes:
      align: {values: [left, right, center, justify, char]}
      valign: {values: [top, middle, bottom, baseline]}
  time:
    attributes:
      datetime: {pattern: '[\w :.,+-]+'}
  tr:
    attributes:
      align: {values: [left, right, center, justify, char]}
      valign: {values: [top, middle, bottom, baseline]}
  tt: {}
  u: {}
  ul:
    attributes:
      type: {values: ["1", a, i, circle, disc, square]}
  var: {}
  wbr: {}
drop: [datalist, "svg:defs", "svg:desc", "svg:metadata", "svg:symbol", "svg:title", "math:annotation"]
styles: []
urls:
  link:
    schemes: [http, https, mailto, tel]
    relative: true
    userinfo: false
  media:
    schemes: [http, https, data]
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
