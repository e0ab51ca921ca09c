#include "ask_daemon.hpp"
#include "build_report.hpp"
#include "nvcc_guard/base/file_streams.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/system.hpp"
#include "page.hpp"

namespace nvcc_guard::cli {
namespace {

constexpr std::size_t kMostSourcesShown = 8;
constexpr std::size_t kMostFilesShown = 10;
constexpr std::size_t kRowsAtOnce = 1000;

void write_repair(Page& page, const BuildReport& report, const BuildReport::Repair& repair) {
  const auto& finding = repair.finding;
  page.line({base::format("{} [{}]", finding.message, finding.id), tone_of(finding.severity)}, 2);
  std::vector<Cells> rows;
  for (const auto& place : repair.places) {
    rows.push_back({base::format("{}:{}", report.shown(place.file), place.line),
                    *place.old_spelling,
                    {"-> " + *place.modern_spelling, Tone::Good}});
    if (rows.size() < kRowsAtOnce) continue;
    page.table(std::exchange(rows, {}), 4);
    page.print();
  }
  page.table(rows, 4);
  if (repair.places.empty()) {
    Strings sources;
    for (const auto* source : repair.sources) {
      if (sources.size() < kMostSourcesShown) sources.emplace_back(report.shown(source));
    }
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
  for (const auto& repair : report.repairs) write_repair(page, report, repair);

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
      rows.push_back({std::string(report.shown(file.path)), duration_text(file.ms()),
                      std::string(name_of(file.result))});
  }
  page.table(rows);
}

BuildReport read_report(const std::string& place, const Context& context) {
  daemon::Client client({settings_to_inspect(context.environment).dir}, context.environment,
                        daemon::Start::IfNeeded, daemon::kCommandTimeoutMs);
  return make_report(
      [&](const cache::HistoryQuery& query) { return ask(daemon::AskHistoryPage{query}, client); },
      place);
}

void write_buffered(void (*form)(const BuildReport&, const Writer&), const BuildReport& report,
                    const Writer& write) {
  constexpr std::size_t kBufferBytes = 65536;
  std::string buffer;
  form(report, [&](std::string_view piece) {
    if ((buffer += piece).size() < kBufferBytes) return;
    write(buffer);
    buffer.clear();
  });
  write(buffer);
}

void save_page(const BuildReport& report, const std::string& path) {
  base::ReplacementFile file(path);
  // After a failed write, so does the commit fail.
  write_buffered(write_html, report, [&](std::string_view piece) { file.write(piece); });
  if (!file.commit())
    throw base::Error(base::format("cannot write {}: {}", path, base::last_system_error()));
  print_output("The report is in " + printable(path) + '\n');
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
  const auto report = read_report(*place, context);
  if (report.files.empty() && report.outdated == 0 && !json)
    throw base::Error(place->empty() ? "no build is on record yet"
                                     : "no build is on record for " + *place);
  if (html && file.empty() && base::is_terminal(base::Stream::Output))
    file = "nvcc-guard-report.html";
  if (!file.empty()) {
    save_page(report, file);
  } else if (json || html) {
    write_buffered(json ? write_json : write_html, report, print_output);
  } else {
    Page page(context.environment);
    write_report(page, report);
    page.print();
  }
  return 0;
}

}  // namespace nvcc_guard::cli
