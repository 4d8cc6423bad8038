version: 1
elements: {}
drop: [datalist, "svg:defs", "svg:desc", "svg:metadata", "svg:symbol", "svg:title", "math:annotation"]
styles: []
urls:
  link:
    schemes: []
    relative: false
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
