import a, { b as c } from "\u{61}";
export default class A<in T> extends B { #x = () => 1; constructor(private y) { super(1); var z } @d get z(): T[] { return z } }
namespace N { export const o = { p: { q() { switch (a) { case 1: let b; default: throw new E() } } } } }
