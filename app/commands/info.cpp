#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/documents/json.hpp"
#include "app/io/pictures.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cuda/cuda.hpp"

namespace gridlens {
namespace {

void describe_file(const std::string& name, bool json) {
  const Picture picture = load_picture(name);
  const Size size = picture.image->size();
  const bool opaque = describe(*picture.image).opaque;
  const FileTraits& traits = *picture.traits;
  if (traits.cut_short) tell(fmt::format("'{}' is cut short", name));
  if (json) {
    fmt::print("{}", to_text({{"file", name},
                              {"width", size.width},
                              {"height", size.height},
                              {"layers", picture.layers},
                              {"format", picture.format},
                              {"depth", picture.depth},
                              {"opaque", opaque},
                              {"layer_names", traits.layer_names},
                              {"also_holds", traits.extras}}));
    return;
  }
  fmt::print("{}: {}×{}, {}, {}, {}{}\n", name, size.width, size.height, picture.format,
             picture.depth == 32 ? "floats" : fmt::format("{} bits", picture.depth),
             opaque ? "opaque" : "with transparency",
             picture.layers > 1 ? fmt::format(", {} layers", picture.layers) : "");
  for (std::size_t i = 0; picture.layers > 1 && i < traits.layer_names.size(); ++i) {
    fmt::print("  layer {}: {}\n", i, traits.layer_names[i]);
  }
  if (!traits.extras.empty()) fmt::print("  It also holds {}.\n", listed(traits.extras));
}

void describe_devices(bool json) {
  const CudaInventory cuda = cuda_inventory();
  const auto [backend, why] = choose_backend(BackendChoice::kAuto);
  const std::string reason = why.empty() ? "a CUDA device is ready" : why;
  const std::string cpu = make_cpu_backend()->device().name;
  if (!json) {
    fmt::print("Back end  {}: {}\nCPU       {}\n", backend->device().backend, reason, cpu);
    fmt::print("Build     {}\n",
               cuda.runtime != 0 ? "CUDA " + cuda_version_text(cuda.runtime) : "no CUDA");
    if (cuda.driver != 0) fmt::print("Driver    for CUDA {}\n", cuda_version_text(cuda.driver));
    for (const CudaDevice& d : cuda.devices) {
      fmt::print("GPU       {}, compute capability {}.{}, {} SMs, {} MiB, {} MiB of L2\n", d.name,
                 d.model.major, d.model.minor, d.model.sms, d.memory_bytes >> 20,
                 d.model.l2_bytes / 1048576.);
    }
    return;
  }
  Json devices = Json::array();
  for (const CudaDevice& d : cuda.devices) {
    devices.push_back({{"name", d.name},
                       {"compute_capability", fmt::format("{}.{}", d.model.major, d.model.minor)},
                       {"sms", d.model.sms},
                       {"memory_bytes", d.memory_bytes},
                       {"l2_bytes", d.model.l2_bytes}});
  }
  const auto version = [](int number) {
    return number != 0 ? Json(cuda_version_text(number)) : Json();
  };
  fmt::print("{}", to_text({{"version", GRIDLENS_VERSION},
                            {"backend", backend->device().backend},
                            {"reason", reason},
                            {"cpu", cpu},
                            {"cuda", version(cuda.runtime)},
                            {"driver", version(cuda.driver)},
                            {"devices", devices}}));
}

}  // namespace

int info(const std::optional<std::string>& file, bool json) {
  file ? describe_file(*file, json) : describe_devices(json);
  return 0;
}

}  // namespace gridlens
