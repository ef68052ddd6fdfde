#include "report/usage.hpp"

#include "catalog/mallocs.hpp"
#include "core/text.hpp"

namespace particlebench::bench {

std::string declaration_of(const CatalogEntry& info, std::uint64_t parameter,
                           std::span<const std::uint16_t> tuned_classes) {
  if (info.fits_classes) {
    std::vector<std::string> sizes;
    for (const std::uint16_t size : tuned_classes) sizes.push_back(std::to_string(size));
    return "particlebench::SizeClassAllocator allocator(std::array<std::uint16_t, " +
           std::to_string(sizes.size()) + ">{" + join(sizes, ", ") + "});";
  }
  if (info.type.empty()) return info.declaration;
  const std::string arguments = parameter != 0 ? std::to_string(parameter) : info.arguments;
  return "particlebench::" + info.type + " particles" +
         (arguments.empty() ? ";" : "(" + arguments + ");");
}

std::string update_call(std::string_view strategy, bool draws) {
  const bool asks = strategy.ends_with("-ordered") && strategy != "soa-ordered";
  const std::string order = asks ? "particlebench::keep_order, " : "";
  const std::string name = draws ? "update_and_draw" : "update";
  const std::string arguments = draws ? "kernel, draw, vertices" : "kernel";
  return strategy.starts_with(simd_vector)
             ? "particles.resize(particlebench::" + name + "_in_place(" + order + "particles, " +
                   arguments + "));"
             : "particles." + name + "(" + order + arguments + ");";
}

std::vector<std::string> lines_up_to(const CatalogEntry& info, const std::string& declaration,
                                     const std::vector<std::string>& types) {
  const auto mentions = [&](const char* word) {
    return declaration.find(word) != std::string::npos;
  };
  const auto include = [](std::string_view header) {
    return "#include <" + std::string(header) + ">";
  };
  const bool in_place = info.name.starts_with(simd_vector);
  std::vector<std::string> lines{include(in_place ? "particlebench/in_place.hpp" : info.header)};
  if (mentions("AllocatorList"))
    lines.push_back(include("particlebench/containers/allocator_list.hpp"));
  if (in_place) lines.push_back(include("vector"));
  lines.insert(lines.end(), types.begin(), types.end());
  if (mentions("(capacity")) lines.emplace_back("const std::size_t capacity = 10000;");
  if (mentions("(jobs)"))
    lines.emplace_back("particlebench::Jobs jobs;  // lend it your threads, as jobs.hpp shows");
  lines.push_back(in_place ? "std::vector<Particle> particles;" : declaration);
  if (info.name == read_ahead_vector) lines.emplace_back(read_ahead_advice);
  return lines;
}

std::vector<std::string> starter_code(const CatalogEntry& info, const std::string& declaration) {
  if (declaration.empty()) return {};
  std::vector<std::string> lines = lines_up_to(
      info, declaration,
      {"#include <particlebench/fields.hpp>", "struct Particle { float y, speed, age, lifespan; };",
       "PARTICLEBENCH_FIELDS(Particle, y, speed, age, lifespan);"});
  if (info.pooled) lines.emplace_back("const particlebench::Instance torch = particles.create();");
  const std::string add = info.name.starts_with(simd_vector) ? "push_back(p)"
                          : info.pooled                      ? "spawn(torch, p)"
                                                             : "spawn(p)";
  lines.insert(
      lines.end(),
      {"void emit(const Particle& p) { particles." + add + "; }", "void frame(float dt) {",
       info.uses_packs
           ? "  const auto kernel = particlebench::simd([=](auto& p) {  // a pack of particles"
           : "  const auto kernel = [=](Particle& p) {",
       "    p.y += p.speed * dt;", "    return (p.age += dt) < p.lifespan;",
       info.uses_packs ? "  });" : "  };", "  " + update_call(info.name), "}"});
  return lines;
}

std::string link_for(const CatalogEntry& info, const std::string& malloc) {
  std::vector<std::string> flags;
  if (!info.link.empty()) flags.emplace_back(info.link);
  if (const MallocInfo* const choice = find_malloc(malloc)) flags.emplace_back(choice->link);
  return join(flags, " ");
}

}  // namespace particlebench::bench
