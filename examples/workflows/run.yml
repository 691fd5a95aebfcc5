# Builds the brief with Claude Code and pushes the run's branch, passed or not, so that it can be continued.
# To continue one, start this workflow on that branch.
# Replace OWNER with the account that holds hedera-harness, and pin it to a commit.
name: Build a feature

on:
  workflow_dispatch:
    inputs:
      recipe:
        description: The recipe to build
        default: .harness/spec.yaml
      max-cost:
        description: The most to spend, in dollars
        default: "20"

permissions:
  contents: write
  pull-requests: write

jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          # Earlier checkpoints say which increments are delivered.
          fetch-depth: 0
          # The agent works in this checkout, and must not find a token there.
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false
      - name: Install Yarn and the agent
        run: |
          npm install --global corepack
          corepack enable
          npm install --global @anthropic-ai/claude-code

      - uses: OWNER/hedera-harness@main
        id: harness
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          command: run
          agent: claude
          recipe: ${{ inputs.recipe }}
          max-cost: ${{ inputs.max-cost }}

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.harness.outputs.report }}
        with:
          name: harness-report
          path: ${{ steps.harness.outputs.report }}
          include-hidden-files: true

      - name: Push the branch, and open a pull request if it passed
        if: ${{ !cancelled() && steps.harness.outputs.branch }}
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ steps.harness.outputs.branch }}
          RESULT: ${{ steps.harness.outputs.result }}
          SUMMARY: ${{ steps.harness.outputs.summary }}
        run: |
          gh auth setup-git
          git push --no-verify origin "$BRANCH"
          if [ "$RESULT" = passed ]; then
            gh pr create --draft --head "$BRANCH" --title "$BRANCH" --body-file "$SUMMARY"
          fi
