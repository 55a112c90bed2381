#!/usr/bin/env bash
# Runs fault_survey on each software driver, then pixelmatch and odiff on the same images.
# usage: survey.sh FAULT_SURVEY FOLDER [FIRST_SEED [SEEDS [MUTATED_SEEDS]]]
set -euo pipefail
program=$(realpath "$1") peers=$(realpath "$(dirname "$0")/peers.mjs")
first=${3:-1000} seeds=${4:-680} mutated=${5:-100}
mkdir -p "$2" && cd "$2"
rm -rf frames
export LIBGL_ALWAYS_SOFTWARE=1

# KIND DRIVER RENDERER SEEDS
survey() {
  local icd=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json gallium=llvmpipe
  [[ $2 != swiftshader ]] || icd=/usr/lib/chromium/vk_swiftshader_icd.json
  [[ $2 != softpipe ]] || gallium=softpipe
  echo "$1, on $2, by $3:"
  GALLIUM_DRIVER=$gallium VK_ICD_FILENAMES=$icd \
    "$program" "$1" "$3" "frames/$1-$2-$3" "$first" "$4" || (($? == 1))  # the tables count those
}

for driver in llvmpipe softpipe; do
  for renderer in float plain; do survey right $driver $renderer "$seeds"; done
done
for driver in lavapipe swiftshader; do survey right $driver vulkan "$seeds"; done
survey mutants llvmpipe plain "$mutated"
survey mutants swiftshader vulkan $((mutated * 3 / 5))  # it compiles for each material
survey faults llvmpipe float 0

[[ -d node_modules ]] || npm install --silent --prefix . pixelmatch@8 odiff-bin@4 pngjs@7
node "$peers" frames/right-* frames/mutants-*
