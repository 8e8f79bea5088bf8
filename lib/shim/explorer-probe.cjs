// Notes what the probes in a module report (lib/worker/builtin/ecma/probes.h) while a script runs.
"use strict";

const { tagOf } = require("./explorer-snapshot.cjs");

const MAX_COMPARED = 10;
const MAX_NOTED = 200;
const MAX_TEXT = 100;

/** @param {unknown} side */
const isSmall = (side) =>
  typeof side === "string" ? side.length <= MAX_TEXT : Number.isFinite(side);

/** What a list, set or map holds, from which one member may stand for a side. @param {any} whole */
function membersOf(whole) {
  if (Array.isArray(whole)) return whole;
  return ["Map", "Set"].includes(tagOf(whole)) && whole.size < MAX_NOTED ? [...whole.keys()] : [];
}

class Branches {
  target = "";
  /** Each way that a site has gone for this target. @type {Set<number>} */
  taken = new Set();
  /** The last sides at each site. @type {Map<number, unknown[]>} */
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
      if (!isSmall(right) || noted++ > MAX_NOTED) return;
      const side = typeof left === "object" ? membersOf(left)[0] : left;
      if (typeof side !== typeof right || !isSmall(side)) return;
      if (side === right && typeof side === "string") return;
      this.sides.delete(site);
      this.sides.set(site, [side, right]);
    };
  }

  /** Those that have only ever gone one way come last, and are marked. */
  compared() {
    /** @param {number} site */
    const isOpen = (site) => !this.taken.has(site) || !this.taken.has(-site);
    return [...this.sides]
      .map(([site, [left, right]]) => ({ left, right, open: isOpen(site) }))
      .sort((a, b) => Number(a.open) - Number(b.open))
      .slice(-MAX_COMPARED);
  }
}

module.exports = { Branches };
