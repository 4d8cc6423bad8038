version: 1
elements:
  a:
    attributes:
      href: {}
      title: {}
    force:
      rel: "nofollow ugc"
      target: "_blank"
  b:
    attributes:
      title: {pattern: '[a-z]{1,2}, #\d'}
  i:
    classes: [note]
  u:
    attributes:
      lang: {pattern: "{a:b}\"#[c]#d"}
      title: {pattern: "x{a:b}\"#[c]#d"}
    force:
      dir: "🎉"
drop: [nav]
styles: []
urls:
  base: "https://example.com/"
  link:
    schemes: [https]
    relative: true
    userinfo: false
  media:
    schemes: []
    relative: false
    userinfo: false
id-prefix: post-
limits:
  input-bytes: 33554432
  depth: 50
  nodes: 900
  attributes: 256
  reconstruction: 8
