#pragma once

#include "nvcc_guard/cli/subcommands.hpp"
#include "nvcc_guard/daemon/client.hpp"

namespace nvcc_guard::cli {

// Throws Error if there is no reply.
template <class Request>
typename Request::Reply ask(const Request& request, daemon::Client& client) {
  auto reply = client.call(request);
  if (!reply) throw base::Error("the daemon cannot be used: " + client.fault());
  return std::move(*reply);
}

// Starts the daemon if need be.
template <class Request>
typename Request::Reply ask(const Request& request, const config::Settings& settings,
                            const Context& context) {
  daemon::Client client({settings.dir}, context.environment, daemon::Start::IfNeeded,
                        daemon::kCommandTimeoutMs);
  return ask(request, client);
}

}  // namespace nvcc_guard::cli
