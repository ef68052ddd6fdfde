#include "catalog/lookup.hpp"

#include <algorithm>

#include "catalog/families.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace particlebench::bench {
namespace {

void append_users(std::vector<CatalogEntry>& entries, const std::vector<CatalogEntry>& users) {
  for (const CatalogEntry& user : users) {
    const std::string_view name = user.info.name;
    if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") !=
                            std::string_view::npos) {
      throw UsageError("the registered name " + in_quotes(name) +
                       " may hold only a-z, 0-9, '-', '_' and '.'");
    }
    const auto same_name = [&](const CatalogEntry& entry) { return entry.info.name == name; };
    if (std::any_of(entries.begin(), entries.end(), same_name)) {
      throw UsageError("the name " + in_quotes(name) + " is registered twice");
    }
    entries.push_back(user);
  }
}

Catalog build_catalog() {
  Catalog catalog;
  for (const auto add : {add_arrays, add_lists, add_pooled_lists, add_game_lists,
                         add_dense_containers, add_soa_containers, add_parallel_containers,
                         add_peer_containers, add_references, add_allocators}) {
    add(catalog);
  }
  append_users(catalog.containers, user_catalog().containers);
  append_users(catalog.allocators, user_catalog().allocators);
  return catalog;
}

}  // namespace

Catalog& user_catalog() {
  static Catalog catalog;
  return catalog;
}

const std::vector<CatalogEntry>& catalog_for(Command command) {
  static const Catalog catalog = build_catalog();
  return command == Command::run ? catalog.containers : catalog.allocators;
}

const CatalogEntry* find_strategy(Command command, std::string_view name) {
  for (const CatalogEntry& entry : catalog_for(command)) {
    if (entry.info.name == name) return &entry;
  }
  return nullptr;
}

std::string kept_traits(const Traits& traits) {
  std::vector<std::string> kept;
  if (traits.keeps_order) kept.emplace_back("order");
  if (traits.stable_addresses) kept.emplace_back("address");
  if (traits.handles) kept.emplace_back("handle");
  return join(kept, " ");
}

}  // namespace particlebench::bench
