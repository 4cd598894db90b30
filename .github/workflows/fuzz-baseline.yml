# A pull request is not blamed for a crash that this build has too.
name: Keep a build of main
on:
  push:
    branches: [main]
permissions:
  actions: read  # Corpora and builds are kept as artifacts.
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined, memory]
    steps:
      # ClusterFuzzLite looks for base_os_version before it makes its own clone.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          upload-build: true
