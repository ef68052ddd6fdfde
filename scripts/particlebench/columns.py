"""The columns of results.csv, as harness/report/record.hpp writes them."""

SCHEMA = 1

TEXT = """label machine compiler flags simd build command workload kernel heap cache pattern
    strategy status baseline checksum held_after_unload family keeps needs header malloc note
    version host os title model why_unsettled cpus core_kind declaration link
    catalog_name""".split()

COUNTS = """schema cell loops live particle_bytes instances render threads count updates operations
    rank objects_at_end peak_live dropped evicted peak_bytes end_bytes container_bytes allocations
    steady_allocations peak_live_bytes peak_resident_bytes rounding_waste_bytes page_waste_bytes
    memory_budget qualifies seed rounds l1d_bytes l2_bytes l3_bytes memory_bytes winner
    tied_with_winner tied_with_baseline tied_with_first_build settled best_rank
    unresolved_with_winner unresolved_with_baseline unresolved_with_first_build
    trimmed_bytes alignment sort emitters swap_vector_qualifies""".split()

REALS = """dt seconds ns_per_update ns_per_op ticks_per_allocation ratio ratio_low ratio_high
    swap_vector_ratio update_only_ratio build_ratio build_ratio_low build_ratio_high noise_floor
    speed_shift frame_p50_ns frame_p99_ns frame_max_ns bytes_per_live upstream_share
    cycles_per_update instructions_per_update cache_misses_per_update
    branch_misses_per_update quiet_share probe_floor probe_multiply_ns births_share
    draw_share paused hidden making_ns""".split()

REQUIRED = "schema machine workload dt loops strategy status seconds ratio".split()

# What a `run` row means when its file lacks the column.
RUN_DEFAULTS: dict[str, str | float] = {
    "particle_bytes": 36, "kernel": "euler", "instances": 1, "heap": "fresh", "cache": "warm",
    "render": 0, "model": "basic", "sort": 0, "paused": 0, "hidden": 0}

# These identify a cell. The `cell` column does so only within one sweep.
AXES = """command workload pattern model particle_bytes kernel instances heap cache render
    sort paused hidden threads live count alignment dt loops""".split()

TIMED_STATUSES = ["ok", "lossy", "reference"]
FAILED_STATUSES = ["mismatch", "crashed", "timeout", "out-of-memory"]
STATUSES = [*TIMED_STATUSES, *FAILED_STATUSES, "skipped"]
