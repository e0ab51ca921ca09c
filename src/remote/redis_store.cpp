#ifdef NVCC_GUARD_WITH_REDIS

#ifdef _WIN32
#include <winsock2.h>
#endif

#include <hiredis/hiredis.h>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/system.hpp"
#include "stores.hpp"

namespace nvcc_guard::remote {
namespace {

constexpr int kRedisPort = 6379;
constexpr std::string_view kKeyPrefix = "nvcc-guard:";

class RedisStore final : public Store {
 public:
  RedisStore(Address address, const Config& config) : address_(std::move(address)) {
    if (address_.password.empty()) address_.password = config.token;
  }

  Values get(const Strings& names) override {
    const auto keys = keys_for(names);
    Words command{"MGET"};
    command.insert(command.end(), keys.begin(), keys.end());
    const auto reply = std::move(exchange({command}).front());
    if (reply->type != REDIS_REPLY_ARRAY || reply->elements != names.size())
      throw base::Error("its reply is not a Redis server's");
    Values values(names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
      const auto* value = reply->element[index];
      if (value->type == REDIS_REPLY_STRING) values[index].emplace(value->str, value->len);
    }
    return values;
  }

  void put(const std::vector<Object>& objects) override {
    Strings names;
    for (const auto& object : objects) names.push_back(object.name);
    const auto keys = keys_for(names);
    std::vector<Words> commands;
    for (std::size_t index = 0; index < keys.size(); ++index)
      commands.push_back({"SET", keys[index], objects[index].bytes});
    exchange(commands);
  }

 private:
  using Words = std::vector<std::string_view>;
  using Reply = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

  class ConnectionLost : public base::Error {
   public:
    using Error::Error;
  };

  static Strings keys_for(Strings names) {
    for (auto& name : names) name.insert(0, kKeyPrefix);
    return names;
  }

  std::vector<Reply> exchange(const std::vector<Words>& commands) {
    const auto begun = base::monotonic_ms();
    try {
      if (context_) return pipeline(commands);
    } catch (const ConnectionLost&) {
      // A server closes idle connections, and that shows at once.
      if (base::monotonic_ms() - begun > 1000) throw;
    }
    connect();
    return pipeline(commands);
  }

  void connect() {
    const timeval limit{kStallSeconds, 0};
    const auto host = base::replace_all(base::replace_all(address_.host, "[", ""), "]", "");
    const int port = address_.port == 0 ? kRedisPort : address_.port;
    context_.reset(redisConnectWithTimeout(host.c_str(), port, limit));
    if (!context_ || context_->err != 0) drop_connection();
    redisSetTimeout(context_.get(), limit);

    std::vector<Words> greeting;
    if (!address_.user.empty()) {
      greeting.push_back({"AUTH", address_.user, address_.password});
    } else if (!address_.password.empty()) {
      greeting.push_back({"AUTH", address_.password});
    }
    if (!address_.path.empty())
      greeting.push_back({"SELECT", std::string_view(address_.path).substr(1)});
    pipeline(greeting);
  }

  std::vector<Reply> pipeline(const std::vector<Words>& commands) {
    for (const auto& command : commands) {
      std::vector<const char*> words;
      std::vector<std::size_t> sizes;
      for (const auto word : command) {
        words.push_back(word.data());
        sizes.push_back(word.size());
      }
      if (redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(),
                                 sizes.data()) != REDIS_OK)
        drop_connection();
    }
    std::vector<Reply> replies;
    while (replies.size() < commands.size()) {
      const auto& reply = replies.emplace_back(next_reply(), freeReplyObject);
      if (reply->type != REDIS_REPLY_ERROR) continue;
      context_.reset();
      throw base::Error(std::string(reply->str, reply->len));
    }
    return replies;
  }

  // As redisGetReply, but it counts the bytes as they come.
  redisReply* next_reply() {
    for (int sent_all = 0; sent_all == 0;) {
      if (redisBufferWrite(context_.get(), &sent_all) != REDIS_OK) drop_connection();
    }
    while (true) {
      void* reply = nullptr;
      if (redisGetReplyFromReader(context_.get(), &reply) != REDIS_OK) drop_connection();
      if (reply != nullptr) return static_cast<redisReply*>(reply);
      const auto held = context_->reader->len;
      if (redisBufferRead(context_.get()) != REDIS_OK) drop_connection();
      *traffic += std::max(context_->reader->len, held + 1) - held;
    }
  }

  [[noreturn]] void drop_connection() {
    const std::string reason = context_ ? static_cast<const char*>(context_->errstr) : "no memory";
    context_.reset();
    throw ConnectionLost(reason);
  }

  Address address_;
  std::unique_ptr<redisContext, decltype(&redisFree)> context_{nullptr, redisFree};
};

}  // namespace

std::unique_ptr<Store> open_redis_store(const Address& address, const Config& config) {
  return std::make_unique<RedisStore>(address, config);
}

}  // namespace nvcc_guard::remote

#endif
