// Serves DOMPurify's defaults on a Unix socket, for "htmlsieve corpus run --command curl...".
// Loading jsdom takes far longer than a cleaning, so it is loaded once.
//
// usage: node dompurify.js SOCKET
"use strict";
const http = require("node:http");
const vm = require("node:vm");
const { buffer } = require("node:stream/consumers");
const createDOMPurify = require("dompurify");
const { JSDOM } = require("jsdom");

// Just under the corpus's limit, so that a slow case does not delay the next one.
const timeout = 4500;
const create = () => createDOMPurify(new JSDOM("").window);
let purify = create();

http
  .createServer(async (request, response) => {
    const input = (await buffer(request)).toString();
    try {
      response.end(vm.runInNewContext("clean()", { clean: () => purify.sanitize(input) }, { timeout }));
    } catch (error) {
      purify = create();
      response.writeHead(500).end(String(error));
    }
  })
  .listen(process.argv[2]);
