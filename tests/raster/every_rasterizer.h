#pragma once

#include <tbb/global_control.h>
#include <tileref/raster/rasterizer.h>

#include "tests/support/frames.h"

namespace tileref {

// Every instruction set that the machine runs, at 1, 2 and 7 threads.
class EveryRasterizer : public testing::Test {
 protected:
  void SetUp() override {
    for (const std::string& name : instruction_sets()) {
      for (const int threads : {1, 2, 7}) {
        const Rasterizer& made = rasterizers_.emplace_back(RasterOptions{threads, name});
        ASSERT_EQ(made.threads(), threads);
        ASSERT_EQ(made.instruction_set(), name);
      }
    }
  }

  testing::AssertionResult matches_reference(const Scene& scene) {
    const Image expected = reference_frame(scene);
    for (Rasterizer& rasterizer : rasterizers_) {
      Image frame(scene.width, scene.height, {1, 2, 3, 4});
      rasterizer.draw(scene, frame);
      if (auto same = same_pixels(frame, expected); !same) {
        return same << ", with " << rasterizer.instruction_set() << " on " << rasterizer.threads()
                    << " threads";
      }
    }
    return testing::AssertionSuccess();
  }

 private:
  tbb::global_control limit_{tbb::global_control::max_allowed_parallelism, 7};
  std::vector<Rasterizer> rasterizers_;
};

}  // namespace tileref
