// What the passes find out about one case.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/protocol.hpp"

namespace particlebench::bench {

// The frames of one slice. The histogram is good to 1% and does not grow with their number.
struct SliceFrames {
  std::map<float, std::uint64_t> histogram;
  double total_ns = 0;
  float worst_ns = 0;
};

using FramesBySlice = std::vector<SliceFrames>;

// Takes each frame's median over several replays, so that the worst frame is the strategy's and not
// the OS's.
class FrameMedians {
 public:
  // `slice_ends` counts the frames up to the end of each slice.
  FrameMedians(std::size_t replays, std::vector<std::uint64_t> slice_ends)
      : pending_(replays), slice_ends_(std::move(slice_ends)) {}

  // The next frames of one replay.
  void add(std::size_t replay, const std::vector<float>& times_ns) {
    pending_[replay].insert(pending_[replay].end(), times_ns.begin(), times_ns.end());
    std::vector<float> frame(pending_.size());
    while (std::none_of(pending_.begin(), pending_.end(),
                        [](const auto& times) { return times.empty(); })) {
      for (std::size_t i = 0; i < pending_.size(); ++i) {
        frame[i] = pending_[i].front();
        pending_[i].pop_front();
      }
      std::sort(frame.begin(), frame.end());
      const float time = frame[frame.size() / 2];
      if (slices_.empty() || frames_ == slice_ends_[slices_.size() - 1]) slices_.emplace_back();
      SliceFrames& slice = slices_.back();
      ++slice.histogram[std::bit_cast<float>(std::bit_cast<std::uint32_t>(time) & 0xffff0000)];
      slice.total_ns += time;
      slice.worst_ns = std::max(slice.worst_ns, time);
      ++frames_;
    }
  }

  const FramesBySlice& slices() const { return slices_; }

 private:
  std::vector<std::deque<float>> pending_;
  std::vector<std::uint64_t> slice_ends_;
  FramesBySlice slices_;
  std::uint64_t frames_ = 0;
};

// One turn of a timed pass. A slice is the same frames in every round and every case.
struct Slice {
  double ns = 0;
  double crowding = 0;     // the probe's, raised by any time that the OS took away
  double multiply_ns = 0;  // the probe's

  bool operator==(const Slice&) const = default;
};

struct Round {
  std::vector<Slice> own;     // empty if the case sat this round out
  std::vector<Slice> anchor;  // the first baseline's, in the same turns; empty if that failed
};

struct SplitFrame {
  double births_ns = 0;
  double rest_ns = 0;
};

struct SplitFrames {
  std::vector<SplitFrame> whole;
  std::vector<SplitFrame> undrawn;  // the same frames, if the cell draws
};

// What another round would be for.
enum class Need : std::uint8_t { none, to_sharpen, to_settle };

struct CaseOutcome {
  Status status = Status::ok;
  std::string note;
  std::optional<Report> proof;
  double making_ns = 0;  // the reference pass's
  std::vector<Round> rounds;
  std::vector<std::uint16_t> tuned_classes;
  std::set<int> cpus;  // all that it was timed on
  FramesBySlice frames;
  SplitFrames split;
  std::vector<std::optional<double>> counters;

  bool running() const { return !is_failure(status) && status != Status::skipped; }
};

}  // namespace particlebench::bench
