// Notes what the probes in a module report (lib/worker/builtin/ecma/probes.h) while a script runs.
"use strict";

const MAX_COMPARED = 10;
const MAX_NOTED = 200;
const MAX_TEXT = 100;

/** @param {unknown} side */
const isSmall = (side) => (typeof side === "string" ? side.length <= MAX_TEXT : Number.isFinite(side));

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
      if (typeof left !== typeof right || !isSmall(left) || !isSmall(right)) return;
      if (noted++ > MAX_NOTED || (left === right && typeof left === "string")) return;
      this.sides.delete(site);
      this.sides.set(site, [left, right]);
    };
  }

  compared() {
    return [...this.sides.values()].slice(-MAX_COMPARED);
  }
}

module.exports = { Branches };
