#include "options/build_choice.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "catalog/build_info.hpp"
#include "core/errors.hpp"
#include "core/path.hpp"
#include "core/text.hpp"

namespace particlebench::bench {
namespace {

struct FlagSet {
  std::string_view name, gnu, msvc;
};

constexpr auto flag_sets =
    std::to_array<FlagSet>({{"O0", "-O0", "/Od"},
                            {"O2", "-O2", "/O2 /Ob2"},
                            {"O3", "-O3", "/O2"},
                            {"lto", "-O3 -flto", "/O2 /GL"},
                            {"fast-math", "-O3 -ffast-math", "/O2 /fp:fast"},
                            {"avx2", "-O3 -march=x86-64-v3", "/O2 /arch:AVX2"},
                            {"libc++", "-O3 -stdlib=libc++", "/O2"},
                            {"native", "-O3 -march=native", "/O2"}});

// Takes a set's name or literal flags. With no level among them, they get the highest.
BuildChoice with_flags(const std::string& compiler, std::string flags, bool for_this_cpu) {
  const std::string stem = lower(as_path(compiler).stem().string());
  const bool msvc = stem == "cl" || stem == "clang-cl";
  if (const auto set = std::ranges::find(flag_sets, flags, &FlagSet::name); set != flag_sets.end())
    flags = msvc ? set->msvc : set->gnu;
  const auto has = [&](const char* gnu, const char* microsoft) {
    return std::ranges::any_of(split(flags, ' '), [&](const std::string& word) {
      return word.starts_with(gnu) || (msvc && word.starts_with(microsoft));
    });
  };
  if (!has("-O", "/O")) flags = trim((msvc ? "/O2 " : "-O3 ") + flags);
  return {.name = compiler + " " + flags,
          .compiler = compiler,
          .flags = "-DNDEBUG " + flags,
          .for_this_cpu = for_this_cpu && !has("-march=", "/arch:")};
}

BuildChoice only_build(const std::vector<std::string>& flags) {
  if (flags.empty())
    return {.compiler = build_facts.compiler_program,
            .flags = without_our_flags(build_facts.flags),
            .is_own = true};
  if (flags.size() > 1 || trim(flags[0]).empty() || flags[0].starts_with("--"))
    throw UsageError(R"(--flags needs one set of flags, such as --flags="-O2 -mavx2"; )"
                     "compare-compilers takes several");
  const char* const chosen = std::getenv("CXX");
  BuildChoice choice =
      with_flags(chosen != nullptr && *chosen != 0 ? chosen : build_facts.compiler_program,
                 std::string(trim(flags[0])), flags[0] == "native");
  choice.name.clear();
  return choice;
}

}  // namespace

std::vector<BuildChoice> choose_builds(const BuildFlags& given) {
  std::vector<BuildChoice> choices;
  std::vector<std::string> names;
  const auto compare = [&](const std::string& compiler, const std::string& flags) {
    BuildChoice& choice = choices.emplace_back(with_flags(compiler, flags, true));
    names.push_back(choice.name);
    if (const auto times = std::ranges::count(names, choice.name); times > 1)
      choice.name += " #" + std::to_string(times);
  };
  for (const std::string& build : given.compared) {
    const std::size_t equals = build.find('=');
    if (equals == std::string::npos || equals == 0)
      throw UsageError("build must be COMPILER=FLAGS, not " + in_quotes(build));
    const std::string flags = build.substr(equals + 1);
    if (flags != "all") compare(build.substr(0, equals), flags);
    for (const FlagSet& set : flag_sets) {
      if (flags == "all" && set.name != "native")
        compare(build.substr(0, equals), std::string(set.name));
    }
  }
  if (choices.empty()) choices.push_back(only_build(given.flags));
  for (const std::string& source : given.sources) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(as_path(source), ignored))
      throw UsageError("--with needs a source file, and " + in_quotes(source) + " is none");
    for (BuildChoice& choice : choices)
      choice.sources.push_back(std::filesystem::canonical(as_path(source)).generic_string());
  }
  return choices;
}

}  // namespace particlebench::bench
