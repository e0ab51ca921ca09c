#include <array>

#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/plan/plan.hpp"

namespace nvcc_guard::plan {
namespace {

constexpr std::string_view kTemporaryPrefix = "tmpxft_";

// cicc writes these too, though nothing reads them.
constexpr std::array<std::string_view, 2> kUnreadOutputs{"--gen_c_file_name",
                                                         "--gen_device_file_name"};

// From tmpxft_00000d61_00000000-8_a.cpp1.ii to a.cpp1.ii.
std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find('_', name.find('-')) + 1);
}

// nvcc puts a target in a name only when there are several, and not always the step's own.
std::string stable_name(const Unit& unit, const Step& step, std::string_view name) {
  const std::string stem(base::stem(unit.source));
  const auto cudafe = name.rfind(".cudafe1.");
  const std::string ending(cudafe != std::string_view::npos ? name.substr(cudafe)
                                                            : base::extension(name));
  if (ending == ".module_id") return std::string(without_prefix(name));
  if (step.tool == Tool::Frontend) return stem + ending;
  const auto compiles_it = [&](const Step& other) {
    return other.tool == Tool::Cicc && other.pipeline == step.pipeline;
  };
  if (step.tool == Tool::Preprocessor && base::any_of(unit.steps, compiles_it))
    return stem + '.' + step.pipeline + ".cpp1.ii";
  if (step.tool == Tool::Cicc) return stem + '.' + step.pipeline + ending;
  if (step.tool == Tool::Ptxas) return stem + '.' + step.pipeline + '.' + step.target + ending;
  return std::string(without_prefix(name));
}

struct Rename {
  std::string from;
  std::string to;
};

std::vector<Rename> renames_for(const Unit& unit, const std::string& folder) {
  std::vector<Rename> renames;
  for (const auto& step : unit.steps) {
    auto files = step.outputs;
    for (const auto flag : kUnreadOutputs) base::add_unique(files, step.option(flag).value_or(""));
    for (const auto& file : files) {
      const auto name = base::file_name(file);
      if (!name.starts_with(kTemporaryPrefix)) continue;
      auto path = base::join_path(folder, stable_name(unit, step, name));
      // -Xptxas -arch gives several steps the same target.
      if (base::any_of(renames, [&](const Rename& other) { return other.to == path; })) {
        path.insert(path.rfind('.'), '.' + std::to_string(renames.size()));
      }
      renames.push_back({file, path});
    }
  }
  return renames;
}

void rename_files(const std::vector<Rename>& renames, Step& step) {
  // The longest first, since one name can begin another.
  auto ordered = renames;
  std::sort(ordered.begin(), ordered.end(), [](const Rename& left, const Rename& right) {
    return left.from.size() > right.from.size();
  });
  for (const auto& [from, to] : ordered) step.rename(from, to);
  for (auto& word : step.arguments) {
    for (const auto& [from, to] : ordered) {
      if (word == base::file_name(from)) word = base::file_name(to);
    }
    // With no fat binary in the plan, nothing writes the file that cicc is told of.
    if (word.starts_with(kTemporaryPrefix)) word = without_prefix(word);
  }
}

// cudafe++ is told to include the stub of the last target. With a fixed name and a copy, its
// output survives a change of targets.
void include_stub_by_fixed_name(Unit& unit, const std::string& folder) {
  const auto is_compile = [](const Step& step) { return !step.input(".stub.c").empty(); };
  const auto compile = std::find_if(unit.steps.begin(), unit.steps.end(), is_compile);
  if (compile == unit.steps.end()) return;
  const auto stub = compile->input(".stub.c");
  const auto name = std::string(base::stem(unit.source)) + ".cudafe1.stub.c";
  compile->rename(stub, base::join_path(folder, name));
  for (auto& step : unit.steps) {
    if (step.tool == Tool::Frontend) step.rename(std::string(base::file_name(stub)), name);
  }
  unit.steps.insert(
      compile, {.tool = Tool::Copy, .inputs = {stub}, .outputs = {base::join_path(folder, name)}});
}

}  // namespace

void use_stable_names(Plan& plan, const std::string& folder) {
  std::vector<Rename> objects;
  for (std::size_t index = 0; index < plan.units.size(); ++index) {
    auto& unit = plan.units[index];
    const auto own_folder = base::join_path(folder, std::to_string(index));
    auto renames = renames_for(unit, own_folder);
    const auto results = unit.results();
    base::append(renames, objects);
    for (auto& step : unit.steps) rename_files(renames, step);
    include_stub_by_fixed_name(unit, own_folder);
    for (const auto& rename : renames) {
      if (base::has(results, rename.from)) objects.push_back(rename);
    }
  }
  for (auto& step : plan.finish) rename_files(objects, step);
}

}  // namespace nvcc_guard::plan
