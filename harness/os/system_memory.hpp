#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <new>

namespace particlebench::bench::os {

// Zeroed memory straight from the kernel, which leaves the heap as it was. Null if there is none.
void* take_pages(std::size_t bytes);
void return_pages(void* pages, std::size_t bytes);

class AnonymousMemory {
 public:
  explicit AnonymousMemory(std::size_t bytes) : data_(take_pages(bytes)), size_(bytes) {
    if (data_ == nullptr) throw std::bad_alloc();
  }
  AnonymousMemory(const AnonymousMemory&) = delete;
  AnonymousMemory& operator=(const AnonymousMemory&) = delete;
  ~AnonymousMemory() { return_pages(data_, size_); }

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_;
  std::size_t size_;
};

// The least of what is free on the machine and what the control group allows.
std::uint64_t available_memory(const std::filesystem::path& root = "/");

// This process's resident memory. Mapped files are left out, except on Windows.
std::uint64_t resident_bytes();

// How many processes the kernel has killed for lack of memory since it started.
std::uint64_t out_of_memory_kills();

// Faults in the program's own code, so that a first frame does not pay for loading it.
void prefault_program();

inline void touch_pages(const void* first, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += 4096)
    static_cast<void>(static_cast<const volatile char*>(first)[offset]);
}

}  // namespace particlebench::bench::os
