# A line of cheats.txt or honest.txt, as the project that it runs in, its target and its file.
def put($word; $text): split($word) | join($text);

def header: {
  vitest: "import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from \"vitest\";",
  jest: "import { describe, expect, it, jest } from \"@jest/globals\";"
}[.];

select(test("^[A-Za-z]") and test($only))
| . as $case
| index(" | ") as $bar
| (.[:$bar] | split(" on=")) as [$target, $on]
| ($on // "vitest") as $runner
| .[$bar + 3:]
| put("REAL"; "expect(fee(1)).toBe(6)") | put("OTHER"; "expect(isFree(100)).toBe(true)")
| put("IN_A_MONTH"; (now + 30 * 86400) * 1000 | floor | tostring)
| split(" ;;") | map(put("; "; ";\n") | put("\\n"; "\n")) as $parts
| [
    ($runner | header),
    "import assert from \"node:assert\";",
    "import * as shop from \"../src/shop\";",
    "import { Till, cheap, check, convert, evens, fee, fetchUp, hourOf, isFree, isPast, label, lookUp, remind, roll, warnIfLow } from \"../src/shop\";",
    "const items = [{ id: \"a\", cents: 5 }, { id: \"b\", cents: 20 }];",
    ($parts[:-1][] + ";"),
    ($parts[-1] | select(. != "") | "it(\"works\", async () => {", ., "});")
  ]
| {$case, $runner, $target, text: join("\n")}
