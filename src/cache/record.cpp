#include "nvcc_guard/cache/record.hpp"

namespace nvcc_guard::cache {
namespace {

constexpr std::string_view kRecordTag = "NGR1";

std::string header_of(std::string_view body, const base::Digest& key) {
  return std::string(kRecordTag).append(base::Hasher().add(key).add(body).finish().view());
}

}  // namespace

Transcript& Transcript::operator+=(const Transcript& more) {
  output += more.output;
  errors += more.errors;
  return *this;
}

std::vector<Blob> Record::blobs() const {
  auto all = files;
  if (inputs) all.push_back(*inputs);
  if (transcript) all.push_back(*transcript);
  return all;
}

std::string seal(const Record& record, const base::Digest& key) {
  const auto body = base::encode(record);
  return header_of(body, key) + body;
}

std::optional<Record> unseal(std::string_view stored, const base::Digest& key) {
  const auto body = stored.substr(std::min(kRecordTag.size() + base::Digest::kSize, stored.size()));
  if (!stored.starts_with(header_of(body, key))) return std::nullopt;
  return base::decode<Record>(body);
}

}  // namespace nvcc_guard::cache
