#pragma once

#include <list>
#include <span>

#include "nvcc_guard/base/table.hpp"
#include "nvcc_guard/repair/repair.hpp"

namespace nvcc_guard::repair {

struct NamedHook {
  std::string_view name;
  const Hook& (*get)();
};

class Registry {
 public:
  // The records are TOML files. Throws std::logic_error for a key or a hook that is not known.
  Registry(std::span<const base::EmbeddedFile> records, std::span<const NamedHook> hooks);

  const std::list<Repair>& repairs() const { return repairs_; }
  const Repair* find(std::string_view name) const;

 private:
  std::list<Repair> repairs_;
};

// The files of db/repairs.
std::vector<base::EmbeddedFile> embedded_records();

// Those that the skip setting takes, sorted. Quick enough for every cache hit.
Strings repair_names();

}  // namespace nvcc_guard::repair
