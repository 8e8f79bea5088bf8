# One project's figures, from the records of the run that ignored its suite ($alone) and of the run
# that did not ($beside).

def functions: map(select(.kind == "test" and .verdict.reason != "no_mutants"));
def survivors: map(select(.verdict.outcome == "survived"));
def median: sort | if length > 0 then (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 else null end;
def sum(f): map(f) | add // 0;

# How many of its function's mutants a surviving test catches and the suite does not.
def added:
  [.mutation.mutants[] | select(.status | IN("killed", "crashed", "timeout")).id] - .existing.caught | length;

($alone | functions) as $functions
| ($beside | functions | map(select(.existing))) as $measured
| (($functions + $measured) | survivors | map(.id)) as $callable
| {
    $project, $seconds, $files, $checked,
    functions: ($functions | length),
    survivors: ($functions | survivors | length),
    median: ($functions | survivors | map(.mutation.score) | median),
    unmeasured: ($beside | functions | map(select(.existing | not)) | length),
    valid: ($measured | sum(.existing.valid)),
    missed: ($measured | sum(.existing.missed)),
    missed_in_callable: ($measured | map(select(IN(.id; $callable[]))) | sum(.existing.missed)),
    added: ($measured | survivors | sum(added)),
  }
