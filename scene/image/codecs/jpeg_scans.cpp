#include "image/codecs/jpeg_scans.h"

#include <algorithm>
#include <cstdint>

namespace tileref {
namespace {

enum Marker {
  kBaselineFrame = 0xC0,
  kProgressiveFrame = 0xC2,
  kFirstRestart = 0xD0,
  kStartOfImage = 0xD8,
  kEndOfImage = 0xD9,
  kStartOfScan = 0xDA,
  kRestartInterval = 0xDD,
};

// What follows a marker, from its length on. Past the file's end it reads as zeros.
struct Segment {
  int byte(std::size_t i) const {
    return i < bytes.size() ? static_cast<std::uint8_t>(bytes[i]) : 0;
  }
  int word(std::size_t i) const { return byte(i) << 8 | byte(i + 1); }

  std::string_view bytes;
};

int divide_up(int a, int b) { return (a + b - 1) / b; }

// A scan of one component counts its blocks. Others count groups of blocks that cover equal areas.
int coding_units(const Segment& frame, const Segment& scan) {
  const auto along = [&](int pixels, int shift) {
    int most = 1, own = 1;
    for (int i = 0; i < frame.byte(7); ++i) {
      const int sampling = frame.byte(9 + 3 * i) >> shift & 15;
      most = std::max(most, sampling);
      if (scan.byte(2) == 1 && scan.byte(3) == frame.byte(8 + 3 * i)) own = sampling;
    }
    return divide_up(pixels * own, 8 * most);
  };
  return along(frame.word(5), 4) * along(frame.word(3), 0);
}

// Of the 64 in each component's blocks, how many get their last bit from this scan.
int finished_coefficients(const Segment& scan, bool is_progressive) {
  const int components = scan.byte(2), at = 3 + 2 * components;
  if (!is_progressive) return 64 * components;
  return (scan.byte(at + 2) & 15) == 0 ? components * (scan.byte(at + 1) - scan.byte(at) + 1) : 0;
}

}  // namespace

std::optional<std::size_t> end_of_jpeg_scans(std::string_view jpeg) {
  std::optional<std::size_t> end;
  Segment frame;
  bool is_progressive = false, in_scan = false;
  int interval = 0;
  std::int64_t coefficients = 0, restarts_due = 0;
  for (std::size_t at = 0; (at = jpeg.find('\xFF', at)) != jpeg.npos;) {
    const std::size_t code = jpeg.find_first_not_of('\xFF', at);
    if (code == jpeg.npos) break;
    if (in_scan) end = at;
    at = code + 1;
    const int marker = static_cast<std::uint8_t>(jpeg[code]);
    const bool is_restart = marker >= kFirstRestart && marker < kStartOfImage;
    restarts_due -= is_restart;
    if (marker == 0 || is_restart || marker == kStartOfImage) continue;
    if (restarts_due > 0 || marker == kEndOfImage) break;

    const Segment segment{jpeg.substr(at)};
    at += segment.word(0);
    if (marker >= kBaselineFrame && marker <= kProgressiveFrame) frame = segment;
    is_progressive |= marker == kProgressiveFrame;
    if (marker == kRestartInterval) interval = segment.word(2);
    in_scan = marker == kStartOfScan;
    if (!in_scan) continue;
    coefficients += finished_coefficients(segment, is_progressive);
    restarts_due = interval > 0 ? divide_up(coding_units(frame, segment), interval) - 1 : 0;
  }
  return restarts_due > 0 || coefficients < 64 * frame.byte(7) ? std::nullopt : end;
}

}  // namespace tileref
