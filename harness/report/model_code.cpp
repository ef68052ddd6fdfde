#include "report/model_code.hpp"

#include "core/text.hpp"
#include "report/usage.hpp"

namespace particlebench::bench {
namespace {

// `signature` and `call` have @ where the emitter goes.
std::string lambda(const char* name, std::string signature, std::string call,
                   const ModelEntry& model, bool pool_has_emitter) {
  signature.replace(signature.find('@'), 1,
                    pool_has_emitter ? ", const Model::Emitter& emitter" : "");
  call.replace(call.find('@'), 1, model.has_emitters ? ", emitter" : "");
  const std::string text = "[&](" + signature + ") { return Model::" + call + "; }";
  const std::string wrapper = model.simd   ? "particlebench::simd("
                              : model.pure ? "particlebench::pure("
                                           : "";
  return std::string("  const auto ") + name + " = " + wrapper + text +
         (wrapper.empty() ? ";" : ");");
}

}  // namespace

std::vector<std::string> code_for_model(const CatalogEntry& container,
                                        const std::string& declaration, const ModelEntry& model) {
  if (model.users_type.empty() || declaration.empty()) return {};
  const bool pool_has_emitter = container.pooled && model.has_emitters;
  std::string own = declaration;
  if (pool_has_emitter) own.replace(own.find("<Particle>"), 10, "<Particle, Model::Emitter>");
  // A model's particle need have no age.
  if (container.when_full == "evicts")
    own.insert(own.size() - 2, ", [](const Particle&) { return 0; }");

  std::vector<std::string> lines =
      lines_up_to(container, own,
                  {"using Model = " + model.users_type + ";", "using Particle = Model::Particle;"});
  lines.push_back(
      std::string(model.draws ? "std::size_t" : "void") + " frame(" +
      (model.has_emitters && !pool_has_emitter ? "const Model::Emitter& emitter, " : "") +
      "float dt" + (model.draws ? ", std::span<Model::Vertex> vertices" : "") + ") {");
  const bool generic = model.simd;
  lines.push_back(lambda("kernel", generic ? "auto& p@" : "Particle& p@", "update(p@, dt)", model,
                         pool_has_emitter));
  if (model.draws)
    lines.push_back(
        lambda("draw", generic ? "const auto& p@, auto& v" : "const Particle& p@, Model::Vertex& v",
               "draw(p@, v)", model, pool_has_emitter));
  if (model.has_children)
    lines.emplace_back(
        "  // For children, add a last argument: a function that takes each dead particle.");
  const std::string call = update_call(container.name, model.draws);
  const bool in_place = container.name.starts_with(simd_vector);
  lines.push_back((model.draws && !in_place ? "  return " : "  ") + call);
  if (model.draws && in_place)
    lines.emplace_back("  return std::min(particles.size(), vertices.size());");
  lines.emplace_back("}");
  return lines;
}

}  // namespace particlebench::bench
