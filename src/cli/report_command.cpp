#include "ask_daemon.hpp"
#include "json_output.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

constexpr std::size_t kMostSourcesShown = 8;
constexpr std::size_t kMostFilesShown = 10;

void write_repair(Page& page, const BuildReport::Repair& repair) {
  const auto& finding = repair.finding;
  page.line({base::format("{} [{}]", finding.message, finding.id), tone_of(finding.severity)}, 2);
  std::vector<Cells> rows;
  for (const auto& place : finding.places)
    rows.push_back({base::format("{}:{}", place.file, place.line),
                    place.old_spelling,
                    {"-> " + place.modern_spelling, Tone::Good}});
  page.table(rows, 4);
  if (rows.empty()) {
    auto sources = repair.sources;
    sources.resize(std::min(sources.size(), kMostSourcesShown));
    const auto more = repair.sources.size() - sources.size();
    page.line(
        "in " + base::join(sources, ", ") + (more > 0 ? base::format(" and {} more", more) : ""),
        4);
  }
  if (!repair.hint.empty()) page.line({"To port: " + repair.hint, Tone::Faint}, 4);
}

void write_report(Page& page, const BuildReport& report) {
  page.heading(report.title());
  page.line(report.summary(), 2);
  page.heading("Repairs");
  if (report.repairs.empty()) page.line("none", 2);
  for (const auto& repair : report.repairs) write_repair(page, repair);

  page.heading("GPU coverage, in files");
  std::vector<Cells> rows{headings({"GPU", "native", "by PTX", "lost"})};
  for (const auto& gpu : report.gpus) {
    rows.push_back({arch::dotted(gpu.capability),
                    std::to_string(gpu.native),
                    std::to_string(gpu.by_ptx),
                    {std::to_string(gpu.lost), gpu.lost > 0 ? Tone::Bad : Tone::Plain}});
  }
  page.table(rows);

  page.heading("The slowest files");
  rows.clear();
  for (const auto& file : report.files) {
    if (rows.size() < kMostFilesShown)
      rows.push_back({file.path, duration_text(file.ms), std::string(name_of(file.result))});
  }
  page.table(rows);
}

std::vector<cache::Compile> read_history(const std::string& place, const Context& context) {
  const auto settings = config::load_settings(context.environment);
  std::vector<cache::Compile> history;
  while (true) {
    const auto page = ask(daemon::AskHistory{{place, static_cast<std::int64_t>(history.size())}},
                          settings, context);
    if (page.empty()) return history;
    base::append(history, page);
  }
}

// Only a page's name is taken for one, so that a folder after --html is not overwritten.
std::string take_page_name(Strings& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto name = base::lower(*word);
    const bool joined = word->starts_with("--html=");
    if (!joined && (word->starts_with('-') || base::is_folder(*word) ||
                    (!name.ends_with(".html") && !name.ends_with(".htm"))))
      continue;
    auto file = joined ? word->substr(word->find('=') + 1) : *word;
    joined ? static_cast<void>(*word = "--html") : static_cast<void>(words.erase(word));
    return file;
  }
  return "";
}

}  // namespace

int report_command(const Context& context) {
  auto words = context.arguments;
  auto file = take_page_name(words);
  const bool json = std::erase(words, "--json") > 0;
  const bool html = std::erase(words, "--html") > 0;
  if (words.size() > 1 || (json && html) || (!html && !file.empty()) ||
      (!words.empty() && words[0].starts_with('-')))
    throw BadUsage();
  const auto place = words.empty() ? "" : base::real_path(words[0]);
  if (!place)
    throw base::Error(base::format("cannot use {}: {}", words[0], base::last_system_error()));
  const auto report = make_report(read_history(*place, context), *place);
  if (report.files.empty() && report.outdated == 0 && !json)
    throw base::Error(place->empty() ? "no build is on record yet"
                                     : "no build is on record for " + *place);
  if (json || !html) {
    Page page(context.environment);
    write_report(page, report);
    json ? print_output(as_json(report)) : page.print();
    return 0;
  }
  if (file.empty() && base::is_terminal(base::Stream::Output)) file = "nvcc-guard-report.html";
  if (!file.empty() && !base::replace_file(file, as_html(report)))
    throw base::Error(base::format("cannot write {}: {}", file, base::last_system_error()));
  print_output(file.empty() ? as_html(report) : "The report is in " + printable(file) + '\n');
  return 0;
}

}  // namespace nvcc_guard::cli
