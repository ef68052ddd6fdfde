# shellcheck shell=bash
# The Debian and Ubuntu packages that the scripts need, and how to get them.
# shellcheck disable=SC2034

build_packages=(g++ cmake ninja-build libbenchmark-dev libboost-dev nlohmann-json3-dev libcli11-dev
  libhwy-dev libuv1-dev libicu-dev)
plot_packages=(python3 python3-matplotlib python3-pandas python3-yaml)
# Without one of these, the strategies that need it are skipped.
peer_packages=(libtbb-dev libplf-colony-dev libfoonathan-memory-dev libmimalloc-dev libjemalloc2
  libtcmalloc-minimal4)
test_packages=(libgtest-dev python3-pytest python3-scipy libbenchmark-tools locales)
# Without these, the test of the HTML report is skipped.
browser_packages=(chromium chromium-driver python3-selenium)

missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...
# One that this release does not have, or that cannot be installed, is left for the build to miss.
install_packages() {
  [[ -z ${CONDA_PREFIX:-} || ! -d $CONDA_PREFIX/include/hwy ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so nothing is installed. Debian's names for what is needed: $*" >&2
    return 0
  fi
  local missing available=() package
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Missing packages: ${missing[*]}" >&2
  if ! as_root apt-get update -qq >&2; then
    echo "Could not run apt-get. As root: apt-get install ${missing[*]}" >&2
    return 0
  fi
  for package in "${missing[@]}"; do
    if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
      available+=("$package")
    else
      echo "This release has no package $package; going on without it." >&2
    fi
  done
  ((${#available[@]})) || return 0
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${available[@]}" >&2
}
