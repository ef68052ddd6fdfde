#include "catalog/lookup.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "configured.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CatalogEntry, name, family, summary, header, type,
                                                arguments, declaration, link, package, parameter,
                                                keeps, when_full, models, threaded, uses_packs,
                                                pooled, ignores_alignment, only_when_named,
                                                one_size, searches, per_frame, fits_classes,
                                                first_blocks, largest_block, step, effort, in_place,
                                                asks_order, reads_ahead)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PortStep, name, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ModelEntry, name, summary, particle_bytes,
                                                has_emitters, draws, sorts, overaligned,
                                                has_current, has_children, pure, simd, one_array,
                                                users_type)

namespace {

struct Catalog {
  std::vector<ModelEntry> models;
  std::vector<CatalogEntry> containers;
  std::vector<CatalogEntry> allocators;
  std::vector<PortStep> steps;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Catalog, models, containers, allocators)

Catalog& users() {
  static Catalog catalog;
  return catalog;
}

std::map<std::string, Makers>& makers() {
  static std::map<std::string, Makers> cases;
  return cases;
}

template <class Entry>
const Entry* find_in(const std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

template <class Entry>
std::vector<Entry> with_users(const nlohmann::json& ours, const std::vector<Entry>& theirs) {
  auto entries = ours.get<std::vector<Entry>>();
  for (const Entry& user : theirs) {
    if (user.name.empty() || user.name.find_first_not_of(
                                 "abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
      throw UsageError("the registered name " + in_quotes(user.name) +
                       " may hold only a-z, 0-9, '-', '_' and '.'");
    }
    if (find_in(entries, user.name) != nullptr)
      throw UsageError("the name " + in_quotes(user.name) + " is registered twice");
    entries.push_back(user);
  }
  return entries;
}

Catalog read_catalog() {
  const auto ours = nlohmann::json::parse(join({catalog_lines.begin(), catalog_lines.end()}, ""));
  Catalog catalog{with_users(ours["models"], users().models),
                  with_users(ours["containers"], users().containers),
                  with_users(ours["allocators"], users().allocators),
                  ours["steps"].get<std::vector<PortStep>>()};
  std::erase_if(catalog.containers,
                [](const auto& entry) { return entry.name == plain_reference; });
  for (auto* const entries : {&catalog.containers, &catalog.allocators}) {
    for (CatalogEntry& entry : *entries) {
      if (found_packages.find(entry.package) != std::string_view::npos) entry.package.clear();
    }
  }
  return catalog;
}

const Catalog& catalog() {
  static const Catalog whole = read_catalog();
  return whole;
}

CatalogEntry entry_for(const UserStrategy& strategy) {
  return {.name = strategy.name,
          .family = std::string(users_family),
          .summary = strategy.summary,
          .header = strategy.file,
          .parameter = strategy.takes_capacity ? "capacity" : "",
          .effort = 0,
          .threaded = strategy.thread_safe};
}

}  // namespace

void register_case(const char* model, const char* container, MakeSimulation make) {
  makers()[std::string(model) + "/" + container].simulation = make;
}

void register_case(const char* allocator, MakeDriver make) {
  makers()[std::string("/") + allocator].driver = make;
}

void register_user_container(const UserStrategy& container) {
  CatalogEntry& entry = users().containers.emplace_back(entry_for(container));
  const Traits& traits = container.traits;
  std::vector<std::string> kept;
  if (traits.keeps_order) kept.emplace_back("order");
  if (traits.stable_addresses) kept.emplace_back("address");
  if (traits.handles) kept.emplace_back("handle");
  if (traits.keeps_grouping) kept.emplace_back("grouping");
  entry.keeps = join(kept, " ");
  entry.when_full =
      std::array{"grows", "rejects", "evicts"}[static_cast<std::size_t>(traits.when_full)];
}

void register_user_allocator(const UserStrategy& allocator) {
  users().allocators.push_back(entry_for(allocator));
}

void register_user_model(const UserModel& model) {
  users().models.push_back(
      {model.name, model.summary, model.particle_bytes, model.has_emitters, model.draws,
       model.sorts, model.particle_alignment > alignof(std::max_align_t), model.has_current,
       model.has_children, model.pure, model.simd, model.one_array, model.type});
}

const std::vector<CatalogEntry>& catalog_for(Command command) {
  return command == Command::run ? catalog().containers : catalog().allocators;
}

const CatalogEntry* find_strategy(Command command, std::string_view name) {
  return find_in(catalog_for(command), name);
}

const std::vector<PortStep>& port_steps() { return catalog().steps; }

const std::vector<ModelEntry>& models() { return catalog().models; }
const ModelEntry* find_model(std::string_view name) { return find_in(models(), name); }

bool has_user_models() { return !users().models.empty(); }
bool has_user_files() { return has_user_models() || !users().containers.empty(); }

bool can_serve(const CatalogEntry& entry, const std::vector<std::string>& needs) {
  const auto kept = [&](const std::string& need) {
    return entry.keeps.find(need) != std::string::npos;
  };
  return entry.models.empty() && !entry.is_reference() && std::ranges::all_of(needs, kept);
}

std::string case_name(const Cell& cell, std::string_view strategy) {
  const std::string ending = "/" + std::string(strategy);
  if (cell.command == Command::alloc || !cell.is_basic())
    return cell.command == Command::alloc ? ending : cell.model + ending;
  // With no payload, the full kernel is the Euler kernel.
  const bool as_euler =
      cell.kernel == KernelKind::full && cell.particle_bytes == core_particle_bytes;
  return cell.model + ":" + std::to_string(cell.particle_bytes) + ":" +
         std::string(kernel_names[as_euler ? 0 : static_cast<std::size_t>(cell.kernel)]) + ending;
}

CaseParts parts_of_case(const std::string& name) {
  CaseParts parts{name.substr(0, name.find('/')), name.substr(name.find('/') + 1)};
  parts.users_model = find_in(users().models, parts.model) != nullptr;
  parts.users_strategy = parts.strategy == current_code ||
                         find_in(parts.model.empty() ? users().allocators : users().containers,
                                 parts.strategy) != nullptr;
  return parts;
}

Makers makers_for(const std::string& name_of_case) { return makers().at(name_of_case); }

std::set<std::string> held_cases() {
  std::set<std::string> names;
  for (const auto& [name, maker] : makers()) names.insert(name);
  return names;
}

std::string users_registrations() {
  return nlohmann::json(users()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void adopt_registrations(const std::string& text) { nlohmann::json::parse(text).get_to(users()); }

}  // namespace particlebench::bench
