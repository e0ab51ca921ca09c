// The names that shims supply (db/supplied_names.table).
#pragma once

#include "nvcc_guard/compat/source_repairs.hpp"

namespace nvcc_guard::compat {

struct Shim {
  std::string file;
  // The toolkit's header that its text must follow; empty if it stays at the top.
  std::string after;
  // Those of its names that the program has missed.
  Strings names{};
};

// With its scope, as Repairs has it.
std::string qualified(std::string_view scope, std::string_view name);

std::vector<Shim> shims_for(const Repairs& repairs);

// Takes the text of forced includes from the top to where each can be compiled.
std::string move_shims(const std::string& text, const std::vector<Shim>& shims,
                       const std::string& shim_folder);

}  // namespace nvcc_guard::compat
