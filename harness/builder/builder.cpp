#include "builder/builder.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

#include "builder/toolchain.hpp"
#include "catalog/build_info.hpp"
#include "catalog/lookup.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/cpus.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;
using Cases = std::set<std::string>;

// A source spends seconds on headers, so cases share one. More would take too much memory.
constexpr std::size_t most_cases_in_unit = 12;

constexpr const char* all_our_code = R"(#include <particlebench/every_strategy.hpp>
#include <particlebench/bench/game_models.hpp>
#include <particlebench/bench/simulation_base.cpp>
#include <particlebench/bench/by_hand.cpp>
#include <particlebench/bench/this_build.hpp>
)";

std::string hash_of(const std::string& text) {
  boost::crc_optimal<64, 0x42f0e1eba9ea3693> crc;
  crc.process_bytes(text.data(), text.size());
  return hexadecimal(crc.checksum());
}

// One compiler takes half a gigabyte, and a container's memory goes with its share of the CPUs.
std::size_t compilers_at_once() {
  const auto cpus = static_cast<double>(os::allowed_cpus().size());
  return static_cast<std::size_t>(std::max(1.0, std::min(cpus, os::cpu_quota().value_or(cpus))));
}

std::string header_for(const std::string& strategy) {
  return "#include <particlebench/cases/" + strategy + ".hpp>\n";
}

std::string source_for(const Cases& unit) {
  std::string text = "#include <particlebench/bench/game_models.hpp>\n";
  for (const std::string& name : unit) {
    const CaseParts parts = parts_of_case(name);
    text += header_for(parts.strategy) + "PARTICLEBENCH_CASE(\"" + parts.model + "\", \"" +
            parts.strategy + "\")\n";
  }
  return text;
}

// Which of our containers the user's models are compiled in, and which of our models their
// containers are compiled for.
std::string asked_header_for(const Cases& cases) {
  Cases includes;
  std::map<std::string, Cases> asked;
  for (const std::string& name : cases) {
    const auto [model, strategy, users_model, users_strategy] = parts_of_case(name);
    if (model.empty() || users_model == users_strategy) continue;
    includes.insert(users_model ? header_for(strategy) : source_for({}));
    asked[users_model ? "CONTAINERS" : "MODELS"].insert('"' + (users_model ? strategy : model) +
                                                        '"');
  }
  std::string text = join({includes.begin(), includes.end()}, "");
  for (const auto& [kind, names] : asked)
    text += "#define PARTICLEBENCH_ASKED_" + kind + " " + join({names.begin(), names.end()}, ", ") +
            "\n";
  return text;
}

std::string source_for_facts(const Words& flags) {
  return "#include <particlebench/bench/simulation_base.cpp>\n#include "
         "<particlebench/bench/this_build.hpp>\n"
         "constinit const particlebench::bench::BuildFacts particlebench::bench::build_facts = "
         "facts_of_this_build(R\"text(" +
         join(flags, ";") + ")text\", nullptr);\n";
}

// The error, the source that the compiler quotes under it, and the user's line that led there.
std::string first_error(const std::string& output, const Words& sources) {
  Words shown;
  std::string users_line;
  for (std::size_t at = 0, end = 0; end != std::string::npos && shown.size() < 6; at = end + 1) {
    end = output.find('\n', at);
    const std::string line = output.substr(at, std::min<std::size_t>(end - at, 400));
    const auto has = [&](const std::string& text) { return line.find(text) != std::string::npos; };
    const bool is_users = std::ranges::any_of(
        sources, [&](const std::string& file) { return line.starts_with(file); });
    if (!shown.empty() && !line.starts_with(' ')) break;
    if (!shown.empty() || has("error:") || has("error C") || has("undefined reference")) {
      if (shown.empty() && !is_users && !users_line.empty()) shown.push_back(users_line);
      shown.push_back(printable(line));
    } else if (is_users && users_line.empty()) {
      users_line = printable(line);
    }
  }
  return shown.empty() ? "" : "\n" + join(shown, "\n");
}

class Builder {
 public:
  explicit Builder(const BuildChoice& choice) : choice_(choice), tools_(choice) {}

  Program build(const Cases& cases) {
    write("particlebench_asked.hpp", asked_header_for(cases));
    const std::string code_hash = hash_code();
    // First, since they take longest, and are the likeliest to fail.
    for (const std::string& source : choice_.sources)
      add_step(as_path(source), {"-I" + scratch_->string()}, {});
    add_kept(source_for_facts(tools_.flags()), {});
    add_our_cases(cases);
    if (std::ranges::any_of(linked_, [](const auto& name) { return name.ends_with(by_hand); }))
      add_kept("#include <particlebench/bench/by_hand.cpp>\n", {},
               words_in(build_facts.kit->vectorise_flags));

    if (!steps_.empty()) {
      std::cerr << "building "
                << (cases.empty() ? "your files"
                                  : "what is missing of " + counted(cases.size(), "case"))
                << (choice_.name.empty() ? "" : " for " + printable(choice_.name)) << '\n';
    }
    run_steps();
    const fs::path program = *scratch_ / "worker" += as_path(os::own_program()).extension();
    require_success(os::run_program(tools_.link(objects_, program), os::Keep::everything));
    os::share_own_libraries();
    return {scratch_, program.string(), code_hash};
  }

 private:
  struct Step {
    Words command;
    fs::path object;
    fs::path kept_as;  // empty for the user's files
    Cases cases;
  };

  fs::path write(const std::string& name, const std::string& text) const {
    os::replace_files({{*scratch_ / name, text}});
    return *scratch_ / name;
  }

  // Chooses the folder for our objects, and returns a hash that also covers the user's files. A
  // failure here is left for the compiler to explain.
  std::string hash_code() {
    std::vector<Words> commands{tools_.preprocess(write("all.cpp", all_our_code))};
    for (const std::string& source : choice_.sources)
      commands.push_back(tools_.preprocess(as_path(source), {"-I" + scratch_->string()}));
    std::string hash = hash_of(tools_.identity());
    for (const os::Finished& text : os::run_programs(commands, compilers_at_once())) {
      hash = hash_of(hash + text.output);
      if (kept_.empty()) kept_ = folder_for_objects(hash);
    }
    return hash;
  }

  void add_step(const fs::path& source, const Words& flags, const fs::path& kept_as,
                const Cases& cases = {}) {
    const fs::path object = *scratch_ / (std::to_string(steps_.size()) + ".o");
    steps_.push_back({tools_.compile(source, object, flags), object, kept_as, cases});
    objects_.push_back((kept_as.empty() ? object : kept_as).string());
  }

  void add_kept(const std::string& text, const Cases& cases, const Words& flags = {}) {
    linked_.insert(cases.begin(), cases.end());
    const fs::path object = kept_ / (hash_of(text + join(flags, " ")) + ".o");
    if (fs::exists(object)) return objects_.push_back(object.string());
    add_step(write(object.stem().string() + ".cpp", text), flags, object, cases);
  }

  // A case stays in the unit that first had it, whatever later runs ask for.
  void add_our_cases(Cases missing) {
    std::erase_if(missing, [](const std::string& name) { return parts_of_case(name).is_users(); });
    for (const fs::directory_entry& entry : fs::directory_iterator(kept_)) {
      if (entry.path().extension() != ".cases") continue;
      std::ifstream file(entry.path());
      const Cases unit(std::istream_iterator<std::string>(file), {});
      if (std::erase_if(missing, [&](const std::string& name) { return unit.contains(name); }) != 0)
        add_kept(source_for(unit), unit);
    }
    // Neighbours cost about the same, so they are dealt out.
    const std::size_t jobs = compilers_at_once();
    const std::size_t rounds =
        (missing.size() + jobs * most_cases_in_unit - 1) / (jobs * most_cases_in_unit);
    std::vector<Cases> units(std::min(missing.size(), rounds * jobs));
    for (std::size_t nth = 0; const std::string& name : missing)
      units[nth++ % units.size()].insert(name);
    for (const Cases& unit : units) add_kept(source_for(unit), unit);
  }

  // An object enters the cache whole, so runs may share it with no lock.
  void run_steps() const {
    std::vector<Words> commands;
    for (const Step& step : steps_) commands.push_back(step.command);
    const std::vector<os::Finished> results = os::run_programs(commands, compilers_at_once());
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Step& step = steps_[i];
      if (results[i].status != 0 || step.kept_as.empty()) continue;
      fs::rename(step.object, step.kept_as);
      if (step.cases.empty()) continue;
      fs::rename(write("unit", join({step.cases.begin(), step.cases.end()}, "\n")),
                 fs::path(step.kept_as).replace_extension(".cases"));
    }
    for (const os::Finished& result : results) require_success(result);
  }

  void require_success(const os::Finished& finished) const {
    if (finished.status == 0) return;
    const fs::path log = kept_ / "build.log";
    std::ofstream(log) << finished.output;
    throw UsageError("the build failed; the log is " + printable(log.string()) +
                     first_error(finished.output, choice_.sources));
  }

  const BuildChoice& choice_;
  Toolchain tools_;
  Scratch scratch_ = make_scratch_folder();
  fs::path kept_;
  std::vector<Step> steps_;
  Words objects_;
  Cases linked_;  // a kept object may hold more than this run needs
};

}  // namespace

Program build_program(const BuildChoice& choice, const Cases& cases) {
  os::handle_signals();
  return Builder(choice).build(cases);
}

}  // namespace particlebench::bench
