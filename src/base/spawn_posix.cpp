// The only file that uses Boost.Process, which takes ten seconds to compile.
#include "spawn.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

// Boost 1.81 leaves these out of its own headers.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>

#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/version.hpp>
#if BOOST_VERSION < 108600
#include <boost/process/v2/environment.hpp>
#include <boost/process/v2/impl/environment.ipp>
#endif

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"

namespace nvcc_guard::base {
namespace {

namespace process = boost::process::v2;

// Descriptors that our caller left open, such as a jobserver's, which nvcc would pass on too.
std::vector<int> inherited_descriptors() {
  std::vector<int> found;
  for (const auto& name : list_folder("/proc/self/fd")) {
    const auto descriptor = static_cast<int>(to_integer(name).value_or(0));
    if (descriptor > STDERR_FILENO && ::fcntl(descriptor, F_GETFD) == 0) {
      found.push_back(descriptor);
    }
  }
  return found;
}

bool redirect(const char* path, int flags, int descriptor) {
  if (*path == '\0') return true;
  const int opened = ::open(path, flags, 0600);
  if (opened < 0 || ::dup2(opened, descriptor) < 0) return false;
  return opened == descriptor || ::close(opened) == 0;
}

// Boost's own bind_fd crashes at -O2 in 1.81, so the streams are set up here.
struct ChildSetup {
  const Command& command;
  Lifetime lifetime;
  std::vector<const char*> variables;

  template <class Launcher>
  process::error_code on_setup(Launcher& launcher, const process::filesystem::path& /*program*/,
                               const char* const*& /*arguments*/) {
    static const auto kInherited = inherited_descriptors();
    if (lifetime == Lifetime::Ours) append(launcher.fd_whitelist, kInherited);
    launcher.env = variables.data();
    return {};
  }

  // Runs between fork and exec.
  template <class Launcher>
  process::error_code on_exec_setup(Launcher& /*launcher*/,
                                    const process::filesystem::path& /*program*/,
                                    const char* const*& /*arguments*/) const {
    constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY;
    bool ok = redirect(command.output_file.c_str(), kWrite, STDOUT_FILENO) &&
              redirect(command.error_file.c_str(), kWrite, STDERR_FILENO);
    if (lifetime == Lifetime::Ours) {
      ::prctl(PR_SET_PDEATHSIG, command.cleans_up ? SIGTERM : SIGKILL);
    } else {
      // The second fork leaves the program to init, so nobody has to wait for it.
      if (::fork() > 0) ::_exit(0);
      ok = ok && ::setsid() >= 0 && ::chdir("/") == 0 &&
           redirect("/dev/null", O_RDONLY, STDIN_FILENO);
      // Boost 1.81 misses low descriptors, and a held pipe would hang whoever reads it.
      for (int descriptor = 3; descriptor < 1024; ++descriptor) {
        ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
      }
    }
    return ok ? process::error_code() : process::error_code(errno, process::system_category());
  }

  // Boost would call exit(), which runs the parent's destructors in the child.
  template <class Launcher>
  void on_exec_error(Launcher& /*launcher*/, const process::filesystem::path& /*program*/,
                     const char* const*& /*arguments*/, const process::error_code& /*error*/) {
    ::_exit(127);
  }
};

}  // namespace

std::vector<const char*> to_pointers(const Strings& strings) {
  std::vector<const char*> pointers;
  for (const auto& text : strings) pointers.push_back(text.c_str());
  pointers.push_back(nullptr);
  return pointers;
}

int spawn(const Command& command, Lifetime lifetime) {
  const auto program = resolve_program(command);
  // A bare name stays argv[0], as under a shell: tools print it in their messages.
  auto arguments = to_pointers(command.arguments);
  ChildSetup setup{command, lifetime, to_pointers(command.environment.entries())};

  // The launcher's error pipe would leak into a child that another thread forks meanwhile.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  boost::asio::io_context context;
  process::error_code error;
  const auto launch = [&](auto launcher) {
    return launcher(context.get_executor(), error, process::filesystem::path(program),
                    arguments.data(), setup);
  };
  // After a fork, we would fault on every page that we write to next.
  auto child = lifetime == Lifetime::Ours ? launch(process::posix::vfork_launcher())
                                          : launch(process::default_process_launcher());
  if (error) throw Error(format("cannot run {}: {}", program, error.message()));
  const int id = child.id();
  child.detach();
  return id;
}

}  // namespace nvcc_guard::base
