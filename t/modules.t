#!/usr/bin/env bash
# The import graph, and the functions that a test is found to call.
# shellcheck disable=SC2016,SC2034 source=t/lib.sh
. "${0%/*}/lib.sh"

# answers QUESTION FILE WANTED
answers() {
	local got
	got=$(module-links "$1" "$2") && echo "$got" && [ "${got#"$2:"}" = "${3:+ $3}" ]
}

# calls NAME CODE WANTED: a test file with that code calls these functions, in this order.
calls() {
	code=$2 wanted=$3
	check "$1" 'use_fixture many-ways-in && echo "$code" >test/new.test.ts &&
		answers called test/new.test.ts "$wanted"'
}

check 'a file reaches what it imports, for types and round a ring too' '
	use_fixture many-ways-in &&
	answers reached src/ring.ts "src/cart.ts src/index.ts src/price.ts src/rates.ts src/ring.ts src/shop.ts" &&
	answers reached src/server.ts "src/openapi.spec.ts src/server.ts"
'
check 'tests that reach a file come nearest first, and a type does not lead there' '
	use_fixture many-ways-in && answers reaching src/rates.ts "test/price.test.ts test/index.test.ts" &&
	answers reaching src/cart.ts test/index.test.ts
'
check 'an import in a comment or a string is none, and a late one is found' '
	use_fixture many-ways-in &&
	printf "%s\n" "/* import \"./cart\"" "*/ const a = \`" "import \"./shop\"\`" "function f() {" \
		"return require(" "\"./openapi.spec\"" ")}" >src/odd.ts &&
	answers reached src/odd.ts "src/odd.ts src/openapi.spec.ts"
'
check 'a file that source imports is no test, but one that a helper imports is' '
	use_fixture many-ways-in && answers is-test src/openapi.spec.ts no &&
	answers is-test test/price.test.ts yes && answers is-test src/price.ts no
'
calls 'what is asserted on comes first, and what is only imported not at all' \
	'import { clamp, isEven as even, find } from "@/price"
	clamp(1, 2, 3); clamp(1, 2, 3); const got = even(2); expect(got).toBe(true)' \
	'src/price.ts#isEven src/price.ts#clamp'
calls 'default exports, under any name' \
	'import vat from "../src/price.js"; vat(1)' 'src/price.ts#gross'
calls 'barrels, namespaces and functions passed as values' \
	'import * as all from "../src"; const { withVat } = all; withVat(1); [1].map(all.isEven); all.shop.tools.limit()' \
	'src/price.ts#gross src/price.ts#isEven src/price.ts#clamp'
calls 'dynamic imports' \
	'const m = await import("../src/price"); m.find(); import("../src/rates").then(({ rate }) => rate())' \
	'src/price.ts#find src/rates.ts#rate'
calls 'CommonJS' \
	'const { sum, halve } = require("../src/legacy/index.cjs"); sum(); halve(); require("../src/legacy/index.cjs").twice()' \
	'src/legacy/sum.cjs#sum src/legacy/index.cjs#half src/legacy/index.cjs#twice'
calls 'methods, getters, inherited methods and the constructor' \
	'import { carts } from "../src"; let cart; beforeEach(() => { cart = new carts.Cart() })
	cart.add(1); cart.size; expect(cart.total()).toBe(1)' \
	'src/cart.ts#Cart.total src/cart.ts#Cart.size src/cart.ts#Cart.constructor src/cart.ts#Bag.add'
calls 'methods of what a factory returns' \
	'import { openCart } from "../src/shop"; const cart = openCart(); expect(cart.total()).toBe(0)' \
	'src/shop.ts#openCart src/cart.ts#Cart.total src/cart.ts#Cart.constructor'
calls 'a static method that is exported under another name' \
	'import { shop } from "../src"; shop.cart(1)' 'src/cart.ts#Cart.of src/cart.ts#Cart.constructor'
calls 'source in a folder that is named like one of tests' \
	'import { parse } from "../src/specs/parse"; parse("")' 'src/specs/parse.ts#parse'
calls 'neither helpers nor a local function that hides an import' \
	'import { make } from "./helpers"; import { clamp } from "../src/price"; make(1); { const clamp = () => 1; clamp() }' ''
finish
