# Copy this to .github/workflows/, and replace OWNER/REPOSITORY with the repository that has gluepot's releases.
name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install gluepot
        env:
          GH_TOKEN: ${{ github.token }} # If that repository is private, use a secret that can read it.
        run: |
          gh release download v0.2.0 --repo OWNER/REPOSITORY --pattern "*manylinux*$(uname -m).whl" --dir "$RUNNER_TEMP"
          pip install "$RUNNER_TEMP"/gluepot-*.whl pytest
      - run: pytest # Or mvn test, go test ./... or npm test: gluepot-server is on the PATH.
