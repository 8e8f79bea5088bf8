# One row for each arm, over all projects. A stage is judged by a task's last attempt.
def count(condition): map(select(condition)) | length;
def survived: .verdict.outcome == "survived";
def tokens: (., .previous[]?) | .candidate.worker.usage // empty | .prompt_tokens + .completion_tokens;

"| Worker | Asked | Compiled | Passed | Survived | Mean score | Seconds | Tokens |",
"|---|---|---|---|---|---|---|---|",
(. as $arms | reduce .[].name as $name ([]; . - [$name] + [$name]) | .[] as $name
| ($arms | map(select(.name == $name))) as $own
| [$own[].records[]]
| [$name, length, count(.compile.ok), count(.run.ok), count(survived),
   (map(select(survived).mutation.score) | if length > 0 then add / length * 100 | round / 100 else "none" end),
   ($own | map(.seconds) | add), (map(tokens) | add // 0)]
| "| \(map(tostring) | join(" | ")) |")
