#include "nvcc_guard/base/jobserver.hpp"
#include "nvcc_guard/base/process.hpp"
#include "nvcc_guard/base/system_windows.hpp"
#include "nvcc_guard/cmdline/words.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {

TEST_CASE("paths have drives, shares, both slashes and no case") {
  CHECK(base::folder_of(R"(C:\a/b.cu)") == R"(C:\a)");
  CHECK(base::folder_of(R"(C:\a)") == R"(C:\)");
  CHECK(base::folder_of("C:/") == "C:/");
  CHECK(base::folder_of("//host/share/a") == "//host/share/");
  CHECK(base::folder_of("//host/share/") == "//host/share/");
  CHECK(base::file_name("C:a.cu") == "a.cu");
  CHECK(base::join_path("a", "D:/b") == "D:/b");
  CHECK(base::is_inside(R"(c:\CUDA\include\a.h)", "C:/cuda/"));
  CHECK_FALSE(base::is_inside("C:/cuda12/a.h", "C:/cuda"));
  CHECK(base::is_program_named(R"(C:\bin\NVCC.EXE)", "nvcc"));
}

TEST_CASE("names that are long, not ASCII or in another case lead to the same file") {
  const Scratch scratch;
  const auto deep = std::string(200, 'd') + '/' + std::string(200, 'e');
  const auto path = scratch.write(deep + "/\u6F22 File", "x");
  CHECK(base::list_folder(scratch.path(deep)) == Strings{"\u6F22 File"});
  CHECK(base::status(scratch.path(deep + "/\u6F22 fILE")).value().stamp() ==
        base::status(path).value().stamp());
  CHECK(base::is_owned_by_user(path));
}

TEST_CASE("variables have no case, and programs need no ending") {
  auto environment = base::Environment::current();
  environment.set("Some", "1");
  environment.set("SOME", "2");
  const auto said =
      base::run_and_capture({{"cmd", "/c", "echo", "%some%", "&", "exit", "9"}, environment});
  CHECK(base::trim(said.output) == "2");
  CHECK(said.status.code == 9);
}

TEST_CASE("a batch file is given no word that cmd would act on") {
  const Scratch scratch;
  const auto batch = scratch.write("a.bat", "@echo %1");
  const auto run = [&](const char* word) {
    return base::run_and_capture({{batch, word}, base::Environment::current()});
  };
  CHECK(base::trim(run("plain").output) == "plain");
  CHECK(base::contains(error_of([&] { run("a&calc"); }), "batch file"));
}

TEST_CASE("an options file keeps its backslashes") {
  const auto words = cmdline::split_options_file(R"(-IC:\a "-DQ=\"b\c\"")").value();
  CHECK(words.at(0).text == R"(-IC:\a)");
  CHECK(words.at(1).text == R"(-DQ="b\c")");
}

TEST_CASE("a jobserver's tokens are taken and given back") {
  const base::OwnedHandle semaphore(::CreateSemaphoreW(nullptr, 1, 1, L"nvcc-guard-test"));
  for (int round = 0; round < 2; ++round) {
    base::Jobserver jobserver(
        base::Environment({"MAKEFLAGS=-j2 --jobserver-auth=nvcc-guard-test"}));
    CHECK(jobserver.try_acquire());
    CHECK_FALSE(jobserver.try_acquire());
  }
}

}  // namespace nvcc_guard::test
