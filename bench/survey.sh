#!/usr/bin/env bash
# Runs fault_survey on each software driver, then pixelmatch and odiff on the same images.
# usage: survey.sh FAULT_SURVEY FOLDER [RANDOM_SCENES [WORKLOAD_HEIGHT]]
set -euo pipefail
program=$(realpath "$1") peers=$(realpath "$(dirname "$0")/peers.mjs")
mkdir -p "$2" && cd "$2"
shift 2
export LIBGL_ALWAYS_SOFTWARE=1

survey() {
  echo "$1, $2:"
  "$program" "$1-$2" "${@:2}" || (($? == 1))  # the table at the end counts the failures
}

for driver in llvmpipe softpipe; do
  for renderer in float plain; do GALLIUM_DRIVER=$driver survey $driver $renderer "$@"; done
done
VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json survey lavapipe vulkan "$@"
VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json survey swiftshader vulkan "$@"
GALLIUM_DRIVER=llvmpipe survey llvmpipe faults

[[ -d node_modules ]] || npm install --silent --prefix . pixelmatch@8 odiff-bin@4 pngjs@7
node "$peers" ./*-float ./*-plain ./*-vulkan ./*-faults
