# Writes content. A person reviews each piece before the next is begun.
# Run it with: hedera-harness run .claude/harness/content.yaml
name: content
plan: .planning/content

boundaries:
  files: ["content/**", ".planning/**"]
  actions: [create, modify, read, commit]

checkpoints: after-each-artifact
