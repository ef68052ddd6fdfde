#include "builder/toolchain.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>

#include "catalog/build_info.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"
#include "os/system.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;

// An installed kit names its own files from the program's folder.
Words with_full_paths(const char* list) {
  Words words = words_in(list);
  const fs::path own = fs::weakly_canonical(as_path(os::own_program())).parent_path();
  for (std::string& word : words) {
    if (word.starts_with("../")) word = (own / as_path(word)).lexically_normal().string();
  }
  return words;
}

// A file may be a whole word, or follow @, = or a comma. A response file may name more.
void add_named_files(const Words& words, std::set<fs::path>& seen, std::string& contents) {
  for (const std::string& word : words) {
    for (std::size_t at = 0; at < word.size();
         at = std::min(word.find_first_of("@=,", at), word.size()) + 1) {
      const fs::path path = as_path(word.substr(at));
      if (std::error_code ignored; !fs::is_regular_file(path, ignored) || !seen.insert(path).second)
        continue;
      const std::string text =
          (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
      contents += text;
      if (at == 0 || word[at - 1] != '@') continue;
      std::istringstream stream(text);
      Words more;
      for (std::string next; stream >> std::quoted(next);) more.push_back(next);
      add_named_files(more, seen, contents);
    }
  }
}

}  // namespace

Toolchain::Toolchain(const BuildChoice& choice)
    : compiler_(choice.compiler), msvc_(is_microsofts(compiler_)) {
  try {
    version_ = os::run_program(joined({compiler_, {"--version"}}), os::Keep::everything).output;
  } catch (const std::system_error&) {
    throw UsageError("this run needs a build, and there is no program named " +
                     in_quotes(compiler_.front()));
  }
  const BuildKit& kit = *build_facts.kit;
  const bool is_clang = msvc_ ? version_.find("clang") != std::string::npos
                              : version_.find("Free Software Foundation") == std::string::npos;
  flags_ = joined({words_in(is_clang ? kit.flags_for_clang : kit.flags_for_gcc), choice.flags});
}

Words Toolchain::command(const Words& action, const fs::path& source) const {
  Words words = joined({compiler_, words_in(build_facts.kit->needed_flags), flags_, action});
  for (const std::string& folder : with_full_paths(build_facts.kit->includes))
    words.push_back("-I" + folder);
  // A user's file may have any extension.
  return joined({words, {msvc_ ? "/TP" : "-xc++", source.string()}});
}

Words Toolchain::preprocess(const fs::path& source, const Words& more) const {
  return command(joined({msvc_ ? Words{"/EP"} : Words{"-E", "-P", "-dD"}, more}), source);
}

Words Toolchain::compile(const fs::path& source, const fs::path& object, const Words& more) const {
  return command(joined({{"-c", (msvc_ ? "/Fo" : "-o") + object.string()}, more}), source);
}

Words Toolchain::link(const Words& objects, const fs::path& program) const {
  // The flags follow the objects, since a library among them must.
  return joined({compiler_,
                 objects,
                 {(msvc_ ? "/Fe" : "-o") + program.string()},
                 flags_,
                 with_full_paths(build_facts.kit->link)});
}

std::string Toolchain::identity() const {
  Words words = joined({compiler_, flags_});
  std::string identity = join(joined({words, {version_, os::machine().cpu}}), "\n");
  // These change the code, and do not show in the preprocessed source.
  for (const char* const name : {"CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "GCC_EXEC_PREFIX",
                                 "NIX_CFLAGS_COMPILE", "CL", "_CL_"})
    identity += "\n" + environment(name);
  // A compiler may be a script that adds flags.
  for (const std::string& folder :
       split(environment("PATH"), fs::path::preferred_separator == '/' ? ':' : ';')) {
    for (const std::string& word : compiler_)
      words.push_back((as_path(folder) / as_path(word)).string());
  }
  std::set<fs::path> seen;
  add_named_files(words, seen, identity);
  return identity;
}

}  // namespace particlebench::bench
