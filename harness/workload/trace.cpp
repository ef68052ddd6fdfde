#include "workload/trace.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/user_file.hpp"
#include "particlebench/bench/checksum.hpp"
#include "workload/csv_reader.hpp"

namespace particlebench::bench {
namespace {

constexpr std::size_t largest_trace = std::size_t{2} << 30;
constexpr std::uint64_t largest_block = std::uint64_t{1} << 30;
// A longer frame is split, since workers can take turns only between frames.
constexpr std::size_t most_frame_ops = 65536;

enum Column : std::uint8_t { frame_column, op_column, id_column, bytes_column };

// The compiled form is operations alone. The first holds the slot count, and an operation with no
// bytes ends a frame.
constexpr AllocatorOp frame_end{0, 0, 0};

CsvReader open_rows(std::string_view text, const std::string& source) {
  return {text, {"frame", "op", "id", "bytes"}, id_column, source};
}

// Spreadsheets write 64 as 64.0, 64,00 or 6.40E+01. Three digits after the mark could be thousands.
std::uint64_t whole_number(const CsvReader& rows, Column column, const std::string& name) {
  const std::string_view text = rows.field(column);
  if (text.find_first_of("eE") != std::string_view::npos) {
    std::string pointed(text);
    std::ranges::replace(pointed, ',', '.');
    const double value = to_number(pointed).value_or(-1);
    if (value >= 0 && value < 0x1p53 && value == std::floor(value))
      return static_cast<std::uint64_t>(value);
  }
  const std::size_t mark = std::min(text.size(), text.find_first_of(".,"));
  const std::string_view fraction = text.substr(std::min(text.size(), mark + 1));
  const std::optional<std::uint64_t> number = to_unsigned(text.substr(0, mark));
  if (number && fraction.size() == 3) {
    rows.fail(name + " " + in_quotes(text) +
              " could hold a thousands separator or a decimal mark; write plain digits");
  }
  if (!number || fraction.find_first_not_of('0') != std::string_view::npos) {
    rows.fail(name + " must be a whole number, 0 or more, in plain digits, not " + in_quotes(text));
  }
  return *number;
}

class Compiler {
 public:
  Compiler(std::string_view text, const std::string& source)
      : text_(text), rows_(open_rows(text, source)) {}

  void run(FrameRange range, CompiledTrace& trace) {
    std::uint64_t frame = 0;
    std::size_t frame_ops = 0;
    while (rows_.next_row()) {
      const std::uint64_t next = whole_number(rows_, frame_column, "frame");
      if (next < frame)
        rows_.fail("frame " + std::to_string(next) + " comes after frame " + std::to_string(frame));
      const std::uint64_t previous = std::exchange(frame, next);
      if (!first_in_file) first_in_file = frame;
      last_in_file = frame;
      if (frame < range.first) {
        read_op();
        frame_before_range_ = frame;
      }
      if (frame < range.first || frame > range.last) continue;
      if (trace.operations++ == 0) {
        allocate_live_blocks(trace);
      } else if (frame != previous) {
        note_frame_end(previous, trace);
      }
      if (frame_ops == most_frame_ops || (frame != previous && frame_ops != 0)) {
        ops_.push_back(frame_end);
        frame_ops = 0;
      }
      trace.frames += frame_ops++ == 0 ? 1 : 0;
      ops_.push_back(read_op());
      trace.peak_bytes = std::max(trace.peak_bytes, live_bytes_);
      trace.hash = fold(fold(trace.hash, frame), std::bit_cast<std::uint64_t>(ops_.back()));
    }
    note_frame_end(std::min(frame, range.last), trace);
    ops_.push_back(frame_end);
    ops_.front().bytes = slots_;
    trace.file = os::SharedFile(
        {reinterpret_cast<const char*>(ops_.data()), ops_.size() * sizeof(AllocatorOp)});
  }

  std::optional<std::uint64_t> first_in_file;
  std::uint64_t last_in_file = 0;

 private:
  // In the order of their slots, since a hash map's order differs between libraries.
  void allocate_live_blocks(CompiledTrace& trace) {
    std::vector<AllocatorOp> blocks;
    for (const auto& [id, op] : live_) blocks.push_back(op);
    std::ranges::sort(blocks, {}, [](AllocatorOp op) -> std::uint32_t { return op.slot; });
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      ops_.push_back(blocks[i]);
      trace.hash = fold(trace.hash, std::bit_cast<std::uint64_t>(blocks[i]));
      if ((i + 1) % most_frame_ops != 0 && i + 1 != blocks.size()) continue;
      ops_.push_back(frame_end);
      ++trace.untimed_frames;
    }
    trace.peak_bytes = live_bytes_;
    if (!live_.empty()) trace.first_outlived_frame = frame_before_range_;
  }

  void note_frame_end(std::uint64_t frame, CompiledTrace& trace) const {
    if (!live_.empty() && !trace.first_outlived_frame) trace.first_outlived_frame = frame;
  }

  AllocatorOp read_op() {
    const std::string op = lower(rows_.field(op_column));
    const std::string_view id = rows_.field(id_column);
    if (op != "alloc" && op != "free")
      rows_.fail("op must be alloc or free, not " + in_quotes(rows_.field(op_column)));
    if (id.empty()) rows_.fail("the id is empty");
    return op == "alloc" ? read_alloc(id) : read_free(id);
  }

  AllocatorOp read_alloc(std::string_view id) {
    const std::uint64_t bytes = whole_number(rows_, bytes_column, "bytes");
    if (bytes > largest_block)
      rows_.fail("a block of " + with_commas(bytes) + " bytes is over the limit of 1 GiB");
    if (free_slots_.empty()) free_slots_.push_back(slots_++);
    // An empty request still needs an address of its own.
    const AllocatorOp op{free_slots_.back() & 0x7fffffffU, 0,
                         static_cast<std::uint32_t>(std::max<std::uint64_t>(bytes, 1))};
    free_slots_.pop_back();
    if (!live_.emplace(id, op).second)
      rows_.fail("id " + in_quotes(id) + " is allocated again before it was freed");
    live_bytes_ += op.bytes;
    return op;
  }

  AllocatorOp read_free(std::string_view id) {
    const auto block = live_.find(id);
    if (block == live_.end()) rows_.fail(why_not_live(id));
    AllocatorOp op = block->second;
    if (!rows_.field(bytes_column).empty()) {
      const std::uint64_t bytes = whole_number(rows_, bytes_column, "bytes");
      if (bytes != 0 && bytes != op.bytes)
        rows_.fail("this free's bytes differ from its alloc's; leave them empty");
    }
    live_.erase(block);
    free_slots_.push_back(op.slot);
    live_bytes_ -= op.bytes;
    op.is_free = 1;
    return op;
  }

  // Reads the trace again, which saves remembering every freed id.
  std::string why_not_live(std::string_view id) const {
    std::size_t last_seen = 0;
    for (CsvReader earlier = open_rows(text_, "");
         earlier.next_row() && earlier.line() < rows_.line();) {
      if (earlier.field(id_column) == id) last_seen = earlier.line();
    }
    if (last_seen == 0)
      return "free of unknown id " + in_quotes(id) +
             "; to replay a part, keep the file whole and use --frames";
    return "double free of id " + in_quotes(id) + ", already freed on line " +
           std::to_string(last_seen);
  }

  std::string_view text_;
  CsvReader rows_;
  std::vector<AllocatorOp> ops_{frame_end};
  std::unordered_map<std::string_view, AllocatorOp> live_;
  std::vector<std::uint32_t> free_slots_;
  std::uint32_t slots_ = 0;
  std::uint64_t live_bytes_ = 0;
  std::uint64_t frame_before_range_ = 0;
};

class TraceStream final : public OpStream {
 public:
  explicit TraceStream(const std::string& path)
      : mapping_(path),
        first_(static_cast<const AllocatorOp*>(mapping_.data())),
        next_(first_ + 1) {}

  void append_frame(std::vector<AllocatorOp>& ops) override {
    for (; next_->bytes != 0; ++next_) ops.push_back(*next_);
    ++next_;
  }

  std::size_t slots() const override { return first_->bytes; }

 private:
  os::MappedFile mapping_;
  const AllocatorOp* first_;
  const AllocatorOp* next_;
};

}  // namespace

std::string FrameRange::words() const {
  if (first == 0 && last == end) return "";
  return ", frames " + std::to_string(first) +
         (last == end ? " on" : " to " + std::to_string(last));
}

std::shared_ptr<const CompiledTrace> compile_trace(const std::string& path, FrameRange range) {
  const std::string text = read_text_file(path, largest_trace);
  auto trace = std::make_shared<CompiledTrace>();
  Compiler compiler(text, printable(path));
  compiler.run(range, *trace);
  if (!compiler.first_in_file)
    throw UsageError(printable(path) + " has a header and no operations");
  if (trace->operations == 0) {
    throw UsageError(printable(path) + range.words() + ", has no operations; its frames run from " +
                     std::to_string(*compiler.first_in_file) + " to " +
                     std::to_string(compiler.last_in_file));
  }
  return trace;
}

std::unique_ptr<OpStream> open_compiled_trace(const std::string& path) {
  return std::make_unique<TraceStream>(path);
}

}  // namespace particlebench::bench
