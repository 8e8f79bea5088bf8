# Prints a line for each record that was not judged as cases.txt says.
(.stopped.reason // ([.sandbox.assertions[].strength, (select(.sandbox.plain | not) | "alone")] | join(",")))
  as $got
| select($got != .want)
| "wanted \(.want), got \($got): \(.id)"
