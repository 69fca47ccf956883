# Set-up shared by the scripts in this folder. Source it. All that it prints goes to standard error.
# The scripts must also run on macOS, which has bash 3.2 and BSD's tools.
# shellcheck shell=bash

# Older releases of bash take an empty array for an unset variable.
be_strict() {
  set -eo pipefail
  if ((BASH_VERSINFO[0] >= 5)); then set -u; fi
}
be_strict

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build_dir=$root/build/release
venv=$root/build/venv
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Debian has no ghz. This release needs Go 1.20 or later on the PATH: Debian 12's 1.19 does not build it.
# shellcheck disable=SC2034
ghz_module=github.com/bojand/ghz/cmd/ghz@v0.120.0

say() { echo "gluepot: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# A script whose program has a help of its own sets passes_help_on.
if [[ ${1-} =~ ^(-h|--help)$ && -z ${passes_help_on-} ]]; then
  sed -n '2,/^$/s/^# //p' "$0"
  exit
fi

has() { command -v "$1" >/dev/null; }

dependencies='' # Not chosen yet.
# shellcheck source=scripts/dependencies.sh
source "$root/scripts/dependencies.sh"

# Configures the build folder with the given CMake options. Options set earlier keep their values.
# Call use_build_dependencies first.
configure() {
  mkdir -p "$build_dir"
  echo "$dependencies" >"$build_dir/dependencies"
  cmake -S "$root" -B "$build_dir" -G Ninja --log-level=WARNING "$@" >&2
}

configure_with_tests() {
  use_build_dependencies --with-tests
  configure -DGLUEPOT_TESTS=ON ${CI:+-DGLUEPOT_WERROR=ON}
}

# Switches to the build folder build/$1, with the sanitizers $2 at the optimisation $3, and any further CMake options.
# Debian's libraries are not instrumented, and were built with NDEBUG, which their headers must therefore see too.
configure_sanitized() {
  build_dir=$root/build/$1
  use_build_dependencies --with-tests
  install_packages clang-22 libclang-rt-22-dev llvm-22
  configure -DGLUEPOT_TESTS=ON -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=Sanitize \
    -DCMAKE_CXX_FLAGS="-gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS $3" \
    -DCMAKE_CXX_FLAGS_SANITIZE="-fsanitize=$2 -fno-sanitize-recover=all" "${@:4}"
  export UBSAN_OPTIONS=print_stacktrace=1
}

# Builds the given targets.
build() {
  cmake --build "$build_dir" --parallel "$jobs" --target "$@" >&2
}

# Has pip's builds compile just as the build folder does, so that ccache has their objects already.
share_objects_with_pip() {
  choose_dependencies
  refuse_to_mix "$root/build/wheel"
  CMAKE_ARGS=$(sed -nE 's/^(CMAKE_CXX_COMPILER|GLUEPOT_WERROR):/-D&/p' "$build_dir/CMakeCache.txt" | tr '\n' ' ')
  export CMAKE_ARGS
}

# Puts the pinned Python tools on the PATH. When the pins have changed, it adds and removes only what differs.
use_python_tools() {
  local pins=$root/tests/requirements.txt installed=$venv/requirements.txt dropped
  if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
    install_packages python3 python3-venv ca-certificates
    python3 -m venv --clear "$venv"
  fi
  if ! cmp -s "$pins" "$installed"; then
    say "installing the Python test tools into $venv"
    touch "$installed"
    dropped=$(comm -23 <(pinned_names "$installed") <(pinned_names "$pins"))
    # shellcheck disable=SC2086 # Each word is a package.
    [[ -z $dropped ]] || "$venv/bin/pip" uninstall --quiet --yes $dropped >&2
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$pins" >&2
    cp "$pins" "$installed"
  fi
  PATH=$venv/bin:$PATH
}

pinned_names() { sed -n 's/^\([^#=]*\)==.*/\1/p' "$1" | sort; }

use_go() { has go || install_packages golang-go ca-certificates; }

use_node() { has npm || install_packages nodejs npm ca-certificates; }

# A Mac without Java still has a javac, which only fails.
use_java() { javac -version >/dev/null 2>&1 || install_packages default-jdk-headless; }

# Puts the program $1 on the PATH, building it from the Go module $2 if it is missing.
use_go_tool() {
  PATH=$root/build/tools:$PATH
  has "$1" && return
  use_go
  say "building $1 into $root/build/tools"
  GOBIN=$root/build/tools CGO_ENABLED=0 go install "$2"
}
