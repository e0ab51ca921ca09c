#include "nvcc_guard/remote/manifest.hpp"

namespace nvcc_guard::remote {
namespace {

// Format 1: this tag, a checksum that ties it to its key, and the variants.
constexpr std::string_view kManifestTag = "NGM1";
constexpr std::size_t kMostSharedVariants = 8;
// It has to fit into one message to a wrapper.
constexpr std::size_t kMostManifestBytes = std::size_t{2} << 20U;

struct Variant {
  base::Digest id;
  std::string record;
  NVCC_GUARD_FIELDS(id, record)
};

std::string manifest_header(std::string_view body, const base::Digest& key) {
  return std::string(kManifestTag).append(base::Hasher().add(key).add(body).finish().view());
}

}  // namespace

std::string manifest_name(const base::Digest& key) { return "v1-m-" + key.hex(); }
std::string blob_name(const base::Digest& digest) { return "v1-b-" + digest.hex(); }

std::optional<std::vector<cache::Entry>> read_manifest(std::string_view bytes,
                                                       const base::Digest& key) {
  const auto body = bytes.substr(std::min(kManifestTag.size() + base::Digest::kSize, bytes.size()));
  if (body.size() > kMostManifestBytes || !bytes.starts_with(manifest_header(body, key)))
    return std::nullopt;
  auto variants = base::decode<std::vector<Variant>>(body);
  if (!variants || variants->size() > kMostSharedVariants) return std::nullopt;
  std::vector<cache::Entry> entries;
  for (auto& variant : *variants)
    entries.push_back({.id = {key, variant.id}, .record = std::move(variant.record)});
  return entries;
}

std::string manifest_with(std::string_view bytes, const cache::Entry& entry) {
  std::vector<Variant> variants{{entry.id.variant, entry.record}};
  for (auto& old : read_manifest(bytes, entry.id.key).value_or(std::vector<cache::Entry>{})) {
    if (old.id.variant != entry.id.variant)
      variants.push_back({old.id.variant, std::move(old.record)});
  }
  while (variants.size() > kMostSharedVariants ||
         base::encode(variants).size() > kMostManifestBytes)
    variants.pop_back();
  const auto body = base::encode(variants);
  return manifest_header(body, entry.id.key) + body;
}

}  // namespace nvcc_guard::remote
