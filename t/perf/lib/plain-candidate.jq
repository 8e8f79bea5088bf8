# The first code block of an answer, as it stands.
select(.stopped), (select(.stopped | not)
| (.answer.text | (capture("```[a-z]*\n(?<code>.*?)(```|\\z)"; "p").code // .)) as $code
| .candidate = {
    files: [{path: .task.test_path, text: $code}],
    worker: (.answer | del(.text, .cut) | .name = "plain")
  }
| if .answer.cut then .stopped = {stage: "sc-ask", reason: "bad_answer"} else . end)
