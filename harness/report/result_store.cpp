#include "report/result_store.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/machine.hpp"
#include "particlebench/bench/checksum.hpp"
#include "report/answer.hpp"

namespace particlebench::bench {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* journal_name = "results.journal";  // a line for each cell that the files lack
constexpr std::size_t rows_always_rewritten = 500;

std::string dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string now(const char* format) {
  std::array<char, 32> text{};
  const std::time_t time = std::time(nullptr);
  return {text.data(), std::strftime(text.data(), text.size(), format, std::gmtime(&time))};
}

fs::path fresh_folder() {
  const std::string first = "results/local/" + now("%Y%m%d-%H%M%S");
  fs::create_directories("results/local");
  fs::path folder = first;
  for (int attempt = 2; !fs::create_directory(folder); ++attempt)
    folder = first + "-" + std::to_string(attempt);
  return folder;
}

std::uint64_t hash_of(const void* data, std::size_t bytes) {
  return std::hash<std::string_view>{}({static_cast<const char*>(data), bytes});
}

// Covers what the settings only name: the contents of workload files and traces.
std::string fingerprint(const Plan& plan) {
  std::uint64_t hash = plan.trace ? plan.trace->hash : 0;
  for (const PlannedCell& planned : plan.cells) {
    Job job{.cell = planned.cell};
    job.cell.compiled_trace.clear();
    const Message bytes = encode(job);
    hash = fold(hash, hash_of(bytes.data(), bytes.size()));
  }
  return hexadecimal(hash);
}

Json json_of(const std::string& text) { return text.empty() ? Json() : Json(text); }
template <class T>
Json json_of(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json describe_run(const RunContext& context, const Plan& plan) {
  const Sweep& sweep = *context.sweep;
  const os::Machine& machine = os::machine();
  Json cpus = Json::array();
  for (const os::Cpu& cpu : context.cpus.cpus) {
    if (context.system.pinning) cpus.push_back(cpu.id);
  }
  Json builds = Json::array();
  const os::MappedFile program(os::own_program());
  const std::uint64_t own_hash = hash_of(program.data(), program.size());
  for (const Build& build : context.builds) {
    const std::string& code = build.program.code_hash;
    const std::uint64_t hash = fold(own_hash, hash_of(code.data(), code.size()));
    builds.push_back({{"name", build.choice.name},
                      {"compiler", build.info.compiler},
                      {"flags", build.info.flags},
                      {"simd", build.info.simd},
                      {"optimised", build.info.optimised},
                      {"sanitised", build.info.sanitised},
                      {"program_hash", hexadecimal(hash)}});
  }
  return {{"schema", results_schema},
          {"version", this_build().version},
          {"command", sweep.command == Command::run ? "run" : "alloc"},
          {"started", now("%Y-%m-%dT%H:%M:%SZ")},
          {"seed", sweep.seed},
          {"sweep", Json::parse(sweep.settings_json)},
          {"shard", {sweep.shard, sweep.shards}},
          {"fingerprint", fingerprint(plan)},
          {"machine",
           {{"cpu", machine.cpu},
            {"cpus", machine.cpus},
            {"host", machine.host},
            {"os", machine.system},
            {"caches",
             {{"l1d_bytes", machine.cache_bytes[0]},
              {"l2_bytes", machine.cache_bytes[1]},
              {"l3_bytes", machine.cache_bytes[2]}}}}},
          {"conditions",
           {{"load", json_of(machine.load)},
            {"frequency_scaling", json_of(machine.frequency_scaling)},
            {"counters", context.system.counters},
            {"cpus", cpus},
            {"core_kind", context.cpus.kind},
            {"cpu_quota", json_of(context.cpus.quota)}}},
          {"builds", builds}};
}

Json json_of(const Record::Samples& samples) {
  Json rounds = Json::array();
  for (const std::vector<double>& round : samples) {
    rounds.push_back(Json::array());
    for (const double time : round) rounds.back().push_back(std::llround(time));
  }
  return rounds;
}

void read(const Json& value, std::string& text) { value.get_to(text); }
template <class T>
void read(const Json& value, std::optional<T>& number) {
  number = value.get<T>();
}

Record record_from(const Json& row) {
  Record record;
  for_each_column(record, [&](const char* name, auto& value) {
    if (row.contains(name) && !row[name].is_null()) read(row[name], value);
  });
  row.at("samples_ns").get_to(record.samples_ns);
  row.at("baseline_samples_ns").get_to(record.baseline_samples_ns);
  row.at("crowding_percent").get_to(record.crowding_percent);
  return record;
}

Json take_timeout(Json& sweep) {
  Json timeout = sweep.value("timeout", Json());
  sweep.erase("timeout");
  if (sweep.contains("sweeps")) {
    for (Json& part : sweep["sweeps"]) timeout = take_timeout(part);
  }
  return timeout;
}

void require_same_run(Json earlier, Json current, const std::string& where) {
  // Another timeout changes no result, and may be why the run is resumed.
  for (Json* const run : {&earlier, &current}) take_timeout(run->at("sweep"));
  const std::array<std::pair<const char*, const char*>, 8> parts{
      {{"schema", "schema"},
       {"command", "sweep"},
       {"sweep", "sweep"},
       {"shard", "shard"},
       {"machine", "machine"},
       {"version", "build"},
       {"builds", "build"},
       {"fingerprint", "sweep (a workload or trace file)"}}};
  for (const auto& [key, name] : parts) {
    if (earlier.at(key) != current.at(key)) {
      throw UsageError("cannot resume: the " + std::string(name) + " differs from the one in " +
                       where + "; use another --out, or --force");
    }
  }
}

}  // namespace

void refuse_to_replace(const std::string& folder, const RunSwitches& switches) {
  std::error_code ignored;
  const auto has = [&](const char* file) {
    return fs::is_regular_file(as_path(folder) / file, ignored);
  };
  if (!folder.empty() && !switches.force && !switches.resume &&
      (has("results.json") || has("results.csv")))
    throw UsageError(in_quotes(folder) +
                     " already holds results; use --force to replace them, or --resume");
}

ResultStore::ResultStore(const RunContext& context, const Plan& plan, const RunSwitches& switches)
    : folder_(as_path(context.sweep->out)),
      head_json_(dump(describe_run(context, plan), 2)),
      planned_rows_(plan.rows()) {
  if (switches.resume && folder_.empty())
    throw UsageError("--resume needs the --out folder of the run to resume");
  try {
    open(switches);
  } catch (const std::system_error& error) {
    throw UsageError("cannot write results to " +
                     in_quotes(folder_.empty() ? "results/local" : folder_.string()) + ": " +
                     error.code().message());
  }
}

void ResultStore::open(const RunSwitches& switches) {
  if (folder_.empty()) folder_ = fresh_folder();
  fs::create_directories(folder_);
  lock_ = os::lock_directory(folder_);
  const std::string name = in_quotes(folder_.string());
  if (!lock_) throw UsageError("another run is writing to " + name);

  bool occupied = false;
  for (const char* file : {"results.json", "results.csv"}) {
    if (fs::is_directory(folder_ / file))
      throw UsageError("cannot write results to " + name + ": " + file + " is a folder");
    occupied = occupied || fs::exists(folder_ / file);
  }
  if (occupied && switches.force) {
    // The old results stay until the first new cell is done, so only try the folder out.
    os::replace_files({{folder_ / ".probe", head_json_}});
    fs::remove(folder_ / ".probe");
    return;
  }
  refuse_to_replace(folder_.string(), switches);
  if (occupied) resume();
  write();
}

void ResultStore::resume() {
  const std::string where = printable((folder_ / "results.json").string());
  try {
    Json earlier = Json::parse(std::ifstream(folder_ / "results.json"));
    const Json current = Json::parse(head_json_);
    require_same_run(earlier, current, where);
    Json old_sweep = earlier["sweep"];
    Json new_sweep = current["sweep"];
    retry_timeouts_ = take_timeout(old_sweep) != take_timeout(new_sweep);
    for (const Json& row : earlier.at("results")) remember(record_from(row));
    // Its last line may be cut off, and that cell is then measured again.
    std::ifstream journal(folder_ / journal_name);
    for (std::string line; std::getline(journal, line) && Json::accept(line);) {
      const Json cell = Json::parse(line);
      forget_cell(record_from(cell.at(0)).cell);
      for (const Json& row : cell) remember(record_from(row));
    }
    earlier.erase("answer");
    earlier.erase("results");
    earlier.erase("complete");
    head_json_ = dump(earlier, 2);
  } catch (const Json::exception&) {
    throw UsageError("cannot resume: " + where + " is missing, or is not a results file");
  }
}

bool ResultStore::has(const PlannedCell& planned) const {
  bool found = false;
  for (const Record& record : records_) {
    if (record.cell != planned.index + 1) continue;
    // Whatever killed a worker may be gone by now.
    if (record.status == "crashed" || record.status == "out-of-memory") return false;
    if (retry_timeouts_ && record.status == "timeout") return false;
    found = true;
  }
  return found;
}

void ResultStore::add(const std::vector<Record>& cell) {
  if (!cell.empty()) forget_cell(cell.front().cell);
  std::vector<std::string> rows;
  for (const Record& record : cell) rows.push_back(remember(record));
  // Rewriting large files after every cell would make a sweep's time grow with its square.
  unwritten_rows_ += cell.size();
  if (records_.size() <= rows_always_rewritten || 20 * unwritten_rows_ >= records_.size())
    return write();
  std::ofstream journal(folder_ / journal_name, std::ios::app | std::ios::binary);
  journal << '[' << join(rows, ",") << "]\n";
  journal.close();
  if (!journal) write();
}

void ResultStore::flush() {
  if (unwritten_rows_ != 0) write();
}

// A row becomes JSON once, however often the file is rewritten.
const std::string& ResultStore::remember(const Record& record) {
  Json row;
  for_each_column(record, [&](const char* name, const auto& value) { row[name] = json_of(value); });
  row["samples_ns"] = json_of(record.samples_ns);
  row["baseline_samples_ns"] = json_of(record.baseline_samples_ns);
  row["crowding_percent"] = json_of(record.crowding_percent);
  // A cell that is measured again keeps its place.
  const auto place =
      std::ranges::upper_bound(records_, record.cell, {}, &Record::cell) - records_.begin();
  Record& kept = *records_.insert(records_.begin() + place, record);
  for (auto* samples : {&kept.samples_ns, &kept.baseline_samples_ns, &kept.crowding_percent})
    *samples = Record::Samples();
  return *rows_json_.insert(rows_json_.begin() + place, dump(row));
}

void ResultStore::forget_cell(Record::Count cell) {
  const auto in_cell = [&](const Record& record) { return record.cell == cell; };
  const auto first = std::find_if(records_.begin(), records_.end(), in_cell);
  const auto last = std::find_if_not(first, records_.end(), in_cell);
  rows_json_.erase(rows_json_.begin() + (first - records_.begin()),
                   rows_json_.begin() + (last - records_.begin()));
  records_.erase(first, last);
}

void ResultStore::write() {
  const std::string open_head = head_json_.substr(0, head_json_.rfind("\n}"));
  const std::string complete = records_.size() == planned_rows_ ? "true" : "false";
  // The count and the sum tell a reader whether a CSV still holds the rows that the answer is
  // about.
  double seconds = 0;
  for (const Record& record : records_) seconds += record.seconds.value_or(0);
  const Json answer{
      {"rows", records_.size()}, {"seconds", seconds}, {"lines", answer_for(records_)}};
  os::replace_files(
      {{folder_ / "results.json",
        open_head + ",\n  \"complete\": " + complete + ",\n  \"answer\": " + dump(answer) +
            ",\n  \"results\": [\n    " + join(rows_json_, ",\n    ") + "\n  ]\n}\n"},
       {folder_ / "results.csv", to_csv(records_)}});
  fs::remove(folder_ / journal_name);
  unwritten_rows_ = 0;
}

}  // namespace particlebench::bench
