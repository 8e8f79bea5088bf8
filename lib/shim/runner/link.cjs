// A worker's line to the C program that drives it: two FIFOs, read and written synchronously, so
// that nothing is lost when a mutant hangs. Every line sent starts with a token that arrives before
// any test code loads, and is kept here.
"use strict";

const { closeSync, openSync, readSync, writeSync } = require("node:fs");
const path = require("node:path");

const { parse, stringify } = JSON;
const NEWLINE = 10;

/**
 * cJSON refuses NUL and half a surrogate pair.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string"
    ? Buffer.from(value).toString().replaceAll("\0", "\ufffd")
    : value;
}

/** @param {string} folder */
function openLink(folder) {
  const inbox = openSync(path.join(folder, "inbox"), "r");
  const events = openSync(path.join(folder, "events"), "w");
  const chunk = Buffer.allocUnsafe(1 << 16);
  let unread = Buffer.alloc(0);

  /** @returns {any} */
  function receive() {
    while (!unread.includes(NEWLINE)) {
      const count = readSync(inbox, chunk);
      if (count === 0) throw new Error("sidecrew has gone");
      unread = Buffer.concat([unread, chunk.subarray(0, count)]);
    }
    const end = unread.indexOf(NEWLINE);
    const line = unread.toString("utf8", 0, end);
    unread = unread.subarray(end + 1);
    return parse(line);
  }

  const { token } = receive();

  /** @param {object} message */
  function send(message) {
    const quick = stringify(message);
    const text = /\\u(0000|d[89a-f])/.test(quick) ? stringify(message, wellFormed) : quick;
    const line = Buffer.from(`${token}${text}\n`);
    for (let sent = 0; sent < line.length;) sent += writeSync(events, line, sent);
  }

  function close() {
    closeSync(inbox);
    closeSync(events);
  }

  return { receive, send, close };
}

module.exports = { openLink };
