#!/usr/bin/env node
// usage: with-model.cjs SCRIPT COMMAND...
//
// Runs a command beside a stand-in for a model server on loopback, whose address replaces "@URL"
// in the arguments and is also in $MODEL_URL. SCRIPT is JSON: {models, replies, closed}. Each
// completion takes the next reply, and the last one repeats. Requests are appended to
// requests.ndjson beside SCRIPT.
//
// A second listener, at $DECOY_URL, stands for any place that a request must not reach.
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");

/**
 * @typedef {object} Reply
 * @property {string} [content] what the model says
 * @property {string} [finish] why it stopped
 * @property {number} [status]
 * @property {string} [raw] the whole body, in place of a completion
 * @property {boolean} [stall] never answer
 * @property {string} [once] answer only when the file of this name is not empty
 */

const [scriptPath, ...command] = process.argv.slice(2);
/** @type {{models?: string[], replies?: Reply[], closed?: boolean}} */
const script = JSON.parse(fs.readFileSync(scriptPath, "utf8"));
const { models = ["tiny"], replies = [] } = script;
const log = path.resolve(path.dirname(scriptPath), "requests.ndjson");
let decoyUrl = "";

/**
 * @param {Reply} reply
 * @param {http.ServerResponse} response
 */
function complete(reply, response) {
  if (reply.stall) return;
  if (reply.once && !fs.statSync(reply.once, { throwIfNoEntry: false })?.size) {
    setTimeout(complete, 20, reply, response);
    return;
  }
  const completion = {
    model: models[0],
    choices: [{ message: { content: reply.content }, finish_reason: reply.finish ?? "stop" }],
    usage: { prompt_tokens: 321, completion_tokens: 45 },
  };
  response.writeHead(reply.status ?? 200, { location: decoyUrl });
  response.end(reply.raw ?? JSON.stringify(completion));
}

/** @param {boolean} decoy */
async function listen(decoy) {
  const server = http.createServer(async (request, response) => {
    const { url, headers } = request;
    const body = JSON.parse((await text(request)) || "null");
    fs.appendFileSync(log, JSON.stringify({ decoy, url, key: headers.authorization, body }) + "\n");
    if (url === "/v1/models") response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
    else if (url !== "/v1/chat/completions") response.writeHead(404).end();
    else complete((replies.length > 1 ? replies.shift() : replies[0]) ?? {}, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${port}` };
}

async function main() {
  decoyUrl = (await listen(true)).url;
  const { server, url } = await listen(false);
  if (script.closed) server.close();
  const [program, ...args] = command.map((word) => word.replace("@URL", url));
  const env = { ...process.env, MODEL_URL: url, DECOY_URL: decoyUrl };
  const [status] = await once(spawn(program, args, { stdio: "inherit", env }), "exit");
  process.exit(status ?? 1);
}

main();
