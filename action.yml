name: hedera-harness
description: Check a project against its recipe, or build a brief into a verified branch.

inputs:
  command:
    description: "`validate` (needs no agent or secret), `validate-semantic` or `run`."
    default: validate
  recipe:
    description: The recipe, relative to the working directory. By default, .harness/spec.yaml.
  working-directory:
    description: The project's folder.
    default: .
  agent:
    description: "The agent, such as `claude`, whatever the recipe says. Not for `validate`."
  max-attempts:
    description: Attempts per increment. Only for `run`.
  max-cost:
    description: Stop once this many dollars are spent. Only for `run`.
  base:
    description: The branch or commit to compare with. By default, the pull request's target. Only for `validate`.
  junit:
    description: Also write the result to this file as JUnit XML. Keep it out of the project for `run`.

outputs:
  result:
    description: "`passed`, `failed`, `aborted`, `paused` or `interrupted`. Empty if the command refused to start."
    value: ${{ steps.harness.outputs.result }}
  branch:
    description: The run's branch. Nothing is pushed.
    value: ${{ steps.harness.outputs.branch }}
  commit:
    description: The commit that a run's verdict belongs to.
    value: ${{ steps.harness.outputs.commit }}
  report:
    description: The path of the HTML report.
    value: ${{ steps.harness.outputs.report }}
  summary:
    description: The path of the Markdown summary.
    value: ${{ steps.harness.outputs.summary }}

runs:
  using: composite
  steps:
    # Built from the action's own files, because this name on npm belongs to an older, different tool.
    - name: Build hedera-harness
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/cli.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          node scripts/build.mjs
        fi

    # `validate` runs in the checkout, and starts no agent. Where this fails, the run says that it has no sandbox.
    - name: Install the sandbox
      if: runner.os == 'Linux' && inputs.command != 'validate'
      continue-on-error: true
      shell: bash
      run: |
        starts() { bwrap --dev-bind / / --unshare-pid --proc /proc true; }
        as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }
        command -v bwrap || { as_root apt-get update -qq && as_root apt-get install -qqy bubblewrap; }
        # Ubuntu forbids user namespaces. Only a machine that is thrown away after the job is changed.
        if ! starts && [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
          as_root sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        fi

    # Inputs arrive as variables and leave as single arguments, so none is ever read as shell or as a flag.
    - name: Run hedera-harness
      id: harness
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_RECIPE: ${{ inputs.recipe }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_MAX_ATTEMPTS: ${{ inputs.max-attempts }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: |
        case "$INPUT_COMMAND" in
          validate | validate-semantic | run) args=("$INPUT_COMMAND") ;;
          *) echo "::error::The input 'command' must be validate, validate-semantic or run." && exit 2 ;;
        esac
        if [ -n "$INPUT_AGENT" ]; then args+=("--agent=$INPUT_AGENT"); fi
        if [ -n "$INPUT_MAX_ATTEMPTS" ]; then args+=("--max-attempts=$INPUT_MAX_ATTEMPTS"); fi
        if [ -n "$INPUT_MAX_COST" ]; then args+=("--max-cost=$INPUT_MAX_COST"); fi
        if [ -n "$INPUT_BASE" ]; then args+=("--base=$INPUT_BASE"); fi
        if [ -n "$INPUT_JUNIT" ]; then args+=("--junit=$INPUT_JUNIT"); fi
        if [ -n "$INPUT_RECIPE" ]; then args+=(-- "$INPUT_RECIPE"); fi
        exec node "$GITHUB_ACTION_PATH/dist/cli.js" "${args[@]}"
