# Builds every recipe in .harness/, each on its own machine and its own branch, with its own budget.
# Replace OWNER with the account that holds hedera-harness, and pin it to a commit.
name: Build every recipe

on: workflow_dispatch

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      recipes: ${{ steps.find.outputs.recipes }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: find
        run: echo "recipes=$(jq -cn '$ARGS.positional' --args .harness/*.yaml)" >> "$GITHUB_OUTPUT"

  run:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 180
    permissions:
      contents: write
    strategy:
      fail-fast: false
      # All the jobs share the agent account's rate limit.
      max-parallel: 4
      matrix:
        recipe: ${{ fromJSON(needs.list.outputs.recipes) }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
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
          recipe: ${{ matrix.recipe }}
          max-cost: "20"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.harness.outputs.report }}
        with:
          name: harness-report-${{ strategy.job-index }}
          path: ${{ steps.harness.outputs.report }}
          include-hidden-files: true

      - name: Push the branch
        if: ${{ !cancelled() && steps.harness.outputs.branch }}
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: ${{ steps.harness.outputs.branch }}
        run: |
          gh auth setup-git
          git push --no-verify origin "$BRANCH"
