// One function for each family of strategies, each in a file of its own so that it rebuilds alone.
#pragma once

#include <memory_resource>

#include "particlebench/bench/catalog.hpp"

namespace particlebench::bench {

void add_arrays(Catalog& catalog);
void add_lists(Catalog& catalog);
void add_pooled_lists(Catalog& catalog);
void add_game_lists(Catalog& catalog);
void add_dense_containers(Catalog& catalog);
void add_soa_containers(Catalog& catalog);
void add_parallel_containers(Catalog& catalog);
void add_peer_containers(Catalog& catalog);
void add_references(Catalog& catalog);
void add_allocators(Catalog& catalog);

// The plain model that every container's work is checked against.
std::unique_ptr<Simulation> make_reference_model(const SimulationSetup& setup);

const char* simd_target();

// Code outside the catalog must not instantiate a strategy itself: the linker could then keep that
// less optimised copy for the measurements too.
std::unique_ptr<AllocatorDriver> make_size_class_driver(std::span<const std::uint16_t> classes,
                                                        std::pmr::memory_resource* upstream);

}  // namespace particlebench::bench
