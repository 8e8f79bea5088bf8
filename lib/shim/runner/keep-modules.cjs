// Preloaded into Vitest's vm pools. Node 20 crashes if a module is collected between being linked
// and being evaluated, and before version 3 Vitest keeps no hold on those it makes for built-ins.
"use strict";

const { Module } = require("node:vm");

/** @type {WeakMap<object, object[]>} */
const importsOf = new WeakMap();
const { link } = Module.prototype;

/** @param {import("node:vm").ModuleLinker} linker */
Module.prototype.link = function (linker) {
  return link.call(this, async (specifier, importer, extra) => {
    const imported = await linker(specifier, importer, extra);
    importsOf.set(importer, [...(importsOf.get(importer) ?? []), imported]);
    return imported;
  });
};
