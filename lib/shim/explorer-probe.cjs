// Notes what the probes in a module report (lib/worker/builtin/ecma/probes.h) while a script runs.
"use strict";

const { tagOf } = require("./explorer-snapshot.cjs");

/** @typedef {{left: unknown, right?: unknown, pattern?: string}} Sides */

const MAX_PATTERN = 2000;
const MAX_COMPARED = 10;
const MAX_NOTED = 200;
const MAX_TEXT = 100;

/** @param {unknown} side */
const isSmall = (side) =>
  typeof side === "string" ? side.length <= MAX_TEXT : Number.isFinite(side);

/** @param {any} side */
const isPattern = (side) => tagOf(side) === "RegExp" && side.source.length <= MAX_PATTERN;

/** What a list, set or map holds, from which one member may stand for a side. @param {any} whole */
function membersOf(whole) {
  if (Array.isArray(whole)) return whole;
  return ["Map", "Set"].includes(tagOf(whole)) && whole.size < MAX_NOTED ? [...whole.keys()] : [];
}

/**
 * The sides in a form that the search can work on, if they have one.
 * @param {any} left @param {any} right @returns {Sides | undefined}
 */
function sidesOf(left, right) {
  if (typeof left === "string" && isPattern(right))
    return isSmall(left) ? { left, pattern: right.source } : undefined;
  if (!isSmall(right)) return undefined;
  if (isPattern(left)) return sidesOf(right, left);
  const side = typeof left === "object" ? membersOf(left)[0] : left;
  if (typeof side !== typeof right || !isSmall(side)) return undefined;
  return side === right && typeof side === "string" ? undefined : { left: side, right };
}

class Branches {
  target = "";
  /** Each way that a site has gone for this target. @type {Set<number>} */
  taken = new Set();
  /** The last sides at each site. @type {Map<number, Sides>} */
  sides = new Map();
  isNews = false;

  /**
   * Returns the probe for one script.
   * @param {string} target @param {[number, number][]} studied The lines that matter to it.
   */
  begin(target, studied) {
    if (target !== this.target) this.taken.clear();
    this.target = target;
    this.isNews = false;
    this.sides.clear();
    let noted = 0;
    /** @type {(site: number, line: number, outcome: unknown, left: unknown, right: unknown) => void} */
    return (site, line, outcome, left, right) => {
      if (!studied.some(([first, last]) => line >= first && line <= last)) return;
      const way = outcome ? site : -site;
      this.isNews ||= !this.taken.has(way);
      this.taken.add(way);
      const sides = right !== undefined && noted++ < MAX_NOTED && sidesOf(left, right);
      if (!sides) return;
      this.sides.delete(site);
      this.sides.set(site, sides);
    };
  }

  /** Those that have only ever gone one way come last, and are marked. */
  compared() {
    /** @param {number} site */
    const isOpen = (site) => !this.taken.has(site) || !this.taken.has(-site);
    return [...this.sides]
      .map(([site, sides]) => ({ ...sides, open: isOpen(site) }))
      .sort((a, b) => Number(a.open) - Number(b.open))
      .slice(-MAX_COMPARED);
  }
}

module.exports = { Branches };
