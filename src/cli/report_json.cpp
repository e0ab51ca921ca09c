// Written as it goes: a tree of it would take many times the report's own memory.
#include "build_report.hpp"
#include "json_output.hpp"
#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::cli {
namespace {

using base::format;

// `indent` is that of the line on which the list begins.
template <class Range, class WriteItem>
void write_list(const Writer& write, std::size_t indent, const Range& items,
                const WriteItem& write_item) {
  auto before = "[\n" + std::string(indent + 2, ' ');
  for (const auto& item : items) {
    write(before);
    before.front() = ',';
    write_item(item);
  }
  write(items.empty() ? "[]" : '\n' + std::string(indent, ' ') + ']');
}

void write_repair(const BuildReport& report, const BuildReport::Repair& repair,
                  const Writer& write) {
  const auto& finding = repair.finding;
  write(format(R"({{"id": {}, "severity": "{}", "message": {}, "loss": {}, "places": )",
               json_string(finding.id), policy::name_of(finding.severity),
               json_string(finding.message), finding.loss));
  write_list(write, 4, repair.places, [&](const BuildReport::Place& place) {
    write(format(R"({{"file": {}, "line": {}, "old": {}, "modern": {}}})",
                 json_string(report.shown(place.file)), place.line,
                 json_string(*place.old_spelling), json_string(*place.modern_spelling)));
  });
  write(format(R"(, "to_port": {}, "sources": )", json_string(repair.hint)));
  write_list(write, 4, repair.sources,
             [&](BuildReport::Text source) { write(json_string(report.shown(source))); });
  write("}");
}

}  // namespace

void write_json(const BuildReport& report, const Writer& write) {
  write(format("{{\n  \"root\": {},\n  \"unix_time\": {},\n  \"repairs\": ",
               json_string(report.root), report.time_ns / 1'000'000'000));
  write_list(write, 2, report.repairs,
             [&](const BuildReport::Repair& repair) { write_repair(report, repair, write); });
  write(",\n  \"gpus\": ");
  write_list(write, 2, report.gpus, [&](const BuildReport::Gpu& gpu) {
    write(format(R"({{"gpu": "{}", "native": {}, "by_ptx": {}, "lost": {}}})",
                 arch::dotted(gpu.capability), gpu.native, gpu.by_ptx, gpu.lost));
  });
  Strings kinds;
  for (const auto& [step, target] : report.step_kinds) {
    kinds.push_back(
        format(R"({{"step": {}, "target": {}, "ms": )", json_string(step), json_string(target)));
  }
  write(",\n  \"files\": ");
  write_list(write, 2, report.files, [&](const BuildReport::File& file) {
    write(format(R"({{"file": {}, "result": "{}", "ms": {}, "steps": )",
                 json_string(report.shown(file.path)), name_of(file.result), file.ms()));
    write_list(write, 4, file.steps, [&](const BuildReport::Step& step) {
      write(kinds[step.kind]);
      write(std::to_string(step.ms));
      write(step.reused ? R"(, "reused": true})" : R"(, "reused": false})");
    });
    write("}");
  });
  write(format(",\n  \"outdated\": {}\n}}\n", report.outdated));
}

}  // namespace nvcc_guard::cli
