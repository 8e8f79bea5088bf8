# The rows of yield-row.jq as Markdown, with the mean of their shares.

def ratio(part; whole): if whole > 0 then part / whole else null end;
def percent: if . then "\(. * 100 | round)%" else "-" end;
def rounded: if . then . * 100 | round / 100 | tostring else "-" end;
def mean(f): map(f | values) | ratio(add; length);
def line: "| " + (map(tostring) | join(" | ")) + " |";

def share: ratio(.survivors; .functions);
def gain: ratio(.added; .missed_in_callable);
def before: ratio(.valid - .missed; .valid);
def after: ratio(.valid - .missed + .added; .valid);

["Project", "Functions", "Survivors", "Share", "Median score", "Seconds each", "Suite before",
 "Suite after", "Misses caught", "Written files"] as $heads
| ($heads | line),
  ($heads | map("---") | line),
  (.[] | [
    .project, .functions, .survivors, (share | percent), (.median | rounded),
    (ratio(.seconds; .functions) | rounded), (before | percent), (after | percent),
    "\(.added) of \(.missed_in_callable), \(gain | percent)", "\(.files), \(.checked)"
  ] | line),
  (["Mean", "", "", (mean(share) | percent), (mean(.median) | rounded), "", (mean(before) | percent),
    (mean(after) | percent), (mean(gain) | percent), ""] | line),
  (.[] | select(.unmeasured > 0)
   | "\n\(.project): \(.unmeasured) functions could not be measured against its suite.")
