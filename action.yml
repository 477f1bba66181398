name: Hostwarp
description: >-
  Runs CUDA programs with no GPU. It puts hostwarp on PATH, runs your tests under it, and keeps
  compiled kernels between jobs.

inputs:
  run:
    description: >-
      Bash commands to run under `hostwarp run`. Without them the action only sets Hostwarp up, for
      the steps that follow.
    default: ""
  package:
    description: >-
      The path of a wheel, tarball or .deb of Hostwarp. Without one, Hostwarp is built once and cached.
    default: ""
  check:
    description: With true, bugs in kernels fail the job, and show as annotations.
    default: "false"
  coverage:
    description: A file for the coverage of device code, in lcov's format. It needs `run`.
    default: ""
  cache-name:
    description: Keeps this job's kernels apart from those of jobs that run other programs.
    default: ${{ github.job }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" plan'

    - id: build
      if: inputs.package == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: hostwarp-${{ steps.plan.outputs.revision }}
    # Only this form can save what later steps compile, and it does so only if the job succeeds.
    - if: inputs.run == ''
      uses: actions/cache@v4
      with:
        path: ${{ steps.plan.outputs.kernels }}
        key: hostwarp-kernels-${{ inputs.cache-name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: hostwarp-kernels-${{ inputs.cache-name }}-
    - id: kernels
      if: inputs.run != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.kernels }}
        key: hostwarp-kernels-${{ inputs.cache-name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: hostwarp-kernels-${{ inputs.cache-name }}-

    - id: install
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
        INPUT_CHECK: ${{ inputs.check }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
    - if: inputs.package == '' && steps.build.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: ${{ steps.build.outputs.cache-primary-key }}

    - if: inputs.run != ''
      shell: bash
      env:
        INPUT_RUN: ${{ inputs.run }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
      run: '"$GITHUB_ACTION_PATH/scripts/action" run'
    - if: always() && inputs.run != '' && steps.install.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.kernels }}
        key: ${{ steps.kernels.outputs.cache-primary-key }}
