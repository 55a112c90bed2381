#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate_numbers.h"

void tileref::fuzz(std::string_view bytes) {
  static SheetCache sheets;
  draw_and_compare(load_scene(write_input("scene.json", bytes), sheets));
}
