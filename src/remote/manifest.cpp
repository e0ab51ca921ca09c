#include "nvcc_guard/remote/manifest.hpp"

#include <random>

#include "nvcc_guard/base/system.hpp"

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

// Format 1: this tag, a checksum that ties it to its name, and the files.
constexpr std::string_view kListTag = "NGL1";

std::string header_with(std::string_view tag, std::string_view body, const base::Digest& key) {
  return std::string(tag).append(base::Hasher().add(key).add(body).finish().view());
}

}  // namespace

std::string manifest_name(const base::Digest& key) { return "v1-m-" + key.hex(); }
std::string blob_name(const base::Digest& digest) { return "v1-b-" + digest.hex(); }

std::optional<std::vector<cache::Entry>> read_manifest(std::string_view bytes,
                                                       const base::Digest& key) {
  const auto body = bytes.substr(std::min(kManifestTag.size() + base::Digest::kSize, bytes.size()));
  if (body.size() > kMostManifestBytes || !bytes.starts_with(header_with(kManifestTag, body, key)))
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
  return header_with(kManifestTag, body, entry.id.key) + body;
}

std::string list_name(const base::Digest& list) { return "v1-l-" + list.hex(); }

std::string write_list(const std::vector<ListedFile>& files, const base::Digest& list) {
  const auto body = base::encode(files);
  return header_with(kListTag, body, list) + body;
}

std::vector<ListedFile> read_list(std::string_view bytes, const base::Digest& list) {
  const auto body = bytes.substr(std::min(kListTag.size() + base::Digest::kSize, bytes.size()));
  if (!bytes.starts_with(header_with(kListTag, body, list))) return {};
  auto files = base::decode<std::vector<ListedFile>>(body).value_or(std::vector<ListedFile>{});
  files.resize(std::min(files.size(), 2 * kFilesInAList));
  return files;
}

cache::Entry list_pointer(const base::Digest& key, const base::Digest& list) {
  return {.id = {key, base::digest_of(kListTag)}, .record = std::string(list.view())};
}

std::optional<base::Digest> take_list_pointer(std::vector<cache::Entry>& entries) {
  const auto pointer = std::find_if(entries.begin(), entries.end(), [](const cache::Entry& entry) {
    return entry.id.variant == base::digest_of(kListTag);
  });
  if (pointer == entries.end()) return std::nullopt;
  const auto list = base::Digest::from_bytes(pointer->record);
  entries.erase(pointer);
  return list;
}

base::Digest unique_digest() {
  std::random_device random;
  base::Hasher hasher;
  for (int word = 0; word < 4; ++word) hasher.add(base::encode(random()));
  return hasher.add(base::encode(base::now_ns())).finish();
}

}  // namespace nvcc_guard::remote
