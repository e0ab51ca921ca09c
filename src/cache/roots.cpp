#include "nvcc_guard/cache/roots.hpp"

namespace nvcc_guard::cache {
namespace {

constexpr std::string_view kTokenFolder = "/.nvcc-guard/";

// Not in the middle of a longer path. A flag such as -I, or a colour code, may come before it.
bool begins_path(std::string_view text, std::size_t at) {
  const auto word = text.substr(0, at).find_last_of(" \t\n\"'`=:;,(<[") + 1;
  const auto before = text.substr(word, at - word);
  // setuptools names an object by its source's whole path, below a folder of its own.
  const auto folder = before.substr(before.rfind('/') + 1);
  return before.find_first_of("/.") == kNotFound || folder.starts_with("temp.") ||
         folder.ends_with("build-temp");
}

bool ends_name(std::string_view text, std::size_t at) {
  return at == text.size() || std::string_view("/\"':;,)\n\x1b").find(text[at]) != kNotFound;
}

std::string replace_folder(std::string_view text, const std::string& from, const std::string& to) {
  std::string result;
  std::size_t copied = 0;
  for (auto at = base::find(text, from); at != kNotFound; at = base::find(text, from, at + 1)) {
    if (at < copied || !begins_path(text, at) || !ends_name(text, at + from.size())) continue;
    result.append(text.substr(copied, at - copied)).append(to);
    copied = at + from.size();
  }
  return result.append(text.substr(copied));
}

}  // namespace

void Roots::add(std::string real, std::string_view name, std::string shown) {
  if (real.size() < 2 || base::any_of(roots_, [&](const Root& one) { return one.real == real; }))
    return;
  const auto token = std::string(kTokenFolder).append(name);
  if (shown.empty()) shown = token;
  const Root root{std::move(real), token, std::move(shown)};
  if (!base::any_of(roots_, [&](const Root& one) { return one.token == token; }))
    first_spellings_.push_back(root);
  const auto shorter = [&](const Root& one) { return one.real.size() < root.real.size(); };
  roots_.insert(std::find_if(roots_.begin(), roots_.end(), shorter), root);
}

Roots Roots::for_make() const {
  auto spelt = *this;
  for (auto* roots : {&spelt.roots_, &spelt.first_spellings_}) {
    for (auto& root : *roots) root.real = base::replace_all(root.real, " ", "\\ ");
  }
  return spelt;
}

base::Digest Roots::identity() const {
  base::Hasher hasher;
  for (const auto& root : roots_) hasher.add(root.real).add(root.token);
  return hasher.finish();
}

bool Roots::appear_in(std::string_view bytes) const {
  // nvcc's own __FILE__ may be the very text that stands in for it.
  return base::any_of(roots_, [&](const Root& root) {
    return !base::contains(root.shown, root.real) && base::contains(bytes, root.real);
  });
}

std::string Roots::hide(std::string_view text) const {
  std::string result(text);
  for (const auto& root : roots_) result = replace_folder(result, root.real, root.token);
  return result;
}

std::string Roots::reveal(std::string_view text) const {
  std::string result(text);
  if (!base::contains(text, kTokenFolder)) return result;
  for (const auto& root : first_spellings_) result = replace_folder(result, root.token, root.real);
  return result;
}

std::string Roots::hide_rule(std::string_view rule) const {
  const auto colon = std::min(rule.find(" : "), rule.size());
  return hide(rule.substr(0, colon)) + for_make().hide(rule.substr(colon));
}

std::string Roots::reveal_rule(std::string_view rule) const {
  const auto colon = std::min(rule.find(" : "), rule.size());
  return reveal(rule.substr(0, colon)) + for_make().reveal(rule.substr(colon));
}

void Roots::hide(Snapshot& snapshot) const {
  if (empty()) return;
  for (auto& folder : snapshot.folders) folder.path = hide(folder.path);
  for (auto& file : snapshot.dated) file = {hide(file.path), file.size_and_time, hide(file.twin)};
}

void Roots::reveal(Snapshot& snapshot) const {
  if (empty()) return;
  for (auto& folder : snapshot.folders) folder.path = reveal(folder.path);
  for (auto& file : snapshot.dated)
    file = {reveal(file.path), file.size_and_time, reveal(file.twin)};
}

}  // namespace nvcc_guard::cache
