name: Set up Hostwarp
description: >-
  Puts hostwarp and hostwarp-cc on PATH, so that later steps can run CUDA programs with no GPU, and
  keeps compiled kernels between runs. The job must run on Debian 12.

inputs:
  cache-name:
    description: Keeps this job's kernels apart from those of jobs that run other programs.
    default: ${{ github.job }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" plan'
    - uses: actions/cache@v4
      with:
        path: ${{ steps.plan.outputs.prefix }}
        key: hostwarp-${{ steps.plan.outputs.revision }}
    - uses: actions/cache@v4
      with:
        path: ${{ steps.plan.outputs.kernels }}
        key: hostwarp-kernels-${{ inputs.cache-name }}-${{ github.sha }}
        restore-keys: hostwarp-kernels-${{ inputs.cache-name }}-
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" install'
