// Module hooks for node-worker.cjs: each round gets its own instance of the project's modules, and
// "node:test" means the collector.

const COLLECTOR = new URL("node-collector.mjs", import.meta.url).href;
const SHIMS = new URL(".", import.meta.url).href;
const ROUND = "sidecrew-round";

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  if (specifier === "node:test") return { url: COLLECTOR, shortCircuit: true };
  const found = await next(specifier, context);
  const round = context.parentURL && new URL(context.parentURL).searchParams.get(ROUND);
  const ours = found.url.startsWith("file:") && !found.url.includes("/node_modules/");
  if (!round || !ours || found.url.startsWith(SHIMS)) return found;
  const url = new URL(found.url);
  url.searchParams.set(ROUND, round);
  return { ...found, url: url.href };
}
