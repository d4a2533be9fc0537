#include "app/lab/program_job.hpp"

#include <glib.h>

#include "app/io/kernel_file.hpp"
#include "app/lab/worker_process.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/user_kernel/tokens.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr float kCompileSeconds = 120;
constexpr std::size_t kMostOutput = 64 << 20;

/// Quotes and backslashes are as in a shell, and nothing is expanded.
std::vector<std::string> words_in(const std::string& arguments) {
  if (trimmed(arguments).empty()) return {};
  char** words = nullptr;
  if (g_shell_parse_argv(arguments.c_str(), nullptr, &words, nullptr) == 0) {
    throw Error("the program's arguments have a quote that is not closed");
  }
  std::vector<std::string> all(words, words + g_strv_length(words));
  g_strfreev(words);
  return all;
}

/// Adds the source files that go with a file's own headers: blur.cu for "blur.h".
void add_companions(const fs::path& folder, std::vector<std::string>& files) {
  for (std::size_t next = 0; next < files.size(); ++next) {
    const fs::path file = files[next];
    const std::string text = load_kernel(folder / file).text;
    for (const Token& token : tokens_of(text)) {
      const std::string_view header = included_by(token.text);
      if (!header.starts_with('"')) continue;
      const fs::path included =
          (file.parent_path() / header.substr(1, header.size() - 2)).lexically_normal();
      for (const char* const ending : {".cu", ".cpp", ".c"}) {
        const fs::path source = fs::path(included).replace_extension(ending);
        const bool known = source == included || std::ranges::count(files, source.string()) > 0;
        if (!known && stamp_of(folder / source) && !has_main(load_kernel(folder / source).text)) {
          files.push_back(source);
        }
      }
    }
  }
}

std::string end_of(const InputFile& output) {
  const std::size_t left_out = output.size() - std::min(output.size(), kMostPrinted);
  std::string text = left_out > 0 ? "(the beginning is left out)\n" : "";
  for (const std::string& line : split(output.part(left_out, kMostPrinted), "\n")) {
    text += ui::legible(line) + '\n';
  }
  return std::string(trimmed(text));
}

void take(ProgramNews news, const std::string& own_file, ui::ProgramResults& results) {
  for (Diagnostic& found : news.diagnostics) {
    if (found.file == own_file) found.file.clear();
    results.diagnostics.push_back(found);
  }
  for (ProgramLaunch& launch : news.launches) {
    if (launch.file == own_file) launch.file.clear();
    if (std::cmp_less(results.launch_count++, ui::ProgramResults::kMostLaunches)) {
      results.launches.push_back(std::make_shared<const ProgramLaunch>(std::move(launch)));
    }
  }
  results.built = results.built || news.built;
  if (!news.status) return;
  results.succeeded = news.status == 0;
  results.ending =
      fmt::format("The program has ended with status {}, after {} launch{}.", *news.status,
                  ui::grouped(results.launch_count), results.launch_count == 1 ? "" : "es");
  if (has_errors(results.diagnostics)) {
    results.ending = results.built ? "The program has a fault." : "The program does not compile.";
  }
}

}  // namespace

void ProgramJob::start(const fs::path& file, const std::vector<std::string>& others,
                       const std::string& arguments, float seconds) {
  forget();
  ProgramOrder order{file.parent_path(), {file.filename()}, words_in(arguments)};
  order.arguments.insert(order.arguments.begin(), "./" + file.stem().string());
  for (const std::string& other : others) {
    order.files.push_back(fs::path(other).lexically_relative(order.folder));
  }
  add_companions(order.folder, order.files);
  results_->emplace();
  background_.start([this, order, seconds](const std::stop_token& stop) {
    follow(order, seconds, stop);
    return [] {};
  });
}

void ProgramJob::follow(const ProgramOrder& order, float seconds, const std::stop_token& stop) {
  constexpr int kNewsMs = 20;
  WorkerProcess worker(kProgramWorker);
  send(worker.socket(), order);
  ui::ProgramResults results;
  Stopwatch since_start;
  Stopwatch since_shown;
  while (results.ending.empty()) {
    const bool was_built = results.built;
    if (worker.has_news(kNewsMs)) {
      std::optional<ProgramNews> news = receive<ProgramNews>(worker.socket());
      if (news) {
        take(*std::move(news), order.files.front(), results);
      } else {
        results.ending = fmt::format("The program's process has ended ({}).", worker.end());
      }
    }
    if (results.built != was_built) since_start = {};
    const float limit = results.built ? seconds : kCompileSeconds;
    if (results.ending.empty() && since_shown.milliseconds() < kNewsMs) continue;
    since_shown = {};
    const std::optional<InputFile> output =
        worker.memory().empty() ? std::nullopt : std::make_optional<InputFile>(worker.memory());
    if (output) results.output = end_of(*output);
    const auto end_if = [&](bool due, const std::string& why) {
      if (due && results.ending.empty()) results.ending = why;
    };
    end_if(stop.stop_requested(), "The program was stopped.");
    end_if(output && output->size() > kMostOutput,
           "The program was stopped, as it has printed 64 MiB.");
    end_if(since_start.milliseconds() > 1000 * limit,
           fmt::format("The program was stopped at the time limit of {:g} s.", limit));
    const std::scoped_lock lock(mutex_);
    latest_ = results;
  }
}

void ProgramJob::stop() { background_.stop(); }

void ProgramJob::forget() {
  background_.abandon();
  latest_.reset();
  results_->reset();
}

void ProgramJob::advance() {
  background_.collect();
  const std::scoped_lock lock(mutex_);
  if (latest_) *results_ = std::exchange(latest_, {});
}

}  // namespace gridlens
