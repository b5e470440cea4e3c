// Only the program that runs this folder's tests links this file, since it would keep
// AddressSanitizer from checking that each `delete` matches its `new`.

#include <cstddef>
#include <new>

#include "robustness/heap.hpp"

void* operator new(std::size_t size) { return heap::allocate(heap::aligned(size)); }
void* operator new[](std::size_t size) { return heap::allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return heap::try_allocate(heap::aligned(size));
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
  return heap::try_allocate(size);
}
void operator delete(void* block) noexcept { heap::release(block); }
void operator delete[](void* block) noexcept { heap::release(block); }
void operator delete(void* block, std::size_t) noexcept { heap::release(block); }
void operator delete[](void* block, std::size_t) noexcept { heap::release(block); }
