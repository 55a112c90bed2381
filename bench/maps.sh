#!/usr/bin/env bash
# Times whole commands from a map to a PNG, beside tmxrasterizer. usage: maps.sh TILEREF [MAP...]
set -euo pipefail
tileref=$1
shift
if (($# == 0)); then
  corpus=${TILEREF_CORPUS:?name some maps, or run ./dev corpus}/tiled
  set -- "$corpus"/tiled/examples/{desert,sewers,sticker-knight/map/sandbox}.tmx \
    "$corpus"/themanaworld/maps/{027-5,047-1,099-8}.tmx \
    "$corpus"/bevy_ecs_tiled/assets/maps/isometric/infinite_diamond.tmx
fi
export QT_QPA_PLATFORM=offscreen LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Prints the best of 5 runs in ms, the peak memory in KiB and the size of the picture in bytes.
measure() {
  local command=("$@" "$scratch/out.png")
  hyperfine --shell=none --runs 5 --export-csv "$scratch/times" "${command[*]@Q}" &>/dev/null
  env time --format %M --output "$scratch/memory" "${command[@]}" &>/dev/null
  echo "$(awk -F, 'END { print $(NF - 1) * 1000 }' "$scratch/times")" \
    "$(<"$scratch/memory")" "$(stat --format %s "$scratch/out.png")"
}

echo "| map | pixels | tileref, ms | tmxrasterizer, ms | ratio | memory, MiB | file size |"
echo "| --- | --- | ---: | ---: | ---: | ---: | ---: |"
for map; do
  peer=$(measure tmxrasterizer "$map")
  ours=$(measure "$tileref" render "$map")
  read -r width height < <(od --endian=big -An -tu4 -j16 -N8 "$scratch/out.png")
  echo "$ours $peer" | awk -v name="$(basename "$map")" -v size="$width×$height" '{
    printf "| %s | %s | %.0f | %.0f | %.1f× | %.0f (%.0f) | %.2f× |\n",
      name, size, $1, $4, $4 / $1, $2 / 1024, $5 / 1024, $3 / $6 }'
done
