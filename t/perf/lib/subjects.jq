# The records of `sidecrew test`, as subjects. $functions holds the lines that each function spans.
foreach (inputs | select(.kind == "test" and .verdict.outcome == "survived")) as $record (
  0; . + 1;
  . as $number
  | $record.task as $task
  | ($functions[] | select(.file == $task.file and .name == $task.function)) as $function
  | {
      target: $record.id,
      private: ($task.import | not),
      lines: "\($task.file):\($function.line)-\($function.end_line)",
      mutants: ($record.mutation.mutants | length),
      # The functions of one module share a test path, and here each needs its own.
      test: ($record.candidate.files[0].path
        | sub("[^/]*(?<suffix>[.](test|spec)[.][a-z]+)$"; "given-\($number)\(.suffix)")),
      text: $record.candidate.files[0].text
    }
)
