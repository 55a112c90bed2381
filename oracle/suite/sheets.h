// Private: the suite's sheets. They are painted in integers, so are the same on every machine.
#pragma once

#include <tileref/scene/sheet.h>

#include <map>
#include <string>

namespace tileref {

struct SuiteSheets {
  Sheet letters;  // 4x2 cells of 32: an F, which shows any mirroring, on a colour unlike the next
  Sheet odd;      // the same in 3x2 cells on 50x35, which divides evenly in no way
  Sheet blocks;   // 4x2 flat cells of 16, where anything but the cell's own colour is a fault
  Sheet pixels;   // 8x8, each texel far from its neighbours
  Sheet octaves;  // 64x64: each mip level loses one more of four chequers
  Sheet ramps;    // 64x32: every brightness, in grey, red, green and blue
  Sheet glass;    // 32x32: alpha rises from 0 at the left, under strong colours
  Sheet props;    // 2x1 cells of 64 on magenta: a disc with a hole, and thin bars
  Sheet fades;    // 64x32: from magenta to four other colours, through every distance from it

  Sheet cut_out;  // `pixels`, with every other 2x2 block transparent but still coloured
  std::map<Sheet, std::string> names;
};

const SuiteSheets& suite_sheets();

}  // namespace tileref
