// Makes a worker look like a colleague's machine: another day, time zone and locale.
"use strict";

const { BroadcastChannel, isMainThread } = require("node:worker_threads");

/** @typedef {import("./patches.cjs").Patches} Patches */

const DAY_MS = 24 * 60 * 60 * 1000;
const ZONE_CHANNEL = "sidecrew.zone";
const ZONE_WAIT_MS = 60_000;

/**
 * @param {Patches} patches
 * @param {typeof globalThis} scope
 * @param {number} days
 */
function moveClock(patches, scope, days) {
  const RealDate = scope.Date;
  const realNow = RealDate.now;
  const now = () => realNow() + days * DAY_MS;
  patches.set(RealDate, "now", now);
  patches.wrap(scope, "Date", {
    apply: () => new RealDate(now()).toString(),
    construct: (date, args, target) =>
      Reflect.construct(date, args.length ? args : [now()], target),
  });
  patches.set(RealDate.prototype, "constructor", scope.Date);
}

/** @param {string | undefined} zone */
function setProcessZone(zone) {
  if (zone) process.env.TZ = zone;
  else delete process.env.TZ;
}

/**
 * Only the main thread can change the zone, so a worker thread asks it to, and waits. A thread
 * keeps the zone in which it first used a local time.
 * @param {string | undefined} zone
 */
function setZone(zone) {
  if (isMainThread) return setProcessZone(zone);
  const done = new Int32Array(new SharedArrayBuffer(4));
  const channel = new BroadcastChannel(ZONE_CHANNEL);
  channel.postMessage({ zone, done });
  Atomics.wait(done, 0, 0, ZONE_WAIT_MS);
  channel.close();
}

/** In the main thread: answer setZone() for worker threads. */
function serveZones() {
  const channel = new BroadcastChannel(ZONE_CHANNEL);
  channel.onmessage = (/** @type {any} */ { data }) => {
    setProcessZone(data.zone);
    Atomics.store(data.done, 0, 1);
    Atomics.notify(data.done, 0);
  };
  channel.unref();
}

/**
 * @param {Patches} patches
 * @param {string} zone
 */
function moveZone(patches, zone) {
  setZone(zone);
  patches.later(() => setZone(undefined));
}

/**
 * A process cannot change its default locale, so it is passed wherever the caller gives none.
 * @param {Patches} patches
 * @param {typeof globalThis} scope
 * @param {string} locale
 */
function moveLocale(patches, scope, locale) {
  /** @type {(position: number) => ProxyHandler<any>} */
  const supplying = (position) => {
    /** @param {unknown[]} args */
    const filled = (args) =>
      args[position] === undefined ? Object.assign([...args], { [position]: locale }) : args;
    return {
      apply: (target, self, args) => Reflect.apply(target, self, filled(args)),
      construct: (target, args, maker) => Reflect.construct(target, filled(args), maker),
    };
  };
  for (const name of Object.getOwnPropertyNames(scope.Intl)) {
    if (/Format$|^(Collator|PluralRules|Segmenter|DisplayNames)$/.test(name)) {
      patches.wrap(scope.Intl, name, supplying(0));
    }
  }
  for (const { prototype } of [scope.Date, scope.Number, scope.BigInt, scope.String]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (name.startsWith("toLocale")) patches.wrap(prototype, name, supplying(0));
    }
  }
  patches.wrap(scope.String.prototype, "localeCompare", supplying(1));
}

/** The jail gives no zone and the C locale, so anything else is the project's own choice. */
function pinnedByProject() {
  const { TZ, LC_ALL, LANG } = process.env;
  return { zone: Boolean(TZ), locale: Boolean(LC_ALL) || LANG !== "C.UTF-8" };
}

module.exports = { moveClock, moveLocale, moveZone, pinnedByProject, serveZones };
