# A gate for pull requests: ASSERT, SMOKE and the recorded proofs. It needs no agent and no secret.
# Replace OWNER with the account that holds hedera-harness, and pin it to a commit.
name: Validate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          # The branch is compared with its base.
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false
      - name: Install the project's dependencies
        run: |
          npm install --global corepack
          corepack enable
          yarn install --immutable

      - uses: OWNER/hedera-harness@main
        id: harness
        with:
          junit: ${{ runner.temp }}/junit.xml

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.harness.outputs.report }}
        with:
          name: harness-report
          path: ${{ steps.harness.outputs.report }}
          include-hidden-files: true
