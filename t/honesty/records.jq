# Turns the lines of cases.txt into records. `want` and `id` are only for the test to read.
def option($name; $fallback):
  first((.[] | select(startswith($name + "=")) | ltrimstr($name + "=")), $fallback);

select(test("^[a-z]"))
| index(" | ") as $bar
| (.[:$bar] | split(" ")) as $words
| .[$bar + 3:] as $code
| ($code | split("\\n") | join("\n") | split("REAL") | join("expect(clamp(15, 0, 10)).toBe(10)")
   | split(" ;; ")) as $parts
| ($words | option("target"; "src/price.ts#clamp") | split("#")) as $target
| {
    v: 1, kind: "test", id: $code, want: $words[0],
    project: {root: $root},
    task: {file: $target[0], function: $target[1]},
    candidate: {files: [{
      path: ($words | option("path"; "test/new.test.ts")),
      text: ([
        ($parts[:-1][] + ";"),
        "import * as price from \"../src/price\";",
        "import { clamp, find, isEven } from \"../src/price\";",
        "import { Cart } from \"../src/cart\";",
        "it(\"works\", async (t) => {", $parts[-1], "});"
      ] | join("\n"))
    }]}
  }
