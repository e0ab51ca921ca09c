#include "nvcc_guard/cmdline/targets.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

using cmdline::Invocation;

std::string targets_of(std::string_view words) {
  const auto request = cmdline::requested_targets(invocation_of(words));
  if (!request) return "malformed";
  Strings parts;
  for (const auto& image : request->images)
    parts.push_back(image.source.text() + ">" + image.target.text());
  return base::join(parts, " ");
}

// Any option in any of its spellings, or an input.
Strings random_argument(Random& random, bool plain_values) {
  const Strings plain{"x", "-arch=sm_35", "a,b", "=", "--", "-o"};
  const Strings awkward{"a b", "\"q\"", "back\\slash", "tab\there", "caf\xC3\xA9", "'", "$X"};
  const auto value = random.pick(plain_values || random.one_in(2) ? plain : awkward);
  const auto option = random.pick(cmdline::known_options());
  if (option.long_name == "options-file" || random.one_in(8)) return {"input.cu"};
  const auto name = option.short_name.empty() || random.one_in(2) ? "--" + option.long_name
                                                                  : "-" + option.short_name;
  if (option.takes == cmdline::Takes::Nothing) return {name};
  const bool apart = option.takes != cmdline::Takes::OptionalValue && random.one_in(2);
  return apart ? Strings{name, value} : Strings{name + "=" + value};
}

Strings random_words(Random& random, Files& files, bool plain_values, int depth) {
  Strings words;
  for (auto count = random.below(6); count > 0; --count) {
    if (depth == 3 || !random.one_in(5)) {
      base::append(words, random_argument(random, plain_values));
      continue;
    }
    std::string content;
    for (const auto& word : random_words(random, files, false, depth + 1)) {
      content +=
          cmdline::quote_for_options_file(word) + random.pick(Strings{" ", "\n", "\r\n", "\t "});
    }
    const auto name = "file" + std::to_string(files.size());
    files[name] = content;
    base::append(words, {"-optf", name});
  }
  return words;
}

}  // namespace

TEST_CASE("the option table is sorted, and no name is used twice") {
  const auto& options = cmdline::known_options();
  Strings short_names;
  for (std::size_t index = 0; index < options.size(); ++index) {
    const auto& option = options[index];
    if (index > 0) CHECK(options[index - 1].long_name < option.long_name);
    CHECK_FALSE(base::has(short_names, option.short_name));
    if (!option.short_name.empty()) short_names.push_back(option.short_name);
  }
}

TEST_CASE("values are not taken for options or inputs") {
  const auto invocation = invocation_of(
      "-o -arch=sm_35 -Xcompiler -arch=sm_20 -Xcicc -O3 -Xcudafe x.cu --cuda-api-version 12.0 "
      "a.cu");
  CHECK_FALSE(invocation.has(cmdline::Role::Target));
  CHECK(invocation.inputs() == Strings{"a.cu"});
}

TEST_CASE("a whole name wins over a joined value") {
  const auto invocation = invocation_of("-lineinfo -lm -Ofc=max -O2 -I=inc -DA=1 -t4 -time t.csv");
  CHECK(invocation.values("library") == Strings{"m"});
  CHECK(invocation.values("optimize") == Strings{"2"});
  CHECK(invocation.last("include-path") == "inc");
  CHECK(invocation.last("define-macro") == "A=1");
  CHECK(invocation.last("threads") == "4");
}

TEST_CASE("options of a newer nvcc are learnt from its help") {
  const auto options =
      cmdline::options_in_help("--new-thing <file>   (-nt)  \n   prose\n--new-flag  (-nf)\n");
  const auto parsed = cmdline::parse({{"-nt", "x.cu", "-nf", "a.cu"}}, reader_of({}), options);
  REQUIRE(parsed);
  CHECK(parsed->inputs() == Strings{"a.cu"});
}

TEST_CASE("every spelling of a target is read") {
  CHECK(targets_of("-arch sm_80") == "80>sm_80 80>compute_80");
  CHECK(targets_of("--gpu-architecture=sm_21") == "20>sm_21 20>compute_20");
  CHECK(targets_of("-arch=sm_35 -arch=compute_80") == "80>compute_80");
  CHECK(targets_of("-arch=compute_80 -code=sm_80,sm_86 -code lto_80") ==
        "80>sm_80 80>sm_86 80>lto_80");
  for (const auto* spelling :
       {"arch=compute_80,code=[sm_86,compute_80]", "code=\"sm_86,compute_80\",arch=compute_80",
        "arch=compute_80,\"code=sm_86,compute_80\""}) {
    CHECK(targets_of(std::string("-gencode ") + spelling) == "80>sm_86 80>compute_80");
  }
}

TEST_CASE("malformed targets are left to nvcc") {
  for (const auto* words :
       {"-code=sm_80", "-arch=sm_80 -code=sm_80", "-arch=SM_80", "-arch=sm_77", "-arch=sm_80a",
        "-gencode arch=compute_35", "-gencode arch=compute_80,code=sm_35",
        "-gencode arch=compute_35,code=compute_50",
        "-gencode arch=compute_35,code=sm_35,compute_35", "-gencode arch=compute_90a,code=sm_90"}) {
    CAPTURE(words);
    CHECK(targets_of(words) == "malformed");
  }
}

TEST_CASE("options files nest, group by quotes, and take CRLF") {
  const Files files{{"a", "-DA=\"b c\"\r\n-optf b,c\r\n"},
                    {"b", base::kIsWindows ? "\"-DE=a b\"" : "-DE=a\\ b"},
                    {"c", "-arch\nsm_80"}};
  const auto invocation = invocation_of("-optf a -DZ", files);
  CHECK(invocation.values("define-macro") == Strings{"A=b c", "E=a b", "Z"});
  CHECK(invocation.last("gpu-architecture") == "sm_80");
}

TEST_CASE("options files past the limits are refused by name") {
  const auto refusal = [](const Files& files) {
    return error_of([&] { invocation_of("-optf a", files); });
  };
  CHECK(base::contains(refusal({{"a", "-optf a"}}), "a: options files nest more than 15 deep"));
  CHECK(base::contains(refusal({{"a", std::string(17 << 20, ' ')}}), "more than 16 MiB"));
  const auto many = "-optf " + base::join(Strings(100, "b"), ",");
  CHECK(base::contains(refusal({{"a", many}, {"b", base::replace_all(many, "b", "c")}, {"c", ""}}),
                       "more than 4096"));
}

TEST_CASE("property: rendering and parsing again gives the same command") {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    Files files;
    const cmdline::CommandLine given{random_words(random, files, false, 0),
                                     base::join(random_words(random, files, true, 0), "  "),
                                     base::join(random_words(random, files, true, 0), "\t")};
    CAPTURE(given.arguments, given.prepend_flags, given.append_flags);
    const auto parsed = cmdline::parse(given, reader_of(files));
    REQUIRE(parsed);
    Files written;
    const auto rendered = cmdline::render(*parsed, [&](const std::string& content) {
      return written.emplace("new" + std::to_string(written.size()), content).first->first;
    });
    const auto again = cmdline::parse(rendered, reader_of(written));
    REQUIRE(again);
    REQUIRE(*again == *parsed);
    if (files.empty()) REQUIRE(rendered.arguments == given.arguments);
  }
}

}  // namespace nvcc_guard::test
