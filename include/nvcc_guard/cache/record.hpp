// One cached result: of a step, or of all the steps for a source file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nvcc_guard/base/strings.hpp"
#include "nvcc_guard/cache/blob_store.hpp"
#include "nvcc_guard/cache/history.hpp"
#include "nvcc_guard/policy/finding.hpp"

namespace nvcc_guard::cache {

// What a step printed.
struct Transcript {
  std::string output;
  std::string errors;

  bool empty() const { return output.empty() && errors.empty(); }
  Transcript& operator+=(const Transcript& more);
  NVCC_GUARD_FIELDS(output, errors)
};

// Several records can share a key, since some inputs are known only once the work is done. The
// first six members say when this one applies.
struct Record {
  // A Snapshot of the files that were read.
  std::optional<Blob> inputs{};
  // The preprocessed text, line numbers included, where the result shows them.
  std::optional<base::Digest> only_for_text{};
  // The object being built, where the result must differ from every other object's.
  std::optional<base::Digest> only_for_object{};
  // The input that the step could start without.
  std::optional<base::Digest> only_for_late_input{};
  // The places of the roots, where a file names one.
  std::optional<base::Digest> only_for_roots{};
  // Compilers colour their diagnostics for a terminal.
  std::optional<bool> only_for_terminal{};

  std::vector<Blob> files{};
  // The first is a dependency file, which has the roots' tokens.
  bool begins_with_rule = false;
  std::optional<Blob> transcript{};
  int exit_code = 0;
  std::int64_t cost_ms = 0;
  // The preprocessed text that the result was made from.
  base::Digest text{};

  // The rest is for a source file's record.
  // Nothing else is left for the command to do, and the files are its usual outputs. A record names
  // no path to write to, since it may come from a server.
  bool whole_command = false;
  Coverage coverage{};
  std::vector<Timing> timings{};
  policy::Findings findings{};

  std::vector<Blob> blobs() const;
  NVCC_GUARD_FIELDS(inputs, only_for_text, only_for_object, only_for_late_input, only_for_roots,
                    only_for_terminal, files, begins_with_rule, transcript, exit_code, cost_ms,
                    text, whole_command, coverage, timings, findings)
};

// The stored form has a format number, and a checksum that ties it to its key.
std::string seal(const Record& record, const base::Digest& key);
std::optional<Record> unseal(std::string_view stored, const base::Digest& key);

}  // namespace nvcc_guard::cache
