#!/usr/bin/env node
// usage: with-hub.cjs FOLDER COMMAND...
//
// Runs a command with $HF_ENDPOINT set to a stand-in for Hugging Face on loopback, where every
// repository holds the files of FOLDER. $HUB_FAULT may be "hang-up" (send half of each file),
// "corrupt", "no-ranges" or "forbidden". Downloads are appended to ./downloads, with their ranges.
"use strict";

const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { spawn } = require("node:child_process");
const { createHash } = require("node:crypto");
const { once } = require("node:events");

const [folder, program, ...args] = process.argv.slice(2);
const fault = process.env.HUB_FAULT;
const files = new Map(
  fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]),
);
const head = createHash("sha1")
  .update(Buffer.concat([...files.values()]))
  .digest("hex");

const tree = [...files].map(([name, bytes]) => ({
  type: "file",
  path: name,
  size: bytes.length,
  lfs: name.endsWith(".json")
    ? undefined
    : { oid: createHash("sha256").update(bytes).digest("hex") },
}));

/**
 * @param {string} name
 * @param {string | undefined} range
 * @param {http.ServerResponse} response
 */
function send(name, range, response) {
  const whole = files.get(name) ?? Buffer.alloc(0);
  const start = range && fault !== "no-ranges" ? parseInt(range.replace("bytes=", "")) : 0;
  const bytes = fault === "corrupt" ? Buffer.alloc(whole.length) : whole.subarray(start);
  fs.appendFileSync("downloads", `${name} ${start}\n`);
  response.setHeader("content-length", bytes.length);
  if (start)
    response.writeHead(206, {
      "content-range": `bytes ${start}-${whole.length - 1}/${whole.length}`,
    });
  if (fault === "hang-up")
    response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
  else response.end(bytes);
}

const server = http.createServer(({ url = "", headers }, response) => {
  const name = path.basename(url);
  if (fault === "forbidden") response.writeHead(403).end();
  else if (url.endsWith("/revision/main")) response.end(JSON.stringify({ sha: head }));
  else if (url.endsWith(`/tree/${head}`)) response.end(JSON.stringify(tree));
  else if (url.includes("/resolve/")) response.writeHead(302, { location: `/store/${name}` }).end();
  else send(name, headers.range, response);
});

server.listen(0, "127.0.0.1", async () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const env = { ...process.env, HF_ENDPOINT: `http://127.0.0.1:${port}`, no_proxy: "*" };
  const [status] = await once(spawn(program, args, { stdio: "inherit", env }), "exit");
  process.exit(status ?? 1);
});
