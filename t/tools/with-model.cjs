#!/usr/bin/env node
// usage: with-model.cjs SCRIPT COMMAND...
//
// Runs a command beside a stand-in for a model server on loopback, whose address replaces "@URL"
// in the arguments and is also in $MODEL_URL. It speaks OpenAI's API and Anthropic's, on
// $MODEL_PORT if that is set. SCRIPT is a Script, in JSON. Each completion takes the next reply, and
// the last one repeats. Requests are appended to requests.ndjson beside SCRIPT.
//
// A second listener, at $DECOY_URL, stands for any place that a request must not reach.
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { setTimeout: sleep } = require("node:timers/promises");

/**
 * @typedef {object} Reply
 * @property {string} [content] what the model says
 * @property {string} [finish] why it stopped
 * @property {number} [status]
 * @property {string} [raw] the whole body, in place of a completion
 * @property {boolean} [stall] never answer
 * @property {string} [once] answer only when the file of this name is not empty
 * @property {boolean} [hangUp] send half of the body
 * @property {string} [retryAfter]
 * @property {object | null} [usage] in place of the true one
 */

/**
 * @typedef {object} Script
 * @property {string[]} [models]
 * @property {string} [owner] of the models
 * @property {Reply[]} [replies]
 * @property {boolean} [closed] refuse connections
 * @property {number} [context] silently read no more tokens than this
 * @property {number} [bytesPerToken]
 * @property {number} [msPerToken] of an answer
 */

/** @typedef {{model?: string, max_tokens: number, messages: {content: string}[]}} Question */

const [scriptPath, ...command] = process.argv.slice(2);
/** @type {Script} */
const script = JSON.parse(fs.readFileSync(scriptPath, "utf8"));
const { models = ["tiny"], replies = [], context = Infinity, bytesPerToken = 3 } = script;
const log = path.resolve(path.dirname(scriptPath), "requests.ndjson");
let decoyUrl = "";
let inFlight = 0;

/**
 * @param {Reply} reply
 * @param {Question} question
 * @param {boolean} anthropic
 */
function completion({ content, finish, usage }, question, anthropic) {
  const read = Math.min(context, Math.ceil(question.messages[0].content.length / bytesPerToken));
  const written = Math.min(45, question.max_tokens);
  if (anthropic) {
    return {
      model: question.model,
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: content },
      ],
      stop_reason: finish ?? "end_turn",
      usage: usage ?? { input_tokens: read, output_tokens: written },
    };
  }
  return {
    model: models[0],
    choices: [{ message: { content }, finish_reason: finish ?? "stop" }],
    usage: usage === undefined ? { prompt_tokens: read, completion_tokens: written } : usage,
  };
}

/**
 * @param {Question} question
 * @param {boolean} anthropic
 * @param {http.ServerResponse} response
 */
async function complete(question, anthropic, response) {
  const reply = (replies.length > 1 ? replies.shift() : replies[0]) ?? {};
  if (reply.stall) return;
  inFlight++;
  while (reply.once && !fs.statSync(reply.once, { throwIfNoEntry: false })?.size) await sleep(20);
  await sleep((script.msPerToken ?? 0) * Math.min(45, question.max_tokens));
  inFlight--;
  const body = reply.raw ?? JSON.stringify(completion(reply, question, anthropic));
  response.writeHead(reply.status ?? 200, {
    location: decoyUrl,
    "retry-after": reply.retryAfter ?? "0",
  });
  if (reply.hangUp) response.write(body.slice(0, body.length / 2), () => response.destroy());
  else response.end(body);
}

/** @param {boolean} decoy */
async function listen(decoy) {
  const server = http.createServer(async (request, response) => {
    const { url, headers } = request;
    const body = JSON.parse((await text(request)) || "null");
    const key = headers.authorization ?? headers["x-api-key"];
    const version = headers["anthropic-version"];
    const seen = { decoy, url, key, version, body, beside: inFlight, at: Date.now() };
    const data = models.map((id) => ({ id, owned_by: script.owner }));
    fs.appendFileSync(log, JSON.stringify(seen) + "\n");
    if (url === "/v1/models") response.end(JSON.stringify({ data }));
    else if (url === "/v1/chat/completions") await complete(body, false, response);
    else if (url === "/v1/messages") await complete(body, true, response);
    else response.writeHead(404).end();
  });
  await once(
    server.listen(decoy ? 0 : Number(process.env.MODEL_PORT ?? 0), "127.0.0.1"),
    "listening",
  );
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
