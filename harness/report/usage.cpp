#include "report/usage.hpp"

#include <cctype>

#include "catalog/mallocs.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

std::string declaration_of(Command command, const StrategyInfo& info, std::uint64_t parameter,
                           std::span<const std::uint16_t> tuned_classes) {
  if (info.fits_classes) {
    std::vector<std::string> sizes;
    for (const std::uint16_t size : tuned_classes) sizes.push_back(std::to_string(size));
    return "particlebench::SizeClassAllocator allocator(std::array<std::uint16_t, " +
           std::to_string(sizes.size()) + ">{" + join(sizes, ", ") + "});";
  }
  const bool named_after_its_class = command == Command::run &&
                                     info.header.starts_with("particlebench/containers/") &&
                                     !info.reference;
  if (!info.declaration.empty() || !named_after_its_class) return std::string(info.declaration);
  std::string type;
  for (std::string word : split(info.name, '-')) {
    word.front() = static_cast<char>(std::toupper(word.front()));
    type += word;
  }
  const std::string argument = parameter != 0 ? std::to_string(parameter)
                               : info.parameter_is == ParameterIs::capacity ? "capacity"
                                                                            : "";
  return "particlebench::" + type + "<Particle> particles" +
         (argument.empty() ? ";" : "(" + argument + ");");
}

std::string link_for(const StrategyInfo& info, const std::string& malloc) {
  std::vector<std::string> flags;
  if (!info.link.empty()) flags.emplace_back(info.link);
  if (const MallocInfo* const choice = find_malloc(malloc)) flags.emplace_back(choice->link);
  return join(flags, " ");
}

}  // namespace particlebench::bench
