#include <fmt/core.h>

#include <condition_variable>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include "app/commands.hpp"
#include "app/io/folders.hpp"
#include "app/io/pictures.hpp"
#include "app/io/samples.hpp"
#include "app/io/saving.hpp"
#include "app/lab/console.hpp"
#include "app/progress_bar.hpp"
#include "gpu/cpu/cpu.hpp"
#include "ui/saved_formats.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// In a folder, a result keeps its source's name, as PNG if that format cannot be written. Where a
/// new ending would make two names one, it is added to the old: a.gif gives a.gif.png.
std::vector<fs::path> names_in_folder(const std::vector<std::string>& inputs,
                                      const RenderOptions& options) {
  const auto own = [](const std::string& input) { return naming_path(input).filename(); };
  std::vector<fs::path> names;
  std::map<fs::path, int> uses;
  for (const std::string& input : inputs) {
    fs::path name = own(input);
    if (options.ending || !can_save_as(name, options.depth)) {
      name.replace_extension(options.ending.value_or(usual_ending(options.depth.value_or(8))));
    }
    ++uses[names.emplace_back(name)];
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] > 1 && names[i] != own(inputs[i])) {
      names[i] = own(inputs[i]) += names[i].extension();
    }
  }
  return names;
}

void require_output(const fs::path& path, const RenderOptions& options) {
  require_save_format(path, options.depth);
  if (options.errors && extension_of(path) == ".dds") {
    throw UsageError(
        "--errors writes a heat map, which cannot be a .dds: use .png, and --bc1 for BC1's error");
  }
}

/// One path for each input. All that can be known to be wrong is refused before any work.
std::vector<fs::path> output_paths(const std::vector<std::string>& inputs, bool several,
                                   const RenderOptions& options) {
  const std::string& output = options.output;
  std::error_code error;
  if (!output.ends_with('/') && !fs::is_directory(output, error)) {
    if (!several) {
      if (options.ending) {
        throw UsageError("--format is for a folder; a file's ending picks its format");
      }
      require_output(output, options);
      return {output};
    }
    if (fs::path(output).has_extension() || fs::exists(output, error)) {
      throw UsageError(fmt::format(
          "several inputs need a folder, and '{}' is not one; end it with / to make one", output));
    }
  }

  const auto identity = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), error);
  };
  std::set<fs::path> taken;
  for (const std::string& input : inputs) taken.insert(identity(input));
  std::vector<fs::path> paths = names_in_folder(inputs, options);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths[i] = output / paths[i];
    require_output(paths[i], options);
    if (!taken.insert(identity(paths[i])).second) {
      throw UsageError(fmt::format(
          "the result of '{}' would overwrite '{}', which is an input or another result", inputs[i],
          paths[i].string()));
    }
  }
  fs::create_directories(output, error);
  if (error) throw Error(fmt::format("cannot make the folder '{}': {}", output, error.message()));
  return paths;
}

void print_errors(const std::string& name, const Errors& errors) {
  fmt::print(
      "{}: largest {:.4g}, mean {:.4g}, bias {:.4g} {}; {} NaN, {} infinite, {} denormal, {} "
      "unmatched\n",
      name, errors.largest, errors.mean, errors.bias, name_of(errors.unit, kErrorUnitNames),
      errors.odd[0], errors.odd[1], errors.odd[2], errors.unmatched);
}

/// Each thread takes a file from start to end, and the back end in its turn. So some decode and
/// encode while one filters.
class Batch {
 public:
  Batch(const Job& job, const RenderOptions& options, std::vector<std::string> inputs,
        std::vector<fs::path> outputs)
      : job_(&job),
        options_(&options),
        inputs_(std::move(inputs)),
        outputs_(std::move(outputs)),
        failures_(inputs_.size()),
        bar_(inputs_.size()) {
    if (job.source.empty()) {
      filterer_ = std::make_unique<Filterer>(job.backend);
    } else {
      own_.emplace(locating_faults(job, [&] { return compile_source(job); }));
    }
  }

  /// Returns the failures' messages, in the order of the inputs.
  std::vector<std::string> run() {
    {
      std::vector<std::jthread> threads(
          std::min(inputs_.size(), static_cast<std::size_t>(cpu_threads()) + 1));
      for (std::jthread& thread : threads) thread = std::jthread([this] { serve(); });
    }
    std::erase(failures_, "");
    return failures_;
  }

 private:
  void serve() {
    for (std::size_t i = next_++; i < inputs_.size(); i = next_++) {
      i64 held = 0;
      Progress progress;
      progress.admit = [&](Size size) {
        if (held == 0) held = take_room(size.area());
      };
      try {
        render_one(i, progress);
      } catch (const std::exception& error) {
        failures_[i] = error.what();
      }
      give_room(held);
      bar_.count(!failures_[i].empty());
    }
  }

  Filterer::Result filter(const std::shared_ptr<const Image>& source, const Settings& settings) {
    const std::scoped_lock turn(backend_mutex_);
    if (!own_) return filterer_->filter(source, settings);
    own_->load(source);
    Product product = locating_faults(*job_, [&] { return own_->produce(settings); });
    tell_notes(*job_, own_->notes());
    return {std::move(product), {}};
  }

  void render_one(std::size_t index, Progress& progress) {
    const std::string& name = inputs_[index];
    const Settings settings = for_saving(job_->settings, outputs_[index]);
    const Picture picture = load_input(*job_, name, progress);
    if (std::error_code ignored;
        picture.layers > 1 && fs::equivalent(name, outputs_[index], ignored)) {
      throw Error(fmt::format("cannot save over '{}': it has {} layers, and a result has one", name,
                              picture.layers));
    }
    auto [product, remark] = naming("filter", name, [&] {
      if (options_->errors) require_measurable(picture.image->size(), settings);
      return filter(picture.image, settings);
    });
    if (!remark.empty()) bar_.say(fmt::format("'{}': {}", name, remark));
    if (settings.bc1 && !describe(*picture.image).opaque) {
      bar_.say(fmt::format("'{}': {}", name, kBc1DropsAlpha));
    }
    SaveOptions saving{options_->depth.value_or(own_ ? 8 : picture.depth), settings.rounding,
                       product.blocks};
    if (const auto unit = options_->errors) {
      Errors errors = measure_errors(*picture.image, settings, product.image, *unit);
      print_errors(name, errors);
      product.image = std::move(errors.map);
      saving = {options_->depth.value_or(8), {}, {}};
    }
    if (const std::string lost = save_image(product.image, outputs_[index], saving);
        !lost.empty()) {
      bar_.say(lost);
    }
    if (picture.layers > 1 && !job_->layer) {
      bar_.say(fmt::format("'{}' holds only the first of {} layers; --layer picks another",
                           outputs_[index].string(), picture.layers));
    }
  }

  /// Waits until the pictures in hand, with this one, are few enough; one alone always is.
  i64 take_room(i64 pixels) {
    constexpr i64 kMostPixels = 200'000'000;
    std::unique_lock lock(room_mutex_);
    room_given_.wait(lock, [&] { return pixels_ == 0 || pixels_ + pixels <= kMostPixels; });
    pixels_ += pixels;
    return pixels;
  }

  void give_room(i64 pixels) {
    const std::scoped_lock lock(room_mutex_);
    pixels_ -= pixels;
    room_given_.notify_all();
  }

  const Job* job_;
  const RenderOptions* options_;
  std::vector<std::string> inputs_;
  std::vector<fs::path> outputs_;
  std::vector<std::string> failures_;
  std::atomic<std::size_t> next_ = 0;
  std::unique_ptr<Filterer> filterer_;
  std::optional<OwnBackend> own_;  ///< In its place.
  std::mutex backend_mutex_;
  i64 pixels_ = 0;
  std::mutex room_mutex_;
  std::condition_variable room_given_;
  ProgressBar bar_;
};

}  // namespace

Picture load_input(const Job& job, const std::string& name, Progress& progress) {
  progress.layer = job.layer.value_or(0);
  return resized(load_picture(name, progress), job.size);
}

Picture load_input(const Job& job) {
  Progress unwatched;
  return load_input(job, job.inputs.front(), unwatched);
}

int render(const Job& job, const RenderOptions& options) {
  if (options.errors && !job.source.empty()) {
    throw UsageError("--errors cannot go with --source: gridlens check --map compares a kernel");
  }
  const std::vector<std::string> inputs = with_folders_opened(job.inputs);
  if (inputs.empty()) throw Error(fmt::format("there are no pictures in '{}'", job.inputs.front()));
  const bool several = inputs.size() > 1 || inputs != job.inputs;
  const std::vector<std::string> failures =
      Batch(job, options, inputs, output_paths(inputs, several, options)).run();
  if (inputs.size() > 1 && !failures.empty()) {
    tell(fmt::format("{} of {} files failed:", failures.size(), inputs.size()));
  }
  for (const std::string& failure : failures) tell(failure);
  return failures.empty() ? 0 : 1;
}

}  // namespace gridlens
