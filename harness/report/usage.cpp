#include "report/answer.hpp"

#include "core/text.hpp"

namespace particlebench::bench {
namespace {

using Lines = std::vector<std::string>;

void add_types(const CatalogEntry& info, const ModelEntry* model, Lines& lines) {
  if (model == nullptr && !info.uses_packs)
    lines.emplace_back("#include <particlebench/fields.hpp>");
  lines.emplace_back("namespace pb = particlebench;");
  if (model == nullptr) {
    lines.insert(lines.end(),
                 {"struct Particle { float y, speed, life; };",
                  "PARTICLEBENCH_FIELDS(Particle, y, speed, life);",
                  "struct Vertex { float y, alpha; };", "PARTICLEBENCH_FIELDS(Vertex, y, alpha);"});
    return;
  }
  lines.push_back("using Model = " + model->users_type + ";");
  lines.emplace_back("using Particle = Model::Particle;");
  if (model->draws) lines.emplace_back("using Vertex = Model::Vertex;");
}

// An effect holds its container, or its place in the pool.
void add_effect(const CatalogEntry& info, std::string declaration, bool has_emitters,
                Lines& lines) {
  std::string members = has_emitters ? "Model::Emitter emitter; " : "";
  if (info.pooled) {
    if (has_emitters) declaration.insert(declaration.find('>'), ", Model::Emitter");
    lines.push_back(declaration);
    members =
        has_emitters ? "pb::Instance instance; " : "pb::Instance instance = particles.create(); ";
  } else if (info.in_place) {
    members += "std::vector<Particle> particles; ";
  } else {
    if (const std::size_t open = declaration.find(" particles("); open != std::string::npos) {
      declaration[declaration.find('(', open)] = '{';
      // A particle need have no age, by which to choose the one that goes.
      declaration.replace(
          declaration.size() - 2, 1,
          info.when_full == "evicts" ? ", [](const Particle&) { return 0; }}" : "}");
    }
    if (info.arguments == "capacity") lines.emplace_back("const std::size_t capacity = 10000;");
    if (info.arguments == "jobs")
      lines.emplace_back("pb::Jobs jobs;  // lend it your threads, as jobs.hpp shows");
    members += declaration + " ";
  }
  lines.push_back("struct Effect { " + members + "std::vector<Particle> newborns; };");
  if (info.pooled && has_emitters)
    lines.emplace_back(
        "// Make one as Effect{particles.create(emitter)}, and move it through "
        "particles.emitter(instance).");
}

Lines kernel_and_draw(const CatalogEntry& info, const ModelEntry* model) {
  const bool simd = model != nullptr ? model->simd : info.uses_packs;
  const std::string wrapper = simd                              ? "pb::simd("
                              : model != nullptr && model->pure ? "pb::pure("
                                                                : "";
  const bool has_emitters = model != nullptr && model->has_emitters;
  const std::string takes = has_emitters && info.pooled ? ", const Model::Emitter& e" : "";
  const std::string gives = !has_emitters ? "" : info.pooled ? ", e" : ", effect.emitter";
  const auto lambda = [&](const std::string& name, const std::string& parameters,
                          const std::string& body) {
    return "const auto " + name + " = " + wrapper + "[&](" + parameters + ") { " + body + " }" +
           (wrapper.empty() ? ";" : ");");
  };
  const std::string particle = simd ? "auto& p" : "Particle& p";
  Lines lines{lambda("kernel", particle + takes,
                     model != nullptr ? "return Model::update(p" + gives + ", dt);"
                                      : "p.y += p.speed * dt; return (p.life -= dt) > 0;")};
  if (model == nullptr || model->draws)
    lines.push_back(lambda(
        "draw", "const " + particle + takes + (simd ? ", auto& v" : ", Vertex& v"),
        model != nullptr ? "Model::draw(p" + gives + ", v);" : "v.y = p.y; v.alpha = p.life;"));
  if (model != nullptr && model->has_children)
    lines.emplace_back(
        "// For children, add a last argument: a function that takes each dead particle.");
  return lines;
}

}  // namespace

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

std::vector<std::string> frame_code(const CatalogEntry& info, const std::string& declaration,
                                    const ModelEntry* model) {
  if (declaration.empty()) return {};
  if (model != nullptr && model->users_type.empty()) model = nullptr;
  const bool draws = model == nullptr || model->draws;
  const bool has_emitters = model != nullptr && model->has_emitters;
  Lines lines{"#include <" + (info.in_place ? "particlebench/in_place.hpp" : info.header) + ">"};
  if (info.family == "allocator-list")
    lines.emplace_back("#include <particlebench/containers/allocator_list.hpp>");
  lines.emplace_back("#include <vector>");
  add_types(info, model, lines);
  add_effect(info, declaration, has_emitters, lines);

  lines.push_back(std::string("std::size_t frame(std::span<Effect> effects, float dt") +
                  (draws ? ", std::span<Vertex> vertices" : "") + ") {");
  const std::string own = info.pooled ? "particles" : "effect.particles";
  if (!info.pooled) lines.emplace_back("  std::size_t drawn = 0;");
  lines.emplace_back("  for (Effect& effect : effects) {");
  if (info.reads_ahead)
    lines.emplace_back(
        "    if (&effects.back() - &effect >= 2) pb::read_ahead((&effect)[2].particles);");
  lines.push_back("    for (const Particle& p : effect.newborns) " + own +
                  (info.in_place ? ".push_back(p);"
                   : info.pooled ? ".spawn(effect.instance, p);"
                                 : ".spawn(p);"));
  lines.emplace_back("    effect.newborns.clear();");
  if (info.pooled) lines.emplace_back("  }");

  const std::string indent(info.pooled ? 2 : 4, ' ');
  for (const std::string& line : kernel_and_draw(info, model)) lines.push_back(indent + line);
  const std::string name = draws ? "update_and_draw" : "update";
  const std::string order = info.asks_order ? "pb::keep_order, " : "";
  const std::string arguments = !draws        ? "kernel"
                                : info.pooled ? "kernel, draw, vertices"
                                              : "kernel, draw, vertices.subspan(drawn)";
  if (info.in_place) {
    lines.push_back("    auto& own = effect.particles;");
    lines.push_back("    own.resize(pb::" + name + "_in_place(" + order + "own, " + arguments +
                    "));");
    if (draws) lines.emplace_back("    drawn = std::min(drawn + own.size(), vertices.size());");
  } else {
    lines.push_back(indent +
                    (!draws        ? ""
                     : info.pooled ? "return "
                                   : "drawn += ") +
                    own + "." + name + "(" + order + arguments + ");");
  }
  if (!info.pooled) lines.emplace_back("  }");
  if (!info.pooled || !draws) lines.emplace_back(info.pooled ? "  return 0;" : "  return drawn;");
  lines.emplace_back("}");
  return lines;
}

std::string link_for(const CatalogEntry& info, const std::string& malloc) {
  std::vector<std::string> flags;
  if (!info.link.empty()) flags.emplace_back(info.link);
  if (const MallocInfo* const choice = find_malloc(malloc)) flags.emplace_back(choice->link);
  return join(flags, " ");
}

}  // namespace particlebench::bench
