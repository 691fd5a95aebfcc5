# Only reads by itself. A person approves each task, and each change within it.
# Run it with: hedera-harness run .claude/harness/deployment.yaml
name: deployment
plan: .planning/deployment

boundaries:
  files: ["config/**", "scripts/**"]
  actions: [read]

checkpoints: before-every-action
