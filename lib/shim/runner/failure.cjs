// Serialises an error of any runner or assertion library into the same few fields.
"use strict";

const path = require("node:path");
const { inspect, stripVTControlCharacters } = require("node:util");

const MAX_MESSAGE = 2000;
const TIMEOUT =
  /^((Test|Hook) timed out in \d+ ?ms|Exceeded timeout of \d+ ?ms|test timed out after)/;
// These come as plain errors.
const PLAIN_ASSERTION =
  /^(Snapshot .* mismatched|promise resolved .* instead of rejecting|expected (any )?number of assertion|expect\.(assertions|hasAssertions)\(|expect\(.*\)\.(rejects|resolves)\.|snapshot function didn't throw|Received function did not throw)/s;
const BOOLEANS = [true, false, "true", "false"];
const BOOLEAN_RECEIVED = /^expected (true|false) to |^Received: (true|false)$/m;

/**
 * @typedef {object} Failure
 * @property {"assertion" | "timeout" | "other"} kind
 * @property {string} message
 * @property {{ line: number, column: number }[]} places of the test file on the stack, innermost first
 * @property {boolean} on_boolean whether the value that was found was a boolean
 */

/**
 * @param {any} error
 * @param {string} message
 * @returns {boolean}
 */
function isAssertion(error, message) {
  // expect.poll() wraps its last failure.
  if (message.startsWith("Matcher did not succeed")) return isAssertion(Object(error.cause), "");
  // Vitest has already turned the constructor into text.
  const maker = typeof error.constructor === "string" ? error.constructor : error.constructor?.name;
  return (
    /AssertionError|JestExtendError/.test(`${error.name} ${maker}`) ||
    error.matcherResult !== undefined ||
    PLAIN_ASSERTION.test(message)
  );
}

/**
 * @param {string} stack
 * @param {string} testFile
 */
function placesIn(stack, testFile) {
  const name = path.basename(testFile);
  const spellings = [name, encodeURI(name)].flatMap((text) => [`/${text}:`, `/${text}?`]);
  return stack.split("\n").flatMap((frame) => {
    const place = /^\s+at .*:(\d+):(\d+)\)?$/.exec(frame);
    if (!place || !spellings.some((text) => frame.includes(text))) return [];
    return [{ line: Number(place[1]), column: Number(place[2]) }];
  });
}

/**
 * @param {any} thrown
 * @param {string} testFile
 * @param {Error} [origin] where the assertion began, if the error's own stack may not say
 * @returns {Failure}
 */
function describeFailure(thrown, testFile, origin) {
  const text = typeof thrown === "string" ? thrown : (thrown?.message ?? inspect(thrown));
  const message = stripVTControlCharacters(String(text)).slice(0, MAX_MESSAGE);
  const error = Object(thrown);
  const asserted = isAssertion(error, message);
  const named = !asserted && typeof error.name === "string" && error.name !== "Error";
  const places = placesIn(String(error.stack ?? ""), testFile);
  return {
    kind: TIMEOUT.test(message) ? "timeout" : asserted ? "assertion" : "other",
    message: named ? `${error.name}: ${message}` : message,
    places: places.length > 0 ? places : placesIn(origin?.stack ?? "", testFile),
    // Vitest has already turned the value into text.
    on_boolean: BOOLEANS.includes(error.actual) || BOOLEAN_RECEIVED.test(message),
  };
}

module.exports = { describeFailure };
