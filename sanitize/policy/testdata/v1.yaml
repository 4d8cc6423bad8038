# Every key of version 1. This file must load, and mean the same, in every release.
version: 1
extends: rich

remove:
  elements: [audio, "math:*"]
  attributes:
    "*": [lang]
    a: [title]
  classes:
    code: [language-*]
  styles: [opacity]

drop: [nav, form]

elements:
  a:
    attributes:
      hreflang: {pattern: '[a-z]{2}(-[A-Z]{2})?'}
    force: {rel: nofollow ugc, target: _blank}
  p:
    attributes:
      align: {values: [left, right]}
      data-*: {}
    classes: [note, level-*]
  img:
    force: {loading: lazy}
    require: [src]
  footer: {}

styles: [cursor]

urls:
  base: https://example.com/posts/
  link:
    schemes: [https, mailto]
    relative: true
    deny-hosts: ["*.spam.example"]
    userinfo: true
  media:
    schemes: [https, data]
    relative: false
    allow-hosts: [example.com]
    data-types: [image/gif]
    data-bytes: 6
  block-remote-images: false

iframes:
  hosts: [video.example]
  sandbox: [allow-scripts]

id-prefix: post-

limits:
  input-bytes: 100000
  depth: 50
  nodes: 5000
  attributes: 20
  reconstruction: 4
  output-bytes: 90000
