// What a source file's text says about the inputs of a compile that reads it.
#pragma once

#include <string_view>

#include "nvcc_guard/base/codec.hpp"
#include "nvcc_guard/base/strings.hpp"

namespace nvcc_guard::cache {

constexpr std::string_view kHeaderTestOperator = "__has_include";

// The scan does not evaluate #if, so it finds more than the preprocessor looks for, never less.
struct SourceScan {
  // Headers that directives name: in #include, in __has_include, or as a macro's value.
  Strings quoted;
  Strings angled;
  // The file includes a header that a macro names.
  bool computes_header_names = false;
  // It uses __has_include in a way that only the macros of all files can explain.
  bool computes_header_tests = false;
  // The words in tested names that would be expanded, if any file made them macros.
  Strings expandable_words;
  // Its macros without parameters, with a space after each.
  std::string macro_names;
  // The words of its conditions and macros that ## could make a part of __has_include.
  Strings operator_pieces;
  // Its directives could not be read with certainty, so only the preprocessor can tell.
  bool unsure = false;
  // __TIME__ and its kin.
  bool reads_clock = false;
  // .incbin and its kin, whose files no line marker shows.
  bool embeds_files = false;

  NVCC_GUARD_FIELDS(quoted, angled, computes_header_names, computes_header_tests, expandable_words,
                    macro_names, operator_pieces, unsure, reads_clock, embeds_files)
};

// What was learnt by reading a file, good while its stamp stays the same.
struct KnownSource {
  std::uint64_t stamp = 0;
  base::Digest content;
  SourceScan scan;

  NVCC_GUARD_FIELDS(stamp, content, scan)
};

SourceScan scan_source(std::string_view text);
bool has_assembler_input(std::string_view text);

}  // namespace nvcc_guard::cache
