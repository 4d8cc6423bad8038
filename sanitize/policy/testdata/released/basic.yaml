version: 1
elements:
  "*":
    attributes:
      dir: {values: [ltr, rtl, auto]}
      lang: {}
      title: {}
  a:
    attributes:
      href: {}
    force:
      rel: nofollow
    require: ["*"]
  abbr: {}
  b: {}
  blockquote:
    attributes:
      cite: {}
  br: {}
  cite: {}
  code:
    classes: ["language-*"]
  dd: {}
  del:
    attributes:
      cite: {}
  dl: {}
  dt: {}
  em: {}
  i: {}
  ins:
    attributes:
      cite: {}
  kbd: {}
  li:
    attributes:
      type: {values: ["1", a, i, circle, disc, square]}
      value: {pattern: '-?\d+'}
  mark: {}
  ol:
    attributes:
      reversed: {}
      start: {pattern: '-?\d+'}
      type: {values: ["1", a, i, circle, disc, square]}
  p: {}
  pre:
    classes: ["language-*"]
  q:
    attributes:
      cite: {}
  s: {}
  samp: {}
  small: {}
  strike: {}
  strong: {}
  sub: {}
  sup: {}
  u: {}
  ul:
    attributes:
      type: {values: ["1", a, i, circle, disc, square]}
  var: {}
drop: [datalist, "svg:defs", "svg:desc", "svg:metadata", "svg:symbol", "svg:title", "math:annotation"]
styles: []
urls:
  link:
    schemes: [http, https, mailto, tel]
    relative: true
    userinfo: false
  media:
    schemes: []
    relative: false
    userinfo: false
id-prefix: user-content-
limits:
  input-bytes: 33554432
  depth: 400
  nodes: 4000000
  attributes: 256
  reconstruction: 8
