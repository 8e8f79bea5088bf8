// Turns values into trees that a test could assert on, and finds where a later value differs.
"use strict";

/**
 * @typedef {object} Shot One value in a snapshot.
 * @property {number} id Unique in its observation.
 * @property {"leaf" | "array" | "object" | "opaque"} kind
 * @property {string} [key] Its name in its parent.
 * @property {string} [text] Source text for all of it, if there is any.
 * @property {boolean} [loose] Only equal to that text if prototypes are ignored.
 * @property {string} [flaw] "NaN", "-0" or "Invalid Date", here or below.
 * @property {number} [size] The number of own keys of a plain object.
 * @property {Shot[]} [children]
 *
 * @typedef {object} Lens
 * @property {Map<unknown, string>} names Values that have a name in the test.
 * @property {(key: string) => boolean} hides True for a private member.
 * @property {boolean} utc
 * @property {number} lastId
 */

const MAX_SHOTS = 120;
const MAX_DEPTH = 6;
const MAX_ITEMS = 40;
const MAX_TEXT = 600;

/** @param {unknown} value */
const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** @param {any} value */
const isObject = (value) => typeof value === "object" && value !== null;

/** @param {object} value */
function isPlain(value) {
  const parent = Object.getPrototypeOf(value);
  return tagOf(value) === "Object" && (!parent || !Object.getPrototypeOf(parent));
}

/** A string literal with nothing invisible in it. @param {string} text */
function quote(text) {
  return JSON.stringify(text).replace(/(?! )[\p{C}\p{Z}]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, "0")}`;
  });
}

/** @param {Date} date @param {boolean} utc */
function dateText(date, utc) {
  if (!(date.getFullYear() >= 100 && date.getFullYear() <= 9999)) return undefined;
  if (utc) return `new Date("${date.toISOString().replace(".000", "")}")`;
  const parts = [date.getFullYear(), date.getMonth(), date.getDate()];
  parts.push(date.getHours(), date.getMinutes(), date.getSeconds(), date.getMilliseconds());
  while (parts.length > 3 && parts.at(-1) === 0) parts.pop();
  return `new Date(${parts.join(", ")})`;
}

/** Text for a built-in object that is compared as a whole. @param {any} value @param {Lens} lens @param {number} depth */
function builtinText(value, lens, depth) {
  const tag = tagOf(value);
  if (tag === "Date") return dateText(value, lens.utc);
  if (tag === "RegExp")
    return /^[^"'`/()[\]{},]+$/.test(value.source)
      ? String(value)
      : `new RegExp(${[value.source, value.flags].filter(Boolean).map(quote).join(", ")})`;
  const isBuffer = value.constructor?.name === "Buffer";
  const isList = tag === "Map" || tag === "Set" || /^(Ui|I|Fl)\w+\d\w*Array$/.test(tag);
  if (!isList || (value.size ?? value.length) > MAX_ITEMS) return undefined;
  if (!isBuffer && Object.getPrototypeOf(value) !== Reflect.get(globalThis, tag).prototype)
    return undefined;
  const items = snapshot([...value], { ...lens }, depth + 1);
  if (items.text === undefined || items.flaw) return undefined;
  if (isBuffer) return `Buffer.from(${items.text})`;
  return `new ${tag}(${items.text === "[]" ? "" : items.text})`;
}

/** @param {any} value @param {Lens} lens @param {number} depth @returns {string | undefined} */
function leafText(value, lens, depth) {
  if (typeof value === "string")
    return value.length > MAX_TEXT || value.includes(process.cwd()) ? undefined : quote(value);
  if (typeof value === "bigint")
    return `BigInt(${Number.isSafeInteger(Number(value)) ? value : `"${value}"`})`;
  if (typeof value === "function" || typeof value === "symbol") return lens.names.get(value);
  if (isObject(value)) return builtinText(value, lens, depth);
  return Object.is(value, -0) ? "-0" : String(value);
}

/** @param {any} value */
function flawOf(value) {
  if (Number.isNaN(value)) return "NaN";
  if (Object.is(value, -0)) return "-0";
  return tagOf(value) === "Date" && Number.isNaN(value.getTime()) ? "Invalid Date" : undefined;
}

/** Public data and getters. @param {any} value @param {Lens} lens */
function keysOf(value, lens) {
  if (Array.isArray(value)) return Array.from(value, (_, index) => String(index));
  if (isPlain(value)) return Object.keys(value).filter((key) => key !== "__proto__");
  if (ArrayBuffer.isView(value)) return ["byteLength"];
  const keys = new Set(Object.getOwnPropertyNames(value));
  let parent = Object.getPrototypeOf(value);
  for (; parent && Object.getPrototypeOf(parent); parent = Object.getPrototypeOf(parent))
    for (const key of gettersOf(parent)) keys.add(key);
  if (tagOf(value) === "Error") keys.add("name");
  return [...keys].filter((key) => key !== "stack" && !lens.hides(key));
}

/** @type {WeakMap<object, string[]>} */
const getters = new WeakMap();

/** @param {object} prototype */
function gettersOf(prototype) {
  if (!getters.has(prototype)) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
    getters.set(
      prototype,
      members.filter(([, member]) => member.get).map(([key]) => key),
    );
  }
  return getters.get(prototype) ?? [];
}

/** @param {any} owner @param {string} key */
function read(owner, key) {
  try {
    const value = owner?.[key];
    if (tagOf(value) === "Promise") value.catch(() => {});
    return value;
  } catch {
    return Symbol("unreadable");
  }
}

/** Give a container its text, once its children have theirs. @param {Shot} shot @param {any} value */
function compose(shot, value) {
  const children = shot.children ?? [];
  const isArray = shot.kind === "array";
  shot.flaw = children.find((child) => child.flaw)?.flaw;
  if (!isArray && shot.size !== children.length) return;
  if (children.some((child) => child.text === undefined)) return;
  const items = children.map(({ key = "", text }) =>
    isArray
      ? text
      : `${/^([A-Za-z_$][\w$]*|0|[1-9]\d{0,8})$/.test(key) ? key : quote(key)}: ${text}`,
  );
  const text = isArray ? `[${items.join(", ")}]` : items.length ? `{ ${items.join(", ")} }` : "{}";
  if (text.length > MAX_TEXT || (isArray && Object.keys(value).length > value.length)) return;
  shot.text = text;
  shot.loose =
    children.some((child) => child.loose) ||
    Object.getPrototypeOf(value) !== (isArray ? Array : Object).prototype ||
    Object.keys(value).length !== children.length;
}

/**
 * Breadth first, so that what is cut from a large value is what lies deepest.
 * @param {unknown} root @param {Lens} lens @returns {Shot}
 */
function snapshot(root, lens, start = 0) {
  /** @type {{shot: Shot, value: any, above: unknown[]}[]} */
  const queue = [{ shot: { id: ++lens.lastId, kind: "opaque" }, value: root, above: [] }];
  for (const { shot, value, above } of queue) {
    const depth = start + above.length;
    if (depth > MAX_DEPTH || above.includes(value)) continue;
    shot.flaw = flawOf(value);
    shot.text = leafText(value, lens, depth);
    if (shot.text !== undefined) shot.kind = "leaf";
    if (shot.text !== undefined || !isObject(value) || queue.length > MAX_SHOTS) continue;
    if ((Array.isArray(value) && value.length > MAX_ITEMS) || value === globalThis) continue;
    shot.kind = Array.isArray(value) ? "array" : "object";
    if (isPlain(value)) shot.size = Object.keys(value).length;
    shot.children = [];
    for (const key of keysOf(value, lens)) {
      const member = read(value, key);
      const isMethod = typeof member === "function" && !lens.names.has(member);
      if (shot.children.length === MAX_ITEMS || (isMethod && shot.kind === "object")) continue;
      /** @type {Shot} */
      const child = { id: ++lens.lastId, kind: "opaque", key };
      shot.children.push(child);
      queue.push({ shot: child, value: member, above: [...above, value] });
    }
  }
  for (const { shot, value } of [...queue].reverse()) if (shot.children) compose(shot, value);
  return queue[0].shot;
}

/**
 * Append the ids of the shots that no longer hold: leaves by value, containers by shape.
 * @param {Shot} shot @param {any} value @param {Lens} lens @param {number[]} ids
 */
function differences(shot, value, lens, ids) {
  if (shot.kind === "opaque") return;
  if (shot.kind === "leaf") {
    if (leafText(value, lens, 0) !== shot.text) ids.push(shot.id);
    return;
  }
  const children = shot.children ?? [];
  const holds =
    shot.kind === "array"
      ? Array.isArray(value) && value.length === children.length
      : isObject(value) &&
        (shot.size === undefined || (isPlain(value) && Object.keys(value).length === shot.size));
  if (!holds) ids.push(shot.id);
  for (const child of children) differences(child, read(value, child.key ?? ""), lens, ids);
}

module.exports = { snapshot, differences, quote, tagOf };
