# Save as .github/workflows/cuda.yml. Hostwarp is a git submodule in third_party/hostwarp.
name: CUDA tests
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: ./third_party/hostwarp
        with:
          run: hostwarp-cc -lineinfo app.cu -o app && ./app
          check: true
          coverage: device.info
