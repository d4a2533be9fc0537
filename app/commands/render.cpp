#include <fmt/format.h>

#include <map>
#include <thread>

#include "app/commands/memory_budget.hpp"
#include "app/commands/progress_bar.hpp"
#include "app/commands/render_paths.hpp"
#include "app/io/folders.hpp"
#include "app/io/pipes.hpp"
#include "app/lab/console.hpp"
#include "app/saving_rules.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/support/stopwatch.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr i64 kBudgetBytes = 2'000'000'000;

/// At the peak: the source, the result, and the samples and file that are made of that.
constexpr i64 bytes_in_hand(Size size, bool floats) { return size.area() * (floats ? 56 : 12); }

void print_errors(const std::string& name, const Errors& errors) {
  fmt::print(
      "{}: largest {:.4g}, mean {:.4g}, bias {:.4g} {}; {} NaN, {} infinite, {} denormal, {} "
      "unmatched\n",
      name, errors.largest, errors.mean, errors.bias, name_of(errors.unit, kErrorUnitNames),
      errors.odd[0], errors.odd[1], errors.odd[2], errors.unmatched);
}

/// Whether the user wants to see what a GPU does, and not just to have the picture.
bool is_about_gpu(const Settings& settings, const RenderOptions& options) {
  return settings.teaches() || uses_texture_unit(settings) || options.errors;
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
        left_out_(inputs_.size()),
        bar_(inputs_.size()) {
    if (!job.source.empty()) {
      own_.emplace(locating_faults(job, [&] { return compile_source(job); }));
      if (own_->kernel().build.makes_array()) {
        throw UsageError(
            "this kernel's result is an array, and no picture: gridlens check compares it");
      }
    } else if (job.backend == BackendChoice::kAuto ? is_about_gpu(job.settings, options)
                                                   : job.backend != BackendChoice::kCpu) {
      filterer_ = std::make_unique<Filterer>(job.backend);
    }
  }

  /// Returns the failures' messages, in the order of the inputs.
  std::vector<std::string> run() {
    {
      std::vector<std::jthread> threads(thread_count());
      for (std::jthread& thread : threads) thread = std::jthread([this] { serve(); });
    }
    tell_left_out();
    std::erase(failures_, "");
    return failures_;
  }

 private:
  void serve() {
    for (std::size_t i = next_++; i < inputs_.size(); i = next_++) {
      i64 held = 0;
      Progress progress;
      progress.admit = [&](Size size, int depth) {
        if (held > 0) return;
        const bool floats = depth > 8 || is_float(job_->settings.format(Samples::kBytes));
        budget_.take(
            held = bytes_in_hand(
                std::ranges::max({size, job_->size.value_or(size)}, {}, &Size::area), floats));
      };
      try {
        render_one(i, progress);
      } catch (const std::exception& error) {
        failures_[i] = error.what();
      }
      budget_.give_back(held);
      bar_.count(!failures_[i].empty());
    }
  }

  /// CUDA takes half a second to start, and a picture's way there and back takes time too.
  void start_cuda_if_it_repays(float cpu_ms, Size size) {
    constexpr float kLeastSavingMs = 1500;  // That, with room for a wrong guess.
    constexpr float kPixelsPerMs = 200'000;
    const std::scoped_lock turn(backend_mutex_);
    const auto left = static_cast<float>(inputs_.size() - std::min(inputs_.size(), next_.load()));
    // The CPU has been filtering so many pictures at once, and the GPU would take them in turn.
    const float saved = (cpu_ms / static_cast<float>(thread_count())) -
                        (static_cast<float>(size.area()) / kPixelsPerMs);
    if (job_->backend != BackendChoice::kAuto || left * saved < kLeastSavingMs ||
        std::exchange(asked_for_cuda_, true)) {
      return;
    }
    auto started = std::make_unique<Filterer>(job_->backend);
    if (started->on_gpu()) filterer_ = std::move(started);
  }

  [[nodiscard]] std::size_t thread_count() const {
    return std::min(inputs_.size(), static_cast<std::size_t>(cpu_threads()) + 1);
  }

  /// Afterwards `picture.image` is null.
  Filterer::Result filter(Picture& picture, const Settings& settings) {
    std::unique_lock turn(backend_mutex_);
    if (!own_ && !filterer_) {
      turn.unlock();
      const Size size = picture.image->size();
      const Stopwatch watch;
      Product product = filter_on_cpu(take_image(picture), settings);
      start_cuda_if_it_repays(watch.milliseconds(), size);
      return {std::move(product), {}};
    }
    const std::shared_ptr<const Image> source = std::move(picture.image);
    if (!own_) return filterer_->filter(source, settings);
    own_->load(source);
    Product product =
        locating_faults(*job_, [&] { return own_->produce(own_->kernel().running(settings)); });
    tell_notes(*job_, own_->notes());
    return {std::move(product), {}};
  }

  /// Standard output gets the source's own format, where it can.
  [[nodiscard]] const SavedFormat& format_of(const fs::path& output, const Picture& picture) const {
    if (output != kStandardStream) return require_save_format(output);
    const std::string own = "-." + picture.format;
    if (options_->ending) return require_save_format('-' + *options_->ending);
    return can_save_as(own, options_->depth)
               ? require_save_format(own)
               : *saved_format(lossless_ending(options_->depth.value_or(picture.saved_depth())));
  }

  [[nodiscard]] SaveOptions with_flags(SaveOptions saving) const {
    if (options_->depth) saving.traits.integers.reset();
    saving.depth = options_->depth.value_or(saving.depth);
    saving.metadata = options_->metadata.value_or(saving.metadata);
    saving.background = options_->background.value_or(saving.background);
    saving.quality = options_->quality;
    saving.srgb = options_->srgb;
    return saving;
  }

  void render_one(std::size_t index, Progress& progress) {
    const std::string& name = inputs_[index];
    const fs::path& output = outputs_[index];
    Picture picture = load_input(*job_, name, progress);
    if (const std::string why = why_irreplaceable(picture, output); !why.empty()) {
      throw Error(fmt::format("cannot save over '{}': {}", name, why));
    }
    const SavedFormat& format = format_of(output, picture);
    Settings settings = for_saving(job_->settings, format);
    settings.own = own_.has_value();  // What a file may keep depends on that.
    SaveOptions saving = options_->errors ? SaveOptions{} : save_options(picture, settings, output);
    settings.own = false;
    picture = source_for(std::move(picture), format);
    const bool drops_alpha = settings.steps.end_in_codec() && !describe(*picture.image).opaque;
    const std::shared_ptr<const Image> source = options_->errors ? picture.image : nullptr;
    auto [product, remark] = naming("filter", name, [&] {
      if (const auto problem = settings.steps.useless_region(picture.image->size())) {
        throw Error(*problem);
      }
      if (options_->errors) require_measurable(source->size(), settings);
      return filter(picture, settings);
    });
    const auto say = [&](std::string_view words) {
      bar_.say(fmt::format("'{}': {}", name, words));
    };
    if (!remark.empty()) say(remark);
    if (picture.traits->cut_short) say("the file is cut short, so its last rows may be wrong");
    if (drops_alpha) say(kBc1DropsAlpha);

    if (const auto unit = options_->errors) {
      Errors errors = measure_errors(*source, settings, product.image, *unit);
      print_errors(name, errors);
      product.image = std::move(errors.map);
    } else {
      saving.blocks = product.blocks;
      filter_matte(saving.traits, settings);
    }
    saving.release_image = [&image = product.image] { image = {}; };
    left_out_[index] = save(product.image, output, format, with_flags(saving));
    if (picture.layers > 1 && !job_->layer) {
      bar_.say(fmt::format("'{}' holds only the first of {} layers; --layer picks another",
                           output.string(), picture.layers));
    }
  }

  static std::vector<std::string> save(const Image& image, const fs::path& output,
                                       const SavedFormat& format, const SaveOptions& saving) {
    if (output != kStandardStream) return save_image(image, output, saving);
    Progress unwatched;
    const auto [bytes, left_out] = encode_image(image, format, saving, unwatched);
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) < bytes.size()) {
      throw Error("cannot write to standard output");
    }
    return left_out;
  }

  /// One line for all the results that lack the same things.
  void tell_left_out() {
    std::map<std::vector<std::string>, std::vector<fs::path>> results;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      if (!left_out_[i].empty()) results[left_out_[i]].push_back(outputs_[i]);
    }
    for (const auto& [names, paths] : results) {
      bar_.say(fmt::format(
          "'{}' {} out {}{}", paths.front().string(),
          paths.size() > 1 ? fmt::format("and {} more leave", paths.size() - 1) : "leaves",
          listed(names),
          std::ranges::count(names, kLocation) > 0 ? "; --metadata all keeps the location" : ""));
    }
  }

  const Job* job_;
  const RenderOptions* options_;
  std::vector<std::string> inputs_;
  std::vector<fs::path> outputs_;
  std::vector<std::string> failures_;
  std::vector<std::vector<std::string>> left_out_;
  std::atomic<std::size_t> next_ = 0;
  std::unique_ptr<Filterer> filterer_;  ///< Null while each thread filters on the CPU by itself.
  bool asked_for_cuda_ = false;
  std::optional<UserBackend> own_;  ///< The user's kernel, which runs in the filterer's place.
  std::mutex backend_mutex_;
  MemoryBudget budget_{kBudgetBytes};
  ProgressBar bar_;
};

void tell_passed_over(const std::string& folder) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> names = passed_over_in(folder);
  if (names.empty()) return;
  if (const std::size_t count = names.size(); count > kMostNamed) {
    names.resize(kMostNamed);
    names.push_back(fmt::format("{} more", count - kMostNamed));
  }
  tell(fmt::format("skipped in '{}', as folders, hidden files or not pictures: {}", folder,
                   listed(names)));
}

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
  std::ranges::for_each(job.inputs, tell_passed_over);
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
