#!/usr/bin/env bash
# Builds portability_tests in each named configuration, or in all of them, and runs it. Each has a
# folder under build-portability/, so a second run builds only what changed.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD/build-portability

all=(gcc highway gcc-debug gcc-fast-math clang-debug clang-fast-math aarch64 aarch64-highway)

# Sets `prefix` to the folder that the variable $2 names, or else to conda-forge's Highway for $1.
find_highway() {
  prefix=${!2:-$root/highway-$1}
  [[ -n ${!2:-} || -d $prefix/include/hwy ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "Set $2 to where a current Highway is installed, or install micromamba." >&2
    return 1
  fi
  micromamba create -qy -p "$prefix" --platform "$1" --no-deps -c conda-forge libhwy
}

# Unpacks Debian's arm64 libraries, with lists of its own, so that nothing is installed.
make_sysroot() {
  export TILEREF_SYSROOT=$root/sysroot
  [[ ! -d $TILEREF_SYSROOT ]] || return 0
  local apt=$root/apt package link
  mkdir -p "$apt"/{lists,archives}/partial
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o "Dir::Cache::Archives=$apt/archives"
    -o Dir::State::Status=/dev/null)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --download-only --no-install-recommends libglm-dev \
    libhwy-dev libtbb-dev libspng-dev libstb-dev libisal-dev nlohmann-json3-dev libpugixml-dev \
    libwebp-dev libutf8proc-dev rapidjson-dev libpcre2-dev \
    zlib1g-dev libzstd-dev libcli11-dev libfmt-dev libgmock-dev libbenchmark-dev
  rm "$apt"/archives/libc6-dev_*.deb  # its headers would mix with the cross compiler's own
  for package in "$apt"/archives/*.deb; do
    case ${package##*/} in
      libhwy*) dpkg -x "$package" "$root/highway-debian" ;;  # apart, so as to hide no newer one
      *) dpkg -x "$package" "$apt/unpacked" ;;
    esac
  done
  find "$apt/unpacked" -lname '/*' | while read -r link; do
    ln -sfnr "$apt/unpacked$(readlink "$link")" "$link"
  done
  mv "$apt/unpacked" "$TILEREF_SYSROOT"
  rm -r "$apt"
}

check() {
  local options=() emulator=() prefix
  local fast_math='-DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -Ofast -ffast-math -march=native'
  case $1 in
    *-debug) options=(-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=) ;;
    gcc-fast-math) options=("$fast_math -flto") ;;
    clang-fast-math) options=("$fast_math -Wno-overriding-t-option") ;;  # we do override it
  esac
  [[ $1 != clang* ]] || options+=(-DCMAKE_CXX_COMPILER=clang++)
  if [[ $1 == aarch64* ]]; then
    make_sysroot
    options+=(--toolchain "$PWD/tests/portability/aarch64.cmake")
    emulator=(qemu-aarch64 -L "$TILEREF_SYSROOT")
  fi
  case $1 in
    highway | clang-debug) find_highway linux-64 TILEREF_HIGHWAY ;;
    aarch64) prefix=$root/highway-debian ;;
    aarch64-highway) find_highway linux-aarch64 TILEREF_HIGHWAY_AARCH64 ;;
  esac
  [[ -z ${prefix:-} ]] ||
    options+=("-Dhwy_DIR=$(dirname "$(find "$prefix/" -name hwy-config.cmake)")")

  cmake -S . -B "$root/$1" -G Ninja --log-level=NOTICE -Wno-dev -DTILEREF_WERROR=ON "${options[@]}"
  cmake --build "$root/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target portability_tests
  CI=true "${emulator[@]}" "$root/$1/tests/portability/portability_tests" --gtest_brief=1
}

(($#)) || set -- "${all[@]}"
for name; do
  [[ " ${all[*]} " != *" $name "* ]] || continue
  echo "There is no configuration $name. There are: ${all[*]}" >&2
  exit 2
done
for name; do
  echo "== $name"
  check "$name"
done
echo "The same frames in: $*"
