#include "nvcc_guard/repair/registry.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/path.hpp"

namespace nvcc_guard::repair {
namespace {

// For docs/repairs.md.
constexpr std::array<std::string_view, 3> kDocumentKeys{"repairs", "toolkits", "limits"};
// In the order of the enumerators.
constexpr std::array<std::string_view, 8> kInputs{"c",    "c++",   "cuda",      "nvrtc",
                                                  "link", "cmake", "fatbinary", "clang-cuda"};
constexpr std::array<std::string_view, 3> kReaches{"toolkit", "project", "any"};
constexpr std::array<std::string_view, 4> kOwners{"user", "library", "toolkit", "shim"};

// a[xy]b stands for axb and ayb.
Strings with_each_letter(Strings names) {
  for (std::size_t index = 0; index < names.size();) {
    const auto open = names[index].find('[');
    if (open == kNotFound) {
      ++index;
      continue;
    }
    const auto name = names[index];
    const auto close = name.find(']', open);
    if (close == kNotFound) throw std::logic_error(name + " lacks a ]");
    names.erase(names.begin() + static_cast<std::ptrdiff_t>(index));
    for (const char letter : name.substr(open + 1, close - open - 1))
      names.push_back(name.substr(0, open) + letter + name.substr(close + 1));
  }
  return names;
}

// A rule's keys, and then its record's. Every compile asks each row of each table for every key,
// and few are there, so these are a short list and not the parser's maps.
class Entries {
 public:
  Entries(const toml::table& rule, const toml::table& record) {
    for (const auto* table : {&rule, &record}) {
      for (const auto& [key, value] : *table) entries_.push_back({key.str(), &value});
    }
  }

  const toml::node* find(std::string_view key) {
    for (auto& entry : entries_) {
      if (entry.key != key) continue;
      entry.was_read = true;
      return entry.value;
    }
    return nullptr;
  }

  void add_read_keys(std::set<std::string_view>& read) const {
    for (const auto& entry : entries_) {
      if (entry.was_read) read.insert(entry.key);
    }
  }

 private:
  struct Entry {
    std::string_view key;
    const toml::node* value;
    bool was_read = false;
  };

  std::vector<Entry> entries_;
};

// Their values, with {heading} taken from a table's row.
class Keys {
 public:
  Keys(Entries& entries, const base::Row* row) : entries_(entries), row_(row) {}

  const toml::node* node(std::string_view key) const { return entries_.find(key); }

  std::optional<bool> flag(std::string_view key) const {
    return node(key) == nullptr ? std::nullopt : node(key)->value<bool>();
  }

  // A string, or a list of them.
  Strings texts(std::string_view key) const {
    const auto* found = node(key);
    if (found == nullptr) return {};
    if (!found->is_array()) return {filled_in(*found)};
    Strings all;
    for (const auto& item : *found->as_array()) all.push_back(filled_in(item));
    return all;
  }

  std::string text(std::string_view key) const {
    const auto* found = node(key);
    if (found == nullptr) return "";
    return found->is_array() ? base::join(texts(key), " ") : filled_in(*found);
  }
  Strings words(std::string_view key) const {
    return node(key) == nullptr ? Strings{} : base::split(text(key), " \n");
  }

  template <class Enum, std::size_t Size>
  std::vector<Enum> choices(std::string_view key,
                            const std::array<std::string_view, Size>& names) const {
    std::vector<Enum> chosen;
    for (const auto& word : words(key)) {
      const auto* found = std::find(names.begin(), names.end(), word);
      if (found == names.end()) throw std::logic_error(base::format("{} cannot be {}", key, word));
      chosen.push_back(static_cast<Enum>(found - names.begin()));
    }
    return chosen;
  }

 private:
  std::string filled_in(const toml::node& value) const {
    auto text = value.value<std::string>().value();
    for (auto open = text.find('{'); row_ != nullptr && open != kNotFound;) {
      const auto name = std::string_view(text).substr(open + 1, text.find('}', open) - open - 1);
      const bool is_heading = base::has(row_->headings(), name);
      const auto cell = is_heading ? (*row_)[name] : "{";
      if (is_heading) text.replace(open, name.size() + 2, cell);
      open = text.find('{', open + cell.size());
    }
    return text;
  }

  Entries& entries_;
  const base::Row* row_;
};

Trigger read_trigger(const Keys& keys) {
  std::vector<diag::Kind> kinds;
  for (const auto& word : keys.words("kinds")) kinds.push_back(diag::kind_named(word).value());
  const auto reach = keys.choices<Reach>("reach", kReaches);
  return {.inputs = keys.choices<Input>("inputs", kInputs),
          .kinds = kinds,
          .subjects = with_each_letter(keys.words("subjects")),
          .scopes = keys.words("scopes"),
          .says = keys.texts("says"),
          .excerpt = keys.texts("excerpt"),
          .promoted = keys.flag("promoted"),
          .on_warning = keys.flag("on_warning").value_or(false),
          .unless_own = keys.flag("unless_own").value_or(false),
          .blames = keys.choices<rewrite::Owner>("blames", kOwners),
          .followed_by = keys.text("followed_by"),
          .uses = keys.words("uses"),
          .using_namespace = keys.text("using_namespace"),
          .has_argument = keys.words("has_argument"),
          .lacks_argument = keys.words("lacks_argument"),
          .found_in = keys.words("found_in"),
          .absent_from = keys.words("absent_from"),
          .lacking = keys.flag("lacking").value_or(false),
          .since = arch::Version::parse(keys.text("since")),
          .until = arch::Version::parse(keys.text("until")),
          .on_mention = keys.flag("on_mention").value_or(false),
          .on_symbol = keys.flag("on_symbol").value_or(false),
          .pytorch = keys.flag("pytorch").value_or(false),
          .on_use = keys.flag("on_use").value_or(false),
          .reach = reach.empty() ? Reach::Toolkit : reach.front(),
          .has_macro = keys.text("has_macro")};
}

Action read_action(const Keys& keys) {
  return {.shim = keys.text("shim"),
          .after = keys.text("after"),
          .include = keys.text("include"),
          .shim_includes = keys.flag("shim_includes").value_or(false),
          .arguments = keys.texts("arguments"),
          .host_arguments = keys.texts("host_arguments"),
          .compiler_arguments = keys.texts("compiler_arguments"),
          .dialect = keys.text("dialect"),
          .replacement = keys.text("replacement"),
          .libraries = keys.node("libraries") == nullptr ? std::nullopt
                                                         : std::optional(keys.words("libraries")),
          .redirects = keys.words("redirects")};
}

class RecordReader {
 public:
  RecordReader(Repair& repair, std::string_view text)
      : repair_(repair), record_(toml::parse(text)) {}

  void read(std::span<const NamedHook> hooks) {
    Entries entries(record_, {});
    const Keys keys(entries, nullptr);
    repair_.setting = keys.text("setting");
    repair_.in_probes = keys.flag("in_probes").value_or(false);
    repair_.changes_command = keys.flag("changes_command").value_or(false);
    repair_.modern = keys.text("modern");
    for (const auto& hook : hooks) {
      if (hook.name == keys.text("hook")) repair_.hook = &hook.get();
    }
    if (const auto words = keys.texts("if_link_fails"); !words.empty())
      repair_.if_link_fails = {policy::Severity::Error, words.front(), words.back()};
    if (const auto* spellings = keys.node("spellings")) read_spellings(*spellings->as_table());
    if (const auto* exact = keys.node("exact")) read_exact(*exact->as_table());
    if (const auto* rules = keys.node("rule")) {
      for (const auto& rule : *rules->as_array()) read_rules(*rule.as_table());
    }
    if (record_.contains("hook") && repair_.hook == nullptr)
      throw std::logic_error("its hook is missing");
    entries.add_read_keys(read_);
    refuse_unread_keys(record_);
  }

 private:
  void read_spellings(const toml::table& table) {
    for (const auto& [words, modern] : table) {
      for (const auto& word : with_each_letter(base::split(words.str(), " ")))
        repair_.spellings[word] = modern.value<std::string>().value();
    }
  }

  // A key may have several names before its brackets. A value may have a header after its text.
  void read_exact(const toml::table& table) {
    Entries entries(table, {});
    for (const auto& [key, value] : table) {
      const auto texts = Keys(entries, nullptr).texts(key.str());
      const auto tail = std::min(key.str().find_first_of("(<"), key.str().size());
      for (const auto& name : base::split(key.str().substr(0, tail), " ")) {
        rewrite::Spelling spelling{name + std::string(key.str().substr(tail)), "",
                                   texts.size() > 1 ? texts[1] : ""};
        spelling.to = base::replace_all(texts.at(0), "{}", spelling.name());
        repair_.exact.push_back(std::move(spelling));
      }
    }
    // Those that spell more out are tried first.
    std::stable_sort(
        repair_.exact.begin(), repair_.exact.end(), [](const auto& left, const auto& right) {
          return std::ranges::count(left.from, '$') < std::ranges::count(right.from, '$');
        });
  }

  void read_rules(const toml::table& rule) {
    Entries entries(rule, record_);
    const auto add = [&](const base::Row* row) {
      const Keys keys(entries, row);
      repair_.rules.push_back({&repair_, 0, read_trigger(keys), read_action(keys),
                               keys.text("message"), keys.text("version")});
    };
    const auto table = rule.contains("table") ? Keys(entries, nullptr).text("table") : "";
    if (table.empty()) add(nullptr);
    for (const auto& row : table.empty() ? std::vector<base::Row>{} : base::read_table(table))
      add(&row);
    entries.add_read_keys(read_);
    refuse_unread_keys(rule);
  }

  void refuse_unread_keys(const toml::table& table) const {
    for (const auto& [key, value] : table) {
      if (!read_.contains(key.str()) && !base::has(kDocumentKeys, key.str()))
        throw std::logic_error(base::format("there is no key {}", key.str()));
    }
  }

  Repair& repair_;
  toml::table record_;
  std::set<std::string_view> read_;
};

}  // namespace

policy::Finding Repair::note(std::string_view words, std::string_view subject) const {
  return {policy::Severity::Note,
          name,
          base::format("{}; NVCC_GUARD_SKIP={} turns this off", words, name),
          false,
          "",
          std::string(subject)};
}

Registry::Registry(std::span<const base::EmbeddedFile> records, std::span<const NamedHook> hooks) {
  std::size_t index = 0;
  for (const auto& record : records) {
    auto& repair = repairs_.emplace_back();
    repair.name = base::stem(record.name);
    try {
      RecordReader(repair, record.text).read(hooks);
    } catch (const std::exception& error) {
      throw std::logic_error(base::format("{}: {}", record.name, error.what()));
    }
    for (auto& rule : repair.rules) rule.index = index++;
  }
}

const Repair* Registry::find(std::string_view name) const {
  for (const auto& repair : repairs_) {
    if (repair.name == name) return &repair;
  }
  return nullptr;
}

}  // namespace nvcc_guard::repair
