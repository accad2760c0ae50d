#include "command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

namespace test {
namespace {

using clock = std::chrono::steady_clock;

double seconds_since(clock::time_point start) {
  return std::chrono::duration<double>{clock::now() - start}.count();
}

template <class Condition>
bool within(double seconds, const Condition& met) {
  const auto start = clock::now();
  while (!met()) {
    if (seconds_since(start) >= seconds) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) {
    pointers.push_back(word.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(command what, const std::filesystem::path& folder) {
  what.environment.emplace("TMPDIR", folder);
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    what.environment.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
  std::vector<std::string> entries;
  for (const auto& [name, value] : what.environment) {
    if (value) {
      entries.push_back(name + '=' + *value);
    }
  }
  return entries;
}

// The new process leads a group of its own, by which its descendants can be found.
pid_t spawn(const command& what, const std::filesystem::path& folder,
            const std::filesystem::path& logs) {
  constexpr int append = O_WRONLY | O_CREAT | O_APPEND;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, (logs / "out").c_str(), append, 0600);
  posix_spawn_file_actions_addopen(&files, 2, (logs / "err").c_str(), append, 0600);
  posix_spawn_file_actions_addchdir_np(&files, folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  auto arguments = what.arguments;
  auto environment = environment_of(what, folder);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, std::filesystem::absolute(arguments.at(0)).c_str(), &files, &attributes,
                  pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error{error, std::generic_category(), arguments[0]};
  }
  return pid;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path}.rdbuf();
  return text.str();
}

} // namespace

outcome run(const command& what) {
  prctl(PR_SET_CHILD_SUBREAPER, 1); // orphans become our children, so waitpid sees them
  const scratch_folder folder;
  const scratch_folder logs;
  const auto start = clock::now();
  const pid_t pid = spawn(what, folder.path(), logs.path());

  outcome end;
  int how = 0;
  end.hung = !within(what.limit_seconds, [&] { return waitpid(pid, &how, WNOHANG) == pid; });
  end.seconds = seconds_since(start);
  if (!end.hung) {
    end.exit_code = WIFEXITED(how) ? WEXITSTATUS(how) : -1;
    end.signal = WIFSIGNALED(how) ? WTERMSIG(how) : 0;
  }

  // A program that exits must already have reaped its child. The child of one that was killed
  // needs a moment to die.
  const auto group_is_gone = [pid] { return waitpid(-pid, nullptr, WNOHANG) < 0; };
  if (!within(end.signal != 0 ? 10 : 0, group_is_gone)) {
    end.left_process = !end.hung;
    kill(-pid, SIGKILL);
    within(10, group_is_gone);
  }
  for (const auto& entry : std::filesystem::directory_iterator{folder.path()}) {
    end.left_files.push_back(entry.path().filename());
  }
  end.out = read_file(logs.path() / "out");
  end.err = read_file(logs.path() / "err");
  return end;
}

scratch_folder::scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "shakedown-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error{errno, std::generic_category(), name};
  }
  path_ = name;
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void scratch_folder::write(const std::filesystem::path& name, const std::string& text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream{path_ / name} << text;
}

} // namespace test
