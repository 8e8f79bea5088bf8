# The pairs as Markdown: counts for each test, and then every difference.
def row: "| \(map(tostring) | join(" | ")) |";
def shared: select(.ours and .theirs);
def different: shared | select(.ours != .theirs);
def count(kind): map(kind) | length;
def counts: [count(shared), count(different), count(select(.theirs | not)), count(select(.ours | not))];
def short: gsub("\\s+"; " ") | .[:100];

(["Function", "Both make", "Status differs", "Only sidecrew", "Only StrykerJS"] | row, (map("---") | row)),
(group_by(.subject)[] | [.[0].subject] + counts | row),
(["All"] + counts | row),
"",
"Agreed: \(map(shared | select(.ours == .theirs) | .ours) | group_by(.) | map("\(length) \(.[0])") | join(", ")).",
(.[] | different
  | "- \(.subject), line \(.place[0]), `\(.original | short)` to `\(.replacement | short)`: "
    + "sidecrew says \(.ours), StrykerJS \(.theirs)\(.why // "" | if . == "" then . else " (\(short))" end)")
