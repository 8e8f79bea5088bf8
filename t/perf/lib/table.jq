# The lines that timing.sh noted, as Markdown.
def row: "| \(join(" | ")) |";
def rounded: if . >= 100 then round elif . >= 10 then . * 10 | round / 10 else . * 100 | round / 100 end;
def amount($unit):
  if . == null then ""
  elif $unit == "s" and . < 1 then "\(. * 1000 | rounded) ms"
  else "\(rounded) \($unit)" end;

def judged:
  .limit as $limit
  | if .rule == "faster" then .theirs / .ours
      | {result: "\(rounded)× faster", target: "\($limit)× faster", met: (. >= $limit)}
    elif .rule == "times" then .ours / .theirs
      | {result: "\(rounded)×", target: "at most \($limit)×", met: (. <= $limit)}
    elif .rule == "share" then 100 * .ours / .theirs
      | {result: "\(rounded)%", target: "under \($limit)%", met: (. < $limit)}
    elif .rule == "under" then .unit as $unit
      | {target: "under \($limit | amount($unit))", met: (.ours < $limit)}
    else {result: .note} end
  | if $limit then . else {result} end;

(["Work", "sidecrew", "Beside", "Which takes", "Result", "Target", "Met"] | row, (map("---") | row)),
(foreach .[] as $line ({}; $line + {again: (.work == $line.work)})
  | .unit as $unit
  | judged as {$result, $target, $met}
  | (if .again then ["", ""] else [.work, (.ours | amount($unit))] end)
    + [.beside, (.theirs | amount($unit)), $result, $target, {"true": "yes", "false": "**no**"}["\($met)"]]
  | map(. // "") | row)
