#include "options/build_choice.hpp"

#include <algorithm>
#include <array>

#include "catalog/build_info.hpp"
#include "core/errors.hpp"
#include "os/system.hpp"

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
BuildChoice with_flags(const Words& compiler, std::string text, bool for_this_cpu) {
  const bool msvc = is_microsofts(compiler);
  if (const auto set = std::ranges::find(flag_sets, text, &FlagSet::name); set != flag_sets.end())
    text = msvc ? set->msvc : set->gnu;
  Words flags = os::shell_words(text);
  const auto has = [&](const char* gnu, const char* microsoft) {
    return std::ranges::any_of(flags, [&](const std::string& word) {
      return word.starts_with(gnu) || (msvc && word.starts_with(microsoft));
    });
  };
  if (!has("-O", "/O")) flags.insert(flags.begin(), msvc ? "/O2" : "-O3");
  if (for_this_cpu && !has("-march=", "/arch:") && !has("-mcpu=", "/arch:"))
    flags = joined({words_in(build_facts.kit->native_flags), flags});
  return {.name = as_typed(joined({compiler, flags})),
          .compiler = compiler,
          .flags = joined({os::shell_words(environment("CXXFLAGS")), {"-DNDEBUG"}, flags})};
}

BuildChoice only_build(const BuildFlags& given) {
  BuildChoice own{.compiler = words_in(build_facts.kit != nullptr ? build_facts.kit->compiler : ""),
                  .flags = without_our_flags(words_in(build_facts.flags)),
                  .is_own = given.sources.empty()};
  const Words named = os::shell_words(environment("CXX"));
  const Words& compiler = named.empty() ? own.compiler : named;
  if (given.flags.empty()) {
    // scripts/bench stands for a whole build, so it goes by the environment as one would.
    const Words more = os::shell_words(environment("CXXFLAGS"));
    if (given.scripts.empty() || (named.empty() && more.empty())) return own;
    return {.compiler = compiler, .flags = joined({more, own.flags})};
  }
  if (given.flags.size() > 1 || trim(given.flags[0]).empty() || given.flags[0].starts_with("--"))
    throw UsageError(R"(--flags needs one set of flags, such as --flags="-O2 -mavx2"; )"
                     "compare-compilers takes several");
  BuildChoice choice =
      with_flags(compiler, std::string(trim(given.flags[0])), given.flags[0] == "native");
  choice.name.clear();
  return choice;
}

}  // namespace

bool is_microsofts(const Words& compiler) {
  return std::ranges::any_of(compiler, [](const std::string& word) {
    const std::string stem = lower(as_path(word).stem().string());
    return stem == "cl" || stem == "clang-cl";
  });
}

std::vector<BuildChoice> choose_builds(const BuildFlags& given) {
  const bool can_build = build_facts.kit != nullptr && *build_facts.kit->compiler != 0;
  if (!can_build && !joined({given.sources, given.flags, given.compilers}).empty())
    throw UsageError(
        "this program cannot compile; give --with and --flags to the command that built it");
  std::vector<BuildChoice> choices;
  Words names;
  const auto compare = [&](const Words& compiler, const std::string& flags) {
    if (compiler.empty()) throw UsageError("--compiler needs a program's name");
    BuildChoice& choice = choices.emplace_back(with_flags(compiler, flags, true));
    names.push_back(choice.name);
    if (const auto times = std::ranges::count(names, choice.name); times > 1)
      choice.name += " #" + std::to_string(times);
  };
  for (const std::string& compiler : given.compilers) {
    for (const std::string& flags : given.flags.empty() ? Words{"O3"} : given.flags) {
      if (flags != "all") compare(os::shell_words(compiler), flags);
      for (const FlagSet& set : flag_sets) {
        if (flags == "all" && set.name != "native")
          compare(os::shell_words(compiler), std::string(set.name));
      }
    }
  }
  if (choices.empty()) choices.push_back(only_build(given));
  for (const std::string& source : given.sources) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(as_path(source), ignored))
      throw UsageError("--with needs a source file, and " + in_quotes(source) + " is none");
    for (BuildChoice& choice : choices)
      choice.sources.push_back(std::filesystem::canonical(as_path(source)).generic_string());
  }
  return choices;
}

}  // namespace particlebench::bench
