#include <algorithm>
#include <bit>
#include <iostream>

#include "catalog/lookup.hpp"
#include "commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "options/settings.hpp"
#include "particlebench/allocators/size_class_table.hpp"
#include "particlebench/detail/pools/size_class_pages.hpp"
#include "plan/plan.hpp"
#include "report/tables.hpp"
#include "workload/size_profile.hpp"

namespace particlebench::bench {
namespace {

using Classes = std::vector<std::uint16_t>;

constexpr const char* tuned_case = "/size-class-tuned";

Classes powers_of_two(std::size_t largest, std::size_t alignment) {
  Classes classes;
  for (std::size_t size = alignment; size <= std::bit_ceil(largest); size *= 2)
    classes.push_back(static_cast<std::uint16_t>(size));
  return classes;
}

Classes evenly_spaced(std::size_t largest, std::size_t count, std::size_t alignment) {
  Classes classes;
  for (std::size_t i = 1; i <= count; ++i) {
    classes.push_back(
        static_cast<std::uint16_t>(detail::align_up((largest * i + count - 1) / count, alignment)));
  }
  classes.erase(std::unique(classes.begin(), classes.end()), classes.end());
  return classes;
}

Classes usable_defaults(std::size_t alignment) {
  Classes classes(default_size_classes.begin(), default_size_classes.end());
  std::erase_if(classes, [&](std::size_t size) { return size % alignment != 0; });
  return classes;
}

// The most that the real allocator holds in pages. Larger blocks do not depend on the table.
std::uint64_t replayed_peak_bytes(const Cell& cell, const Classes& classes) {
  struct PageCounter final : std::pmr::memory_resource {
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
      if (is_page(bytes, alignment)) peak = std::max(peak, ++pages);
      return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* page, std::size_t bytes, std::size_t alignment) override {
      if (is_page(bytes, alignment)) --pages;
      std::pmr::new_delete_resource()->deallocate(page, bytes, alignment);
    }
    // The allocator's own tables are aligned for pointers.
    static bool is_page(std::size_t bytes, std::size_t alignment) {
      return bytes == detail::SizeClassPage::bytes && alignment == detail::SizeClassPage::alignment;
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }
    std::uint64_t pages = 0;
    std::uint64_t peak = 0;
  } counter;
  const std::unique_ptr<AllocatorDriver> allocator(
      makers_for(tuned_case).driver({.tuned_classes = classes, .upstream = &counter}));
  const std::unique_ptr<OpStream> stream = make_op_stream(cell, 0);
  std::vector<void*> slots(stream->slots());
  std::vector<AllocatorOp> ops;
  for (std::uint64_t frame = 0; frame < cell.warmup + cell.loops; ++frame) {
    ops.clear();
    stream->append_frame(ops);
    std::erase_if(ops, [](AllocatorOp op) { return op.bytes > SizeClassTable::max_block_bytes; });
    allocator->play(ops, slots.data(), cell.alignment);
  }
  return counter.peak * detail::SizeClassPages::page_bytes;
}

std::string difference(std::uint64_t other, std::uint64_t tuned) {
  return other >= tuned ? with_commas(other - tuned) : "-" + with_commas(tuned - other);
}

void print_as_cpp(const Classes& classes) {
  std::vector<std::string> sizes;
  for (const std::uint16_t size : classes) sizes.push_back(std::to_string(size));
  std::cout << "#include <particlebench/allocators/size_class.hpp>\n\n"
            << "inline constexpr std::array<std::uint16_t, " << classes.size()
            << "> tuned_classes{\n    " << join(sizes, ", ")
            << "};\n// particlebench::SizeClassAllocator allocator(tuned_classes);\n";
}

}  // namespace

int tune_command(const CommandLine& line) {
  const std::size_t most =
      line.classes.empty() ? default_tuned_classes
                           : parse_count("classes", line.classes, 1, SizeClassTable::max_classes);
  const Sweep sweep = make_sweep(Command::alloc, line.sweep);
  const std::shared_ptr<const CompiledTrace> trace = compile_trace(sweep.trace, sweep.frames);
  const Cell cell = allocator_cells(sweep, trace.get()).front().cell;
  const SizeProfile profile = profile_sizes(cell);
  if (profile.small_sizes.empty())
    throw UsageError("the trace has no block of 1,024 bytes or less, so there is nothing to tune");

  if (const std::optional<int> status = hand_over_unless_held(line, {tuned_case})) return *status;

  const std::size_t largest = profile.small_sizes.back();
  const Classes tuned = best_size_classes(profile, most);
  const auto predicted = [&](const Classes& classes) {
    return pages_needed(profile, classes) * detail::SizeClassPages::page_bytes /
           profile.peaks.size();
  };
  const std::uint64_t tuned_peak = replayed_peak_bytes(cell, tuned);
  std::vector<TextRow> rows{
      {"//", "table", "classes", "predicted", "tuning saves", "replayed peak", "tuning saves"},
      {"//", "tuned", std::to_string(tuned.size()), with_commas(predicted(tuned)), "",
       with_commas(tuned_peak)}};
  const Classes defaults = usable_defaults(cell.alignment);
  for (const auto& [name, classes] :
       {std::pair{"the default", defaults},
        {"powers of two", powers_of_two(largest, cell.alignment)},
        {"evenly spaced", evenly_spaced(largest, most, cell.alignment)}}) {
    const std::uint64_t peak = replayed_peak_bytes(cell, classes);
    rows.push_back({"//", name, std::to_string(classes.size()), with_commas(predicted(classes)),
                    difference(predicted(classes), predicted(tuned)), with_commas(peak),
                    difference(peak, tuned_peak)});
  }
  print_as_cpp(tuned);
  std::cout << "\n// Bytes in pages, for the trace's blocks of up to 1,024 bytes, aligned to "
            << cell.alignment << ":\n";
  print_table(std::cout, rows, "llrrrrr");
  if (replayed_peak_bytes(cell, defaults) <= tuned_peak)
    std::cout << "// The default table holds no more. Keep it, or allow more --classes.\n";
  return exit_ok;
}

}  // namespace particlebench::bench
