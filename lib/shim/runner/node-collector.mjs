// "node:test" for ES modules; see node-collector.cjs.
import collector from "./node-collector.cjs";

export default collector.api;
export const { after, afterEach, assert, before, beforeEach, describe, it } = collector.api;
export const { mock, only, run, skip, snapshot, suite, test, todo } = collector.api;
