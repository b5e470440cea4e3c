#pragma once

// TensorFlow's own definition of the built-in messages, from tools/export_schema_table.py.

#include <set>
#include <sstream>
#include <string>

#include "support/data.hpp"

namespace support {

using Rows = std::set<std::string>;

template <class... Cells>
std::string row(const Cells&... cells) {
  std::ostringstream line;
  const char* separator = "";
  ((line << separator << cells, separator = "\t"), ...);
  return line.str();
}

/// RunMetadata's graph sections are not modelled, so their rows end after the number.
inline Rows tensorflow_schema() {
  std::istringstream table(read_file(TFMEM_TEST_DATA "/tensorflow_schema.tsv"));
  Rows rows;
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with("tensorflow.RunMetadata\t") && line.find("\tstep_stats\t") == line.npos) {
      line.resize(line.find("\ttensorflow."));
    }
    rows.insert(line);
  }
  return rows;
}

}  // namespace support
