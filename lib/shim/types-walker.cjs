// Describes the types of one module, a level at a time. lib/inputs/type.h gives the format.
// A type is named by a number, and is not worked out until somebody asks about that number.
"use strict";

const path = require("node:path");

/**
 * @typedef {import("./types-compiler.cjs").Compiler} Compiler
 * @typedef {import("./types-compiler.cjs").Opened} Opened
 * @typedef {{file: string, export: string, member?: string}} Origin
 * @typedef {Origin & {constructs?: boolean, signature?: any, made: any}} Maker
 */

const PRIMITIVES = ["String", "Number", "Boolean", "BigInt"];
const MAX_MEMBERS = 400;
/** The language, the platform, and the streams that NestJS and Angular are built on. */
const STANDARD_FILES = /\/lib\.[\w.]+\.d\.ts$|\/@types\/node\/|\/rxjs\/.*\/Observable\.d\.ts$/;

class Walker {
  /**
   * @param {Compiler} compiler
   * @param {Opened} opened
   * @param {string} file
   */
  constructor(compiler, opened, file) {
    this.names = compiler.names;
    this.declaration = compiler.declaration;
    this.opened = opened;
    this.checker = opened.checker;
    this.file = file;
    /** @type {(() => any)[]} */
    this.types = [];
    /** @type {Map<string, Maker[]>} */
    this.makersByFile = new Map();
  }

  /** @param {() => any} find */
  later(find) {
    return this.types.push(find) - 1;
  }

  /** @param {readonly any[]} types */
  numbered(types) {
    return types.map((type) => this.later(() => type));
  }

  /** @param {any} type @param {...string} flags */
  is(type, ...flags) {
    return flags.some((flag) => type.flags & this.names.TypeFlags[flag]);
  }

  /** @param {any} node @param {...string} words */
  marked(node, ...words) {
    const kinds = words.map((word) => this.names.SyntaxKind[`${word}Keyword`]);
    return Boolean(node?.modifiers?.some((/** @type {any} */ mark) => kinds.includes(mark.kind)));
  }

  /** @param {any} symbol @returns {string | undefined} */
  fileOf(symbol) {
    return this.declaration(symbol)?.getSourceFile().fileName;
  }

  /** @param {any} type @returns {any[]} */
  partsOf(type) {
    return type.types ?? type.getTypes();
  }

  /** @param {any} type @param {"Call" | "Construct"} kind @returns {any[]} */
  signaturesOf(type, kind) {
    return this.checker.getSignaturesOfType(type, this.names.SignatureKind[kind]);
  }

  /** The values that a file exports, by name. @param {string} file @returns {[string, any][]} */
  exportsOf(file) {
    const { checker, names } = this;
    const source = this.opened.sourceFile(file);
    const module = source && (checker.getSymbolAtLocation(source) ?? source.symbol);
    if (!module) return [];
    const whole = (module.exports ?? module.getExports?.())?.get("export=");
    const members = whole ? checker.getPropertiesOfType(checker.getTypeOfSymbol(whole)) : [];
    /** @param {[string, any]} pair */
    const isValue = ([name, symbol]) =>
      name !== "prototype" && (symbol === whole || symbol.flags & names.SymbolFlags.Value);
    /** @type {[string, any][]} */
    const all = [...checker.getExportsOfModule(module), ...members].map((symbol) => [
      symbol.name,
      symbol.flags & names.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
    ]);
    if (whole) all.push(["module.exports", whole]);
    return all.filter(isValue);
  }

  exported() {
    return this.exportsOf(this.file).map(([name, symbol]) => ({
      name,
      type: this.later(() => this.checker.getTypeOfSymbol(symbol)),
    }));
  }

  /** @param {any} symbol */
  parameter(symbol) {
    const node = this.declaration(symbol);
    const rest = Boolean(node?.dotDotDotToken);
    const documented = node?.parent?.parameters && this.checker.isOptionalParameter?.(node);
    return {
      name: symbol.name.startsWith("__") ? "options" : symbol.name,
      optional: Boolean(rest || node?.questionToken || node?.initializer || documented),
      rest,
    };
  }

  /** @param {any} signature */
  signature(signature) {
    return {
      parameters: signature.getParameters().map((/** @type {any} */ symbol) => ({
        ...this.parameter(symbol),
        type: this.later(() => this.checker.getTypeOfSymbol(symbol)),
      })),
      returns: this.later(() => this.checker.getReturnTypeOfSignature(signature)),
    };
  }

  /** Constructors that may be called from outside. @param {any} type */
  constructorsOf(type) {
    if (this.marked(this.declaration(type.getSymbol()), "Abstract")) return [];
    return this.signaturesOf(type, "Construct").filter(
      ({ declaration }) =>
        !this.marked(declaration?.resolve?.() ?? declaration, "Private", "Protected"),
    );
  }

  /** @param {any} symbol */
  field(symbol) {
    const { SymbolFlags } = this.names;
    return {
      name: symbol.name,
      optional: Boolean(symbol.flags & SymbolFlags.Optional),
      method: Boolean(symbol.flags & SymbolFlags.Method),
      hidden:
        /^(__@|__#|#)/.test(symbol.name) ||
        this.marked(this.declaration(symbol), "Private", "Protected"),
      type: this.later(() => this.checker.getTypeOfSymbol(symbol)),
    };
  }

  /** @param {any} type */
  object(type) {
    const { checker, names } = this;
    const symbol = type.getSymbol();
    const alias = type.aliasSymbol?.name ?? type.getAliasSymbol?.()?.name;
    const fields = checker.getPropertiesOfType(type).slice(0, MAX_MEMBERS);
    const [index] = checker.getIndexInfosOfType(type);
    const generic = alias === "Record" && !fields.length;
    const values = generic ? (type.getAliasTypeArguments?.() ?? type.aliasTypeArguments)[1] : null;
    const indexed = index?.valueType ?? index?.type ?? values;
    const referred = type.objectFlags & names.ObjectFlags.Reference;
    const file = this.fileOf(symbol) ?? "";
    return {
      kind: "object",
      name: alias ?? (symbol?.name.startsWith("__") ? undefined : symbol?.name),
      standard: STANDARD_FILES.test(file) ? symbol.name : undefined,
      class: Boolean(symbol?.flags & names.SymbolFlags.Class),
      of: this.numbered(referred ? checker.getTypeArguments(type) : []),
      fields: fields.map((/** @type {any} */ field) => this.field(field)),
      index: indexed ? this.later(() => indexed) : undefined,
      calls: this.signaturesOf(type, "Call").map((call) => this.signature(call)),
      constructs: this.constructorsOf(type).map((call) => this.signature(call)),
    };
  }

  /** @param {any} type */
  literal(type) {
    const text = this.is(type, "StringLiteral") ? undefined : this.checker.typeToString(type);
    if (!this.is(type, "EnumLiteral")) return { kind: "literal", text, value: type.value };
    const member = type.getSymbol();
    const owner = this.declaration(member).parent.name?.text;
    const file = this.fileOf(member) ?? "";
    const reachable = isOwn(file) && this.exportsOf(file).some(([name]) => name === owner);
    if (!reachable) return { kind: "literal", value: type.value, branded: true };
    return { kind: "literal", file: path.relative(".", file), export: owner, member: member.name };
  }

  /** @param {any} type */
  tuple(type) {
    const { ElementFlags } = this.names;
    /** @type {number[]} */
    const flags = (type.getTarget?.() ?? type.target).elementFlags;
    return {
      kind: "tuple",
      of: this.numbered(this.checker.getTypeArguments(type).slice(0, flags.length)),
      required: flags.filter((flag) => flag & ElementFlags.Required).length,
    };
  }

  /** @param {any} type @returns {object} */
  intersection(type) {
    const parts = this.partsOf(type);
    const primitive = parts.find((part) => this.is(part, ...PRIMITIVES));
    const branded = parts.some(
      (part) => part !== primitive && this.checker.getPropertiesOfType(part).length > 0,
    );
    return primitive ? { ...this.shape(primitive), branded } : this.object(type);
  }

  /** The bound of a type that depends on a type parameter. @param {any} type */
  bound(type) {
    return this.is(type, "Instantiable") ? this.checker.getBaseConstraintOfType(type) : type;
  }

  /** @param {any} type @returns {object} */
  shape(type) {
    const { checker } = this;
    const primitive = PRIMITIVES.find((name) => this.is(type, name));
    if (primitive) return { kind: primitive.toLowerCase() };
    if (this.is(type, "Any", "Unknown")) return { kind: "unknown" };
    if (this.is(type, "Never")) return { kind: "never" };
    if (this.is(type, "Undefined", "Void")) return { kind: "literal", text: "undefined" };
    if (this.is(type, "Null")) return { kind: "literal", text: "null" };
    if (this.is(type, "ESSymbolLike")) return { kind: "symbol" };
    if (this.is(type, "NonPrimitive")) return { kind: "object" };
    if (this.is(type, "Union")) return { kind: "union", of: this.numbered(this.partsOf(type)) };
    if (this.is(type, "BigIntLiteral"))
      return { kind: "literal", text: checker.typeToString(type) };
    if (this.is(type, "Literal")) return this.literal(type);
    if (this.is(type, "Enum")) return { kind: "number" };
    if (this.is(type, "Index")) return { kind: "key" };
    if (this.is(type, "StringMapping")) return { kind: "string", branded: true };
    if (this.is(type, "TemplateLiteral"))
      return { kind: "template", texts: type.texts, of: this.numbered(this.partsOf(type)) };
    if (this.is(type, "Intersection")) return this.intersection(type);
    if (this.is(type, "Instantiable")) return this.generic(type);
    if (checker.isTupleType(type)) return this.tuple(type);
    if (checker.isArrayType(type))
      return { kind: "array", of: this.numbered(checker.getTypeArguments(type)) };
    return this.object(type);
  }

  /** @param {any} type @returns {object} */
  generic(type) {
    const bound = this.bound(type);
    if (!bound || bound === type || this.is(bound, "Any", "Unknown")) return { kind: "parameter" };
    const parts = this.is(bound, "Union") ? this.partsOf(bound) : [];
    const isKey = parts.length === 3 && parts.some((part) => this.is(part, "ESSymbol"));
    return isKey ? { kind: "key" } : this.shape(bound);
  }

  /** Where a test can import the name of a type that takes no arguments. @param {any} type */
  home(type) {
    const symbol = type.aliasSymbol ?? type.getAliasSymbol?.() ?? type.getSymbol();
    const node = symbol && this.declaration(symbol);
    const file = this.fileOf(symbol) ?? "";
    const isExported = this.marked(node, "Export") && !this.marked(node, "Default");
    const isType = symbol?.flags & this.names.SymbolFlags.Type && !node?.typeParameters?.length;
    if (!isExported || !isType || !isOwn(file) || node.parent !== node.getSourceFile()) return;
    return { file: path.relative(".", file), export: symbol.name };
  }

  /** @param {number} number */
  describe(number) {
    const type = this.types[number]();
    return { ...this.shape(type), home: this.home(type) };
  }

  /** Every way in which a file's exports give a value. @param {string} file */
  makersIn(file) {
    const { checker } = this;
    /** @type {Maker[]} */
    const makers = [];
    /** @param {Origin} origin @param {any[]} signatures @param {boolean} constructs */
    const add = (origin, signatures, constructs) => {
      for (const signature of signatures.slice(0, 2)) {
        const made = checker.getReturnTypeOfSignature(signature);
        makers.push({ ...origin, constructs, signature, made });
      }
    };
    for (const [name, symbol] of this.exportsOf(file)) {
      const origin = { file: path.relative(".", file), export: name };
      const type = checker.getTypeOfSymbol(symbol);
      makers.push({ ...origin, made: type });
      add(origin, this.signaturesOf(type, "Call"), false);
      add(origin, this.constructorsOf(type), true);
      if (!(symbol.flags & this.names.SymbolFlags.Class)) continue;
      for (const member of checker.getPropertiesOfType(type)) {
        if (this.field(member).hidden) continue;
        const calls = this.signaturesOf(checker.getTypeOfSymbol(member), "Call");
        add({ ...origin, member: member.name }, calls, false);
      }
    }
    return makers.filter(({ made }) => made && this.is(made, "Object", "Intersection"));
  }

  /** What a constructor type makes, or else the type itself. @param {any} type */
  product(type) {
    const [signature] = this.signaturesOf(type, "Construct");
    const made = signature && this.checker.getReturnTypeOfSignature(signature);
    return { isClass: Boolean(signature), type: made ? (this.bound(made) ?? made) : type };
  }

  /** @param {any} type @param {any} symbol @returns {boolean} */
  inherits(type, symbol) {
    const own = type.getSymbol();
    if (own === symbol) return true;
    const { Class, Interface } = this.names.SymbolFlags;
    if (!(own?.flags & (Class | Interface))) return false;
    const bases = this.checker.getBaseTypes(this.checker.getDeclaredTypeOfSymbol(own)) ?? [];
    return bases.some((/** @type {any} */ base) => this.inherits(base, symbol));
  }

  /**
   * Exports that give a value of a type, from this module and the one that declares the type:
   * those of that very type first, and those with few parameters first.
   * @param {number} number @param {number} limit
   */
  makers(number, limit) {
    const asked = this.types[number]();
    const wanted = this.product(this.bound(asked) ?? asked);
    const symbol = wanted.type.getSymbol();
    const named = symbol && !symbol.name.startsWith("__");
    const files = new Set([this.file, this.fileOf(symbol) ?? this.file].filter(isOwn));
    const ranked = [...files]
      .flatMap((file) => {
        if (!this.makersByFile.has(file)) this.makersByFile.set(file, this.makersIn(file));
        return this.makersByFile.get(file) ?? [];
      })
      .map((maker) => ({ maker, ...this.product(maker.made) }))
      .filter(({ isClass, maker }) => isClass === wanted.isClass && !(isClass && maker.signature))
      .map(({ maker, type }) => {
        const parameters = maker.signature?.getParameters() ?? [];
        const needs = parameters.filter((/** @type {any} */ p) => !this.parameter(p).optional);
        return { maker, type, exact: named && type.getSymbol() === symbol, needs: needs.length };
      })
      .sort((a, b) => Number(b.exact) - Number(a.exact) || a.needs - b.needs);
    const found = [];
    for (const { maker, type, exact } of ranked) {
      if (found.length === limit) break;
      const fits = named && this.inherits(type, symbol);
      if (!fits && !this.checker.isTypeAssignableTo(type, wanted.type)) continue;
      const signature = maker.signature && this.signature(maker.signature);
      found.push({ ...maker, made: undefined, signature, exact });
    }
    return found;
  }
}

/** True for a source file of the project. @param {string} file */
function isOwn(file) {
  return file !== "" && !/\/node_modules\/|\.d\.[cm]?ts$/.test(file);
}

module.exports = { Walker };
