#pragma once

#include <string>
#include <vector>

#include "report/record.hpp"

namespace particlebench::bench {

std::string to_csv(const std::vector<Record>& records);

}  // namespace particlebench::bench
