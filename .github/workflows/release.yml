# Only the last job can write. No job that builds what is published uses a cache.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check-tag:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the project's version
        run: |
          version=$(sed -nE 's/^project\(gluepot VERSION ([0-9.]+).*/\1/p' CMakeLists.txt)
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "The tag is $GITHUB_REF_NAME, but CMakeLists.txt has the version $version." >&2
            exit 1
          fi
      - name: An owner pushed the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          permission=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$GITHUB_ACTOR/permission" --jq .permission)
          if [[ $permission != admin ]]; then
            echo "A release needs the permission admin, and $GITHUB_ACTOR has $permission." >&2
            exit 1
          fi

  test:
    needs: check-tag
    uses: ./.github/workflows/test.yml

  packages:
    needs: check-tag
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12 # Programs need a glibc as new as the one that they were built with.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/package
      - name: The archive's server and the wheel's start
        run: |
          tar -xf build/packages/*.tar.gz -C "$RUNNER_TEMP"
          python3 -m venv "$RUNNER_TEMP/gluepot-wheel"
          "$RUNNER_TEMP/gluepot-wheel/bin/pip" install --quiet build/packages/*manylinux*.whl
          for server in "$RUNNER_TEMP"/gluepot-*/bin/gluepot-server; do
            : | "$server" --in-memory --sample --http-port=0 --grpc-port=0 --stop-with-stdin
          done
      - name: Leave the wheel without programs to the other architecture
        if: runner.arch == 'ARM64'
        run: rm build/packages/*-none-any.whl
      - uses: actions/upload-artifact@v6
        with:
          name: packages-${{ runner.arch }}
          path: build/packages
          if-no-files-found: error

  image:
    needs: check-tag
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, architecture: amd64 }
          - { runner: ubuntu-24.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      ARCHITECTURE: ${{ matrix.architecture }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --target server --tag "gluepot:$ARCHITECTURE" .
      - name: The image passes its health check
        timeout-minutes: 2
        run: |
          docker run --detach --name gluepot --network none "gluepot:$ARCHITECTURE"
          health() { docker inspect --format '{{.State.Health.Status}}' gluepot; }
          while [[ $(health) == starting ]]; do sleep 1; done
          docker logs gluepot
          [[ $(health) == healthy ]]
      - run: docker save --output "$ARCHITECTURE.tar" "gluepot:$ARCHITECTURE"
      - uses: actions/upload-artifact@v6
        with:
          name: image-${{ matrix.architecture }}
          path: ${{ matrix.architecture }}.tar
          if-no-files-found: error

  publish:
    needs: [check-tag, test, packages, image]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: image-*
          path: images
          merge-multiple: true
      - uses: actions/download-artifact@v7
        with:
          pattern: packages-*
          path: packages
          merge-multiple: true
      - name: Push the image to this repository's registry
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for architecture in amd64 arm64; do
            docker load --input "images/$architecture.tar"
            docker tag "gluepot:$architecture" "$image-$architecture"
            docker push "$image-$architecture"
          done
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
      - name: Attach the packages to a release
        working-directory: packages
        run: |
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --verify-tag \
            --notes "CHANGELOG.md lists the changes."
