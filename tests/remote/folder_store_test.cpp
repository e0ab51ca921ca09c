#include <filesystem>
#include <future>

#include "nvcc_guard/remote/store.hpp"
#include "support/helpers.hpp"

namespace nvcc_guard::test {
namespace {

class SharedFolder : public Scratch {
 public:
  std::unique_ptr<remote::Store> open(std::int64_t max_bytes = 0) {
    const auto url = remote::url_of_folder(base::join_path(base::current_folder(), path("cache")));
    return remote::open_store({.url = url, .max_bytes = max_bytes}, traffic_);
  }

  void age(const std::string& name, int hours) const {
    std::filesystem::last_write_time(
        path("cache/00/" + name),
        std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours));
  }

 private:
  remote::Traffic traffic_ = 0;
};

}  // namespace

// Windows refuses to replace a file that is being read, and the upload is then tried again.
#ifndef _WIN32
TEST_CASE("a reader of a folder sees one writer's whole object") {
  constexpr std::size_t kSize = 200'000;
  SharedFolder folder;
  folder.open()->put({{"v1-m-00", std::string(kSize, 'a')}});
  const auto count_torn = [&](char fill) {
    const auto store = folder.open();
    int torn = 0;
    for (int round = 0; round < 25; ++round) {
      store->put({{"v1-m-00", std::string(kSize, fill)}});
      const auto bytes = store->get({"v1-m-00"}).front().value_or("?");
      torn += bytes == std::string(kSize, bytes[0]) ? 0 : 1;
    }
    return torn;
  };
  std::vector<std::future<int>> writers;
  for (const char fill : {'a', 'b', 'c', 'd'})
    writers.push_back(std::async(std::launch::async, count_torn, fill));
  for (auto& writer : writers) CHECK(writer.get() == 0);
}
#endif

TEST_CASE("a folder loses its least recently used files, and only ours") {
  SharedFolder folder;
  const Strings names{"v1-b-a00", "v1-b-b00", "v1-b-c00", "v1-b-d00"};
  const std::string bytes(100, 'x');
  folder.open()->put({{names[0], bytes}, {names[1], bytes}, {names[2], bytes}});
  for (const auto* other : {"notes", "v1-unfinished-dead", "v1-unfinished-busy"})
    base::write_file(folder.path("cache/00/") + other, bytes);
  for (const auto* old : {"v1-b-a00", "notes", "v1-unfinished-dead"}) folder.age(old, 9);
  folder.age(names[1], 5);
  folder.age(names[2], 3);

  const auto store = folder.open(std::int64_t{256} * 300);
  REQUIRE(store->get({names[0]}).front());
  store->put({{names[3], bytes}});
  auto left = base::list_folder(folder.path("cache/00"));
  std::sort(left.begin(), left.end());
  CHECK(left == Strings{"notes", names[0], names[2], names[3], "v1-unfinished-busy"});
}

}  // namespace nvcc_guard::test
