# Save as .github/workflows/cuda.yml. Hostwarp is a git submodule in third_party/hostwarp.
name: CUDA tests
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: ./third_party/hostwarp
      - run: hostwarp-cc app.cu -o app && ./app
