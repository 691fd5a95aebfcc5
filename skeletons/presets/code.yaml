# Changes source and tests. A person reviews the result before the run finishes.
# Run it with: hedera-harness run .claude/harness/code.yaml
name: code
plan: .planning/code

boundaries:
  files: ["src/**", "tests/**"]
  actions: [create, modify, read, commit] # to let the agent run the tests, add "shell:npm test"

checkpoints: before-merge
