# Adds reports and data, and alters none. A person reviews the result before the run finishes.
# Run it with: hedera-harness run .claude/harness/analysis.yaml
name: analysis
plan: .planning/analysis

boundaries:
  files: ["reports/**", "data/**"]
  actions: [read, create]

checkpoints: before-publish
