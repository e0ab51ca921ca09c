// bazel-remote takes only names of 64 hex digits. Under cas/ they must be the contents' SHA-256,
// and under ac/ the contents must be an ActionResult. So each object is the stdout_raw of one.
#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

// Protobuf's tag for field 5, of bytes. Its length is a varint, as in our own codec.
constexpr char kStdoutRawTag = 5 * 8 + 2;

std::string action_name(const std::string& name) {
  const auto first = base::digest_of(name).hex();
  return "ac/" + (first + base::digest_of(first).hex()).substr(0, 64);
}

Strings action_names(Strings names) {
  for (auto& name : names) name = action_name(name);
  return names;
}

// The server adds only a field with a higher number, which protobuf writes after ours. What is not
// such a message comes out empty, and so counts as damaged.
std::string stdout_of(std::string_view action_result) {
  std::string bytes;
  if (action_result.starts_with(kStdoutRawTag)) base::Decoder(action_result.substr(1)).get(bytes);
  return bytes;
}

class BazelStore final : public Store {
 public:
  explicit BazelStore(std::unique_ptr<Store> http) : http_(std::move(http)) {}

  Values get(const Strings& names) override {
    auto values = http_->get(action_names(names));
    for (auto& value : values) {
      if (value) value = stdout_of(*value);
    }
    return values;
  }

  std::vector<bool> has(const Strings& names) override { return http_->has(action_names(names)); }

  Strings put(const std::vector<Object>& objects) override {
    std::vector<Object> actions;
    actions.reserve(objects.size());
    for (const auto& [name, bytes] : objects)
      actions.push_back({action_name(name), kStdoutRawTag + base::encode(bytes)});
    const auto refused = http_->put(actions);
    Strings kept;
    for (const auto& object : objects) {
      if (base::has(refused, action_name(object.name))) kept.push_back(object.name);
    }
    return kept;
  }

  void remove(const std::string& name) override { http_->remove(action_name(name)); }

 private:
  std::unique_ptr<Store> http_;
};

}  // namespace

std::unique_ptr<Store> as_bazel_cache(std::unique_ptr<Store> http) {
  return std::make_unique<BazelStore>(std::move(http));
}

}  // namespace nvcc_guard::remote
