// One choice for all the cells of a run, or as few as will do.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace particlebench::bench {

inline constexpr double game_frame_seconds = 1.0 / 60;

struct Choices {
  std::map<std::string, double> frame_seconds;  // of each strategy that qualifies
  std::string winner;
  std::optional<double> vector_seconds;  // whether or not it qualifies
  bool vector_is_behind = true;          // as opposed to the winner, or tied with it
  bool vector_qualifies = true;
};

struct Recommendation {
  std::vector<std::string> by_cell;
  bool keep_vector = false;  // since nothing saves enough to matter
};

Recommendation recommend(const std::vector<Choices>& cells);

}  // namespace particlebench::bench
