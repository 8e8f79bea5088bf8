# A subject's configuration for both peers. $checker is none, fast (StrykerJS's default, which
# checks mutants in groups) or exact. $transform takes the place of Jest's own, unless it is null.
{
  mutate: [.lines],
  testRunner: $runner,
  concurrency: $cores,
  reporters: ["json"],
  plugins: ["@stryker-mutator/\($runner)-runner"]
}
| if $runner == "jest" and $transform then .jest.config.transform = $transform else . end
| if $checker == "none" then . else
    .plugins += ["@stryker-mutator/typescript-checker"]
    | .checkers = ["typescript"]
    | .typescriptChecker = {
        prioritizePerformanceOverAccuracy: ($checker == "fast"),
        experimentalNativePreview: $native
      }
  end
