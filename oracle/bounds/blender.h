// Private: every byte that a device's blender may store.
#pragma once

#include "bounds/surface.h"

namespace tileref::bounds {

enum class Detail { bounds, statistics };

/// One way that a pixel may turn out, so far.
struct Outcome {
  Colors bytes;
  Colors color;  ///< what the next draw blends with, in the working space
  Vec4 slack{};  ///< how far Blending::other may be from `bytes`, in steps

  // Only with Detail::statistics.
  Vec4 typical{};       // the bytes of an ideal GPU
  Vec4 drift{};         // the largest mean difference from those over many such pixels, in steps
  Vec4 lean{};          // as in Sample
  Vec4 pull{};          // how far this device's blender may have led away from the exact frame
  Int4 dithered{};      // the channels that count in the bias test
  bool is_mix = false;  ///< of a pixel's samples
};

/// Widens `into` to hold the other too.
void merge(const Outcome& other, Outcome& into);

class Blender {
 public:
  /// `space` is that of the target.
  Blender(const Precision& precision, ColorSpace space, const Faults& faults);

  Outcome clear(Vec4 color) const;
  void blend(const Fragment& fragment, Detail detail, Outcome& pixel) const;
  /// The pixel that has these samples.
  Outcome resolve(std::span<const Outcome> samples) const;
  /// Leaves in `bytes` what the finished frame may hold.
  void finish(Outcome& pixel) const;

 private:
  // The source and its share of the destination, as the blend factors have them.
  struct Terms {
    Colors source;
    Colors hiding;  // the alpha by which the destination is reduced, in every channel
  };

  Terms terms_of(const Fragment& fragment) const;
  Colors blend_bytes(const Fragment& fragment, const Terms& terms, const Colors& under) const;
  void track_errors(const Fragment& fragment, const Terms& terms, const Colors& sum,
                    Outcome& pixel) const;
  void mix_by_mode(const Fragment& fragment, Outcome& pixel) const;
  Vec4 decode(Vec4 bytes) const;
  Vec4 encode(Vec4 color) const;
  Colors store(const Colors& color, float rounding) const;

  const Precision& precision_;
  Blending blending_;
  ColorSpace space_;
  const Faults& faults_;
  float write_rounding_;  // of a colour that is not blended
};

}  // namespace tileref::bounds
