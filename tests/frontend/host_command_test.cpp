#include "nvcc_guard/frontend/host/host_command.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

host::HostCommand command_of(std::string_view words) {
  return host::HostCommand::parse(base::split(words, " ")).value();
}

}  // namespace

TEST_CASE("an option's value is no input") {
  const auto command = command_of(
      "clang++ -MJ a.json -isystem inc -Xclang -include-pch -Xclang p.pch -undef -z now --output b "
      "a.CPP -l m");
  CHECK(command.inputs == Strings{"a.CPP"});
  CHECK((command.output == "b" && command.links && command.sources.size() == 1));
  CHECK(command.without({host::Role::Once, host::Role::Preprocessor, host::Role::Link,
                         host::Role::Output}) == Strings{"clang++", "-undef", "a.CPP"});
}

TEST_CASE("a source's language follows -x, its ending and the driver") {
  const auto languages = [](std::string_view words) {
    std::string letters;
    for (const auto& source : command_of(words).sources)
      letters += source.language == repair::Input::C ? 'c' : '+';
    return letters;
  };
  CHECK(languages("gcc a.c b.cc c.o d.i -x c++ e.cu -xnone f.c -x assembler g.c") == "c+c+c");
  CHECK(languages("g++ -c a.c --language=c b.cpp") == "+c");
}

TEST_CASE("the language of messages follows gettext's variables") {
  CHECK(host::speaks_english(base::Environment(Strings{"LANG=fr_FR.UTF-8", "LC_ALL=C"})));
  CHECK_FALSE(host::speaks_english(base::Environment(Strings{"LC_ALL=C.UTF-8", "LANGUAGE=fr"})));
  CHECK_FALSE(
      host::speaks_english(base::Environment(Strings{"LANG=en_US.UTF-8", "LC_MESSAGES=de_DE"})));
}

}  // namespace nvcc_guard::test
