// Runs inside the project's test runner and does what the builtin worker asks: it calls, observes
// and serialises. lib/worker/builtin/explorer.h describes the requests and their answers.
"use strict";

const { Branches } = require("./explorer-probe.cjs");
const { take, Holdings } = require("./explorer-run.cjs");
const { snapshot, differences, quote } = require("./explorer-snapshot.cjs");
const { Scopes } = require("./explorer-scopes.cjs");
const { State, hasNewGlobals } = require("./explorer-state.cjs");
const { World } = require("./explorer-world.cjs");

/**
 * @typedef {import("./explorer-run.cjs").Step} Step
 * @typedef {import("./explorer-run.cjs").Ending} Ending
 * @typedef {import("./explorer-snapshot.cjs").Shot} Shot
 * @typedef {import("./explorer-snapshot.cjs").Lens} Lens
 * @typedef {{steps: Step[], answers: string[], random: number, now: string, utc: boolean}} Script
 * @typedef {{of: string, index: number, shot: Shot, manner?: string, error?: object, changed?: boolean}} View
 *
 * @typedef {object} Host What only the test file can reach.
 * @property {any} control The mutant switch.
 * @property {string} target The specifier of the module under test.
 * @property {(specifier: string) => any} load
 * @property {() => void} forget Makes `load` run each module again.
 * @property {typeof import("node:vm")} vm
 * @property {Record<string, unknown>} tools `expect`, `vi` and their like.
 */

const MAX_MESSAGE = 100;
const MAX_DUE = 2;

/** @param {any} error @returns {string | undefined} */
const messageOf = (error) => (typeof error?.message === "string" ? error.message : undefined);

/** The part of a message that a test can quote: its longest line. @param {any} error */
function excerptOf(error) {
  const lines = (messageOf(error) ?? "")
    .split("\n")
    .filter((line) => !line.includes(process.cwd()));
  const longest = lines.reduce((best, line) => (line.length > best.length ? line : best), "");
  return [...longest.trim()].slice(0, MAX_MESSAGE).join("");
}

class Explorer {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.control = host.control;
    this.world = new World();
    this.scopes = new Scopes(host);
    this.names = this.scopes.names;
    /** @type {any} The request being served. */
    this.request = {};
    this.holdings = new Holdings();
    this.realTimeout = setTimeout;
    this.outer = host.vm.runInThisContext("({ process, setImmediate, globalThis })");
    this.turn = () => new Promise((resolve) => this.outer.setImmediate(resolve));
    this.strayErrors = 0;
    this.stalls = 0;
    this.ambient = new Set();
    this.branches = new Branches();
    this.state = new State();
    this.keepsState = false;
    this.control.keep = this.state.keep.bind(this.state);
  }

  /** @template T @param {() => T} work @returns {T} */
  guard(work) {
    const timeout = this.request.watchdog_ms;
    if (!timeout) return work();
    this.outer.globalThis.sidecrewWork = work;
    try {
      return this.host.vm.runInThisContext("sidecrewWork()", { timeout });
    } catch (/** @type {any} */ error) {
      if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") this.stalls++;
      throw error;
    }
  }

  /** @param {Script} script @returns {Lens} */
  lensFor(script) {
    const { hidden, hides_underscored: underscored } = this.request;
    return {
      names: this.names,
      hides: (key) => hidden.includes(key) || (underscored && key.startsWith("_")),
      utc: script.utc,
      lastId: 0,
    };
  }

  /**
   * Play a script. `see` is shown each thing that a test could assert on, at the time when it would.
   * @param {Script} script @param {Function[]} steps
   * @param {(of: string, index: number, ending: Ending) => void} see
   * @param {Ending[]} [original]
   */
  async play(script, steps, see, original) {
    const { holdings, world } = this;
    const stage = { world, turn: this.turn, guard: this.guard.bind(this) };
    const held = /** @type {Record<string, unknown>} */ ({});
    /** @type {Ending[]} */
    const endings = [];
    const hold = (/** @type {number} */ index, /** @type {any} */ value, spied = false) => {
      const kept = spied ? holdings.spy(index, value) : holdings.hold(index, value);
      if (typeof kept === "function" && !this.names.has(kept))
        this.names.set(kept, `$held${index}`);
      return kept;
    };
    this.control.trace.throws.length = 0;
    if (!this.keepsState) this.state.restore();
    world.reset(Date.parse(script.now), script.random);
    for (const index of this.ambient) {
      const answer = script.answers[index];
      holdings.spy(-1 - index, answer ? () => this.scopes.evaluate(answer)() : () => {});
    }
    for (const [index, step] of script.steps.slice(0, original?.length).entries()) {
      const evaluate = () => steps[index](hold, held.$subject, held.$result);
      const taken = take(stage, step, evaluate, original?.[index].manner);
      const ending = taken instanceof Promise ? await taken : taken;
      endings.push(ending);
      if (step.binds) held[step.binds] = ending.value;
      if (ending.manner !== "detached" || ending.threw) see("step", index, ending);
      if (ending.threw) break;
    }
    if (held.$subject) see("subject", 0, { manner: "plain", value: held.$subject });
    for (const [index, value] of holdings.values) {
      const calls = holdings.calls.get(index);
      const of = index < 0 ? "ambient" : calls ? "calls" : "held";
      see(of, index < 0 ? -1 - index : index, { manner: "plain", value: calls ?? value });
    }
    for (const value of holdings.values.values())
      if (this.names.get(value)?.startsWith("$held")) this.names.delete(value);
    if (this.request.asynchronous || endings.some(({ manner }) => manner !== "plain"))
      await this.turn();
    return endings;
  }

  /** @param {Script} script @param {Function[]} steps */
  async observe(script, steps) {
    const lens = this.lensFor(script);
    /** @type {View[]} */
    const views = [];
    const before = new Map();
    this.holdings = new Holdings();
    this.holdings.onHold = (index, value) => before.set(index, snapshot(value, { ...lens }));
    this.control.activate(0, this.request.tick_limit);
    const endings = await this.play(script, steps, (of, index, { manner, value, threw }) => {
      if (threw) {
        const excerpt = excerptOf(value);
        const { name, code } = /** @type {any} */ (value) ?? {};
        const error = { name: String(name), code: String(code), excerpt };
        const shot = {
          id: ++lens.lastId,
          kind: /** @type {const} */ ("leaf"),
          text: quote(excerpt),
        };
        views.push({ of, index, manner, error, shot });
        return;
      }
      /** @type {number[]} */
      const changes = [];
      if (of === "held") differences(before.get(index), value, lens, changes);
      views.push({ of, index, manner, shot: snapshot(value, lens), changed: changes.length > 0 });
    });
    return { views, endings, throws: this.control.trace.throws.length };
  }

  /**
   * Play a script again, under a mutant or (0) none, and list the shots that no longer hold.
   * @param {Script} script @param {Function[]} steps
   * @param {{views: View[], endings: Ending[], throws: number}} original @param {number} id @param {number} tickLimit
   */
  async compare(script, steps, original, id, tickLimit) {
    const lens = this.lensFor(script);
    const stalls = this.stalls;
    /** @type {number[]} */
    const shots = [];
    let isRefused = false;
    this.holdings = new Holdings();
    this.control.activate(id, tickLimit);
    /** @type {Parameters<Explorer["play"]>[2]} */
    const see = (of, index, { value, threw }) => {
      const view = original.views.find((other) => other.of === of && other.index === index);
      const excerpt = /** @type {any} */ (view?.error)?.excerpt;
      if (!view) return;
      // Only part of such a value can be asserted, and a matcher for parts refuses a non-object.
      const isPartial = view.shot.children && view.shot.text === undefined;
      isRefused ||= Boolean(isPartial) && (typeof value !== "object" || value === null);
      if (!view.error) differences(view.shot, value, lens, shots);
      else if (!threw || !messageOf(value)?.includes(excerpt)) shots.push(view.shot.id);
    };
    const endings = await this.play(script, steps, see, original.endings);
    const was = original.endings;
    const pending = endings.some((e, i) => e.manner === "detached" && was[i].manner !== "detached");
    if (this.control.ranAway || this.stalls > stalls || pending) return { id, end: "hung" };
    const threwInside = this.control.trace.throws.length > original.throws;
    if (isRefused || threwInside || endings.some((e, i) => e.threw && !was[i].threw))
      return { id, end: "crashed" };
    return shots.length ? { id, end: "differs", shots } : undefined;
  }

  /** @param {Script} script @param {Function[]} steps */
  async survey(script, steps) {
    this.holdings = new Holdings();
    this.control.activate(0, this.request.tick_limit);
    await this.play(script, steps, () => {});
    return { covered: [...this.control.covered] };
  }

  /** @param {Script} script */
  async examine(script) {
    const { control, request } = this;
    const bodies = script.steps.map(({ code }) => `($hold, $subject, $result) => (${code})`);
    const code = `[${bodies.join(", ")}]`;
    const steps = this.scopes.evaluate(code);
    const [strayErrors, stalls] = [this.strayErrors, this.stalls];
    this.keepsState = false;
    if (request.survey) return this.survey(script, steps);
    control.probe = this.branches.begin(request.target, request.studied);
    const original = await this.observe(script, steps).finally(() => (control.probe = undefined));
    const covered = [...control.covered];
    const tickLimit = control.ticks * 10 + 1000;
    const answer = {
      covered,
      branches: this.branches.isNews,
      compared: this.branches.isNews ? this.branches.compared() : undefined,
      used: [...this.world.used],
      due: [...this.world.due].slice(0, MAX_DUE),
      hung: control.ranAway || this.stalls > stalls,
      stray: this.strayErrors > strayErrors,
      steps: original.endings.map(({ manner }) => manner),
    };
    const mutants = [];
    for (const id of answer.hung || answer.stray ? [] : request.mutants) {
      const reloaded = this.scopes.mutated.has(id);
      if (!(reloaded || covered.includes(id)) || this.stalls >= request.max_stalls) continue;
      const mutated = reloaded ? this.scopes.evaluate(code, {}, id) : steps;
      const found = await this.compare(script, mutated, original, id, tickLimit);
      if (found) mutants.push(found);
    }
    if (!mutants.length) {
      const views = original.views.map((view) => ({
        ...view,
        shot: { ...view.shot, children: [] },
      }));
      return { ...answer, views };
    }
    const again = await this.compare(script, steps, original, 0, tickLimit);
    this.keepsState = this.state.keepers.length > 0;
    const later = this.keepsState && (await this.compare(script, steps, original, 0, tickLimit));
    const lingers = Boolean(later) && JSON.stringify(later) !== JSON.stringify(again);
    const compared = this.branches.compared();
    return { ...answer, compared, views: original.views, mutants, again, lingers };
  }

  /** @param {Script[]} scripts */
  async examineAll(scripts) {
    const answers = [];
    this.stalls = 0;
    this.world.install();
    this.ambient.clear();
    for (const [index, { owner, member }] of this.request.ambient.entries()) {
      /** @param {unknown[]} args */
      const record = (...args) =>
        /** @type {any} */ (this.holdings.values.get(-1 - index))?.(...args);
      const [root, ...path] = owner.split(".");
      const named = this.scopes.original[root] ?? Reflect.get(globalThis, root);
      const object = path.length ? named?.[path[0]] : named;
      if (this.world.replace(object, member, record)) this.ambient.add(index);
    }
    for (const script of scripts) {
      const stalled = this.stalls >= this.request.max_stalls;
      answers.push(stalled ? {} : await this.examine(script).catch(() => ({})));
    }
    this.world.uninstall();
    this.state.restore();
    this.control.activate(0, 0);
    return { answers, stalls: this.stalls, has_globals: hasNewGlobals() };
  }

  /** Run the body of a test with the runner's own tools. @param {{body: string, after: string}} test */
  async rehearse({ body, after }) {
    const strayErrors = this.strayErrors;
    const clear = clearTimeout;
    /** @param {string} code */
    const run = async (code) => this.scopes.evaluate(`async () => {${code}\n}`, this.host.tools)();
    let timer;
    const late = new Promise((_, reject) => {
      timer = this.realTimeout(() => reject(new Error("it never ended")), this.request.timeout_ms);
    });
    this.control.activate(0, this.request.tick_limit);
    let failure = await Promise.race([run(body), late]).then(() => null, String);
    failure = (await run(after).then(() => null, String)) ?? failure;
    clear(timer);
    await this.turn();
    return failure ?? (this.strayErrors > strayErrors ? "it left an error unhandled" : null);
  }

  /** @param {any} request */
  async answer(request) {
    this.request = request;
    await this.scopes.bind(request.bindings);
    await this.scopes.reload(request.reload ?? []);
    if (request.scripts) return this.examineAll(request.scripts);
    return { failure: await this.rehearse(request.test) };
  }
}

/** Keep stray errors and chatter from the runner, which would drown in them. @param {Explorer} explorer */
function muffle(explorer) {
  const surroundings = new World();
  const real = explorer.outer.process;
  for (const event of ["unhandledRejection", "uncaughtException"]) {
    const listeners = real.listeners(event);
    real.removeAllListeners(event).on(event, () => explorer.strayErrors++);
    surroundings.undo.push(() => {
      real.removeAllListeners(event);
      for (const listener of listeners) real.on(event, listener);
    });
  }
  for (const name of ["log", "info", "warn", "error", "debug", "trace"])
    surroundings.replace(console, name, () => {});
  for (const stream of [process.stdout, process.stderr])
    surroundings.replace(stream, "write", () => true);
  return surroundings;
}

/** @param {Host} host */
async function serve(host) {
  const explorer = new Explorer(host);
  const surroundings = muffle(explorer);
  const { control } = host;
  hasNewGlobals();
  const failure = await explorer.scopes.open(host.target);
  control.send({ event: "loaded", failure, covered: [...control.covered] });
  for (let request = control.receive(); !request.done; request = control.receive()) {
    const answer = JSON.stringify(await explorer.answer(request));
    // A NUL or half a surrogate pair, in a key or a message, would make the whole line unreadable.
    control.send(JSON.parse(answer.replace(/(?<!\\)\\u(0000|d[89a-f]..)/g, "\\ufffd")));
  }
  surroundings.uninstall();
}

module.exports = { serve };
