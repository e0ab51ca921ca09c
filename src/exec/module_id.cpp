#include "nvcc_guard/exec/module_id.hpp"

#include "nvcc_guard/plan/module_id.hpp"

namespace nvcc_guard::exec {

void settle_module_id(const plan::Step& step, StepResult& result, const UnitContext& context,
                      Lane& lane) {
  const auto id_file = step.output(".module_id");
  if (id_file.empty()) return;
  const auto id = base::read_required_file(id_file);
  const auto stable = plan::stable_module_id(id, context.object);
  if (!stable) return;
  write_intermediate(id_file, *stable);
  result.only_for_object = true;
  for (const auto& path : step.outputs) {
    const auto text = base::read_required_file(path);
    if (const auto edited = plan::with_module_id(text, id, *stable)) {
      if (*edited != text) write_intermediate(path, *edited);
      continue;
    }
    // Mangled names hold the id's length, so the tool has to write them again.
    auto again = step;
    std::erase(again.arguments, "--gen_module_id_file");
    const auto second = execute(again, context, lane);
    result.status = second.status;
    result.transcript = second.transcript;
    return;
  }
}

StepResult execute_ahead_of_module_id(const plan::Step& step, const UnitContext& context,
                                      Lane& lane) {
  const auto& id_file = step.late_input;
  if (lane.is_made(id_file)) return execute(step, context, lane);

  const auto own_file = base::join_path(context.folder, step.pipeline + ".module_id");
  base::remove_file(own_file);
  auto ahead = step;
  ahead.rename(id_file, own_file);
  ahead.arguments.insert(ahead.arguments.begin() + 1, "--gen_module_id_file");
  const auto guessed_wrong = [&] {
    if (!lane.is_made(id_file)) return false;
    // cicc may not have written its own yet.
    const auto own = base::read_file(own_file);
    return own && !own->empty() && own != base::read_file(id_file);
  };
  auto result = execute(ahead, context, lane, guessed_wrong);
  lane.wait_for(id_file);
  if (base::read_file(own_file) == base::read_file(id_file) && result.status.signal == 0)
    return result;
  return is_verdict(result) ? result : execute(step, context, lane);
}

}  // namespace nvcc_guard::exec
