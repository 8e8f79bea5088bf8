# What someone would ask without sidecrew: the function, where it comes from, and the framework.
(.prompt.text | capture("The function:\n\n(?<block>(?<fence>`{3,})\n.*?\n\\k<fence>)"; "p").block) as $source
| .prompt.text = "Write a \(.project.runner) test file in \(.project.language) for `\(.task.function)`, "
  + "which is exported from \"\(.task.import.from)\":\n\n\($source)\n\n"
  + "Answer with the whole file in one code block."
