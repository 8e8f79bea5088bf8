# One line for each mutant in sidecrew's record or StrykerJS's report, with the status that each
# gave it, in StrykerJS's words. Two mutants are the same if they put the same code at one place.
def in_their_words: {
  killed: "Killed", crashed: "Killed", timeout: "Timeout", missed: "Survived",
  no_coverage: "NoCoverage", invalid: "CompileError"
}[.] // .;

# StrykerJS prints code from its syntax tree, so layout, quotes and brackets differ.
def code: gsub("[\\s(),;]"; "") | gsub("'"; "\"");

"\($project) \(.task.function)" as $subject
| [
    (.mutation.mutants[] | {
      place: [.line, .column, .end_line, .end_column], family, original, replacement,
      ours: (.status | in_their_words)
    }),
    ($stryker[0].files[].mutants[] | {
      place: (.location | [.start.line, .start.column, .end.line, .end.column]),
      family: .mutatorName, replacement, theirs: .status, why: .statusReason
    })
  ]
| group_by(.place, (.replacement | code))[]
| {$subject} + add
