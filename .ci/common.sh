# shellcheck shell=bash
# What the scripts in this folder share. They run on Debian 12, from the root of the checkout.

# is_brief ARGUMENT...
# Whether a script was given its one option.
is_brief() {
  [[ $* =~ ^(--brief)?$ ]] || { echo "usage: $0 [--brief]" >&2 && exit 2; }
  [[ $* ]]
}

# install_packages GROUP...
# Those of apt.json, and whatever a build of the program and its tests needs.
install_packages() {
  command -v python3 >/dev/null || scripts/bench --help >/dev/null
  PYTHONPATH=scripts python3 -c 'import sys
from particlebench.install import apt, needs
apt.install(needs.TEST.apt + needs.apt_packages(*sys.argv[1:]))' "$@"
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
  [[ -d $1/conda-meta ]] || micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
}

# install_from_conda PACKAGE...
# Into build/conda/PACKAGE, for what Debian 12 lacks.
install_from_conda() {
  local package
  for package; do conda_environment "$PWD/build/conda/$package" "$package"; done
}

# Debian's clang-tidy also walks the system's headers, which more than doubles its time.
llvm=$PWD/build/conda/llvm
install_tidy() { conda_environment "$llvm" clang-tools=22.1 clang-22; }

# Fetches source packages with lists of its own, which leaves the machine's apt as it was.
fetch_sources() {
  local folder=$PWD/build/cross/sources
  [[ ! -e $folder/fetched ]] || return 0
  mkdir -p "$folder/lists/partial"
  # shellcheck disable=SC2016  # apt expands these
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Release: bookworm' |
    sort -u >"$folder/list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source benchmark libuv1 icu >/dev/null && touch fetched)
}

# cross_build_libraries SYSTEM CMAKE_SETTING...
# Installs them in build/cross/SYSTEM.
cross_build_libraries() {
  fetch_sources
  cmake -S .ci/cross -B "build/cross/$1-build" -G Ninja --log-level=WARNING -Wno-dev \
    -DSOURCES="$PWD/build/cross/sources" -DCMAKE_INSTALL_PREFIX="$PWD/build/cross/$1" "${@:2}" >/dev/null
  build_quietly "build/cross/$1-build" install
}

# build_quietly FOLDER TARGET...
build_quietly() {
  cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" -- -k 0 | sed '/^\[[0-9]*\/[0-9]*\]\|^-- /d'
}

# tidy NAME COMPILER_FLAG... <SOURCE_FILES
# clang-tidy spends its time parsing the libraries' headers, so it gets each folder as one file.
tidy() {
  local units=build/tidy/$1 source unit
  install_tidy
  rm -rf "$units" && mkdir -p "$units"
  while read -r source; do
    unit=$(dirname "$source")
    [[ $source =~ (main|heap_meter_library|_strategies|_subjects|_models?|failing_heap)\.cpp$ || $source =~ ^(examples|tests/portable)/ ]] &&
      unit=${source%.cpp}
    [[ $unit =~ ^harness/os(/[a-z_]+)?$ ]] && unit=harness/os
    echo "#include \"$PWD/$source\"  // NOLINT(bugprone-suspicious-include)" >>"$units/${unit//\//-}.cpp"
  done
  find "$units" -name '*.cpp' -print0 | xargs -0 -P "$(nproc)" -I{} "$llvm/bin/clang-tidy" --quiet {} -- \
    -std=c++20 -Wall -Wextra -Wno-missing-field-initializers -Wno-missing-designated-field-initializers \
    -Istrategies/include -Iharness{,/include,/measured/include} "${@:2}"
}
