// Checks each line of standard input against the record's schema. Fails if there is none.
"use strict";

const fs = require("node:fs");
const Ajv = require("ajv");

const validate = new Ajv({ strictTypes: false }).compile(
  require("../../config/schemas/record.json"),
);
const records = fs.readFileSync(0, "utf8").split("\n").filter(Boolean).map(JSON.parse);

process.exitCode = records.length > 0 ? 0 : 1;
for (const record of records) {
  if (validate(record)) continue;
  console.error(record.id, validate.errors);
  process.exitCode = 1;
}
