#pragma once

// What the tests need of the operating system, on POSIX and on Windows.

#include <cstddef>

namespace support {

std::size_t page_size();
/// Addresses that cannot be read or written yet. Aborts if there are not enough.
char* reserve_pages(std::size_t size);
/// Lets reserved pages be read and written. Each takes memory only once it is touched.
void open_pages(char* start, std::size_t size);
void release_pages(char* start, std::size_t size);

/// Ends the program once it has used this much more processor time. 0 takes the limit away.
void limit_processor_time(int seconds);
/// Whether a death test's status is that of a program which was ended by that limit.
bool ran_out_of_time(int status);

}  // namespace support
