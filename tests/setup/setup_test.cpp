// How `make` comes by CUDA, with mocks of NVIDIA's programs, pip and apt; and a build without it.
#include <gmock/gmock.h>

#include "tests/support/viewer.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class CudaSetup : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directory(folder / "bin");
    mock("bin/dpkg-query", "case $3 in nvidia*) ;; *) echo installed ;; esac");
    mock("bin/sudo", "exec \"$@\"");
    // Any real nvcc is a candidate too, but finds this compiler and fails its trial.
    mock("bin/gcc", "exit 1");
    mock("bin/python3", "echo \"pip $*\" >>" + folder / "calls" + R"(
      while [ "$1" != --target ]; do shift; done
      mkdir -p "$2/nvidia/cu13/lib" "$2/nvidia/cu13/bin"
      cp )" + folder / "wheel-nvcc" +
                            " \"$2/nvidia/cu13/bin/nvcc\"");
    nvcc("wheel-nvcc", "13.0", "75 86 90 120");
  }

  void mock(const std::string& name, const std::string& script) const {
    fs::create_directories(fs::path(folder / name).parent_path());
    write_text(folder / name, "#!/bin/sh\n" + script + '\n');
    fs::permissions(folder / name, fs::perms::owner_all);
  }

  void driver(const std::string& version, const std::string& capability) const {
    mock("bin/nvidia-smi",
         "case $1 in *driver_version) echo " + version + " ;; *) echo " + capability + " ;; esac");
  }

  void nvcc(const std::string& name, const std::string& release, const std::string& knows) const {
    mock(name, "case $1 in --version) echo 'Cuda compilation tools, release " + release +
                   ", V' ;; --list-gpu-code) printf 'sm_%s\\n' " + knows + " ;; esac");
  }

  /// `plan` is what a simulated install of the toolkit prints.
  void apt(const std::string& plan) const {
    write_text(folder / "plan", plan);
    mock("bin/apt-get", "case $2 in --simulate) cat " + folder / "plan" +
                            " ;; *) echo \"apt $*\" >>" + folder / "calls" + " ;; esac");
  }

  [[nodiscard]] Finished script(const std::string& name) const {
    return run({"env", "-u", "CUDACXX", "CUDAHOSTCXX=" + folder / "bin/gcc",
                "PATH=" + folder / "bin" + ":" + folder / "later" + ":/usr/bin:/bin",
                GRIDLENS_SOURCE "/third_party/" + name, folder / "build"});
  }

  [[nodiscard]] std::string chosen() const { return script("find-nvcc").out; }
  [[nodiscard]] std::string calls() const { return read_text(folder / "calls"); }

  ScratchFolder folder;
  std::string wheel = folder / "build/cuda/nvidia/cu13/bin/nvcc\n";
};

TEST_F(CudaSetup, ADriverAloneGetsTheWheelsOnce) {
  driver("580.95.05", "8.6");
  EXPECT_EQ(chosen(), "");
  EXPECT_THAT(script("install-cuda").out, HasSubstr("Getting NVIDIA's CUDA 13.0 compiler"));
  EXPECT_EQ(chosen(), wheel);
  const std::string first = calls();
  EXPECT_EQ(script("install-cuda").out, "");
  EXPECT_EQ(calls(), first);
}

TEST_F(CudaSetup, AFailedDownloadLeavesNothingAndTheBuildGoesOn) {
  driver("590.44", "8.9");
  mock("bin/python3", "mkdir -p " + folder / "build/cuda.part" + "; exit 1");
  const Finished finished = script("install-cuda");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out, HasSubstr("Run make again"));
  EXPECT_TRUE(fs::is_empty(folder / "build"));
}

TEST_F(CudaSetup, ARejectedNvccHidesNoGoodOne) {
  driver("550.163.01", "8.6");
  nvcc("bin/nvcc", "11.8", "75 86");
  nvcc("later/nvcc", "12.0", "75 86");
  EXPECT_EQ(chosen(), folder / "later/nvcc\n");
  EXPECT_THAT(script("find-nvcc").err, HasSubstr("it is CUDA 11.8, and 12.0 or later is needed"));
  nvcc("bin/nvcc", "13.0", "75 86");
  EXPECT_EQ(chosen(), folder / "later/nvcc\n");
  EXPECT_THAT(script("find-nvcc").err, HasSubstr("CUDA 13.0 needs driver 580"));
  nvcc("bin/nvcc", "12.4", "75 86");
  EXPECT_EQ(chosen(), folder / "bin/nvcc\n");
  EXPECT_EQ(script("install-cuda").out, "");
}

TEST_F(CudaSetup, AnNvccOlderThanTheCardGivesWayToTheWheels) {
  nvcc("bin/nvcc", "12.4", "75 86 90");
  driver("570.86", "12.0");
  EXPECT_EQ(script("install-cuda").out, "");
  EXPECT_EQ(chosen(), folder / "bin/nvcc\n");
  driver("580.95.05", "12.0");
  EXPECT_EQ(script("install-cuda").status, 0);
  EXPECT_EQ(chosen(), wheel);
}

TEST_F(CudaSetup, AnOlderDriverGetsTheDistributionsToolkitIfThatLeavesItAlone) {
  driver("550.163.01", "7.5");
  const std::string toolkit = "Inst nvidia-cuda-toolkit (12.4.131~12.4.1-2 Debian:13 [amd64])\n";
  for (const char* const change :
       {"Inst libcuda1 (535.247.01-1 Debian:13 [amd64])\n",
        "Inst libcuda1 [550.163.01-1] (550.163.01-2 Debian:13 [amd64])\n",
        "Inst libnvidia-compute-535 (535.1-0ubuntu1 Ubuntu [amd64])\n",
        "Remv nvidia-open [550.163.01-1]\n"}) {
    apt(change + toolkit);
    const std::string said = script("install-cuda").out;
    EXPECT_THAT(said, HasSubstr("would change the driver")) << change;
    EXPECT_THAT(said, HasSubstr("cuda-toolkit-12-6"));
  }
  apt("Inst nvidia-cuda-toolkit (11.8.89~11.8.0-5 Debian:12 [amd64])\n");
  EXPECT_THAT(script("install-cuda").out, HasSubstr("is CUDA 11.8"));
  EXPECT_EQ(calls(), "");

  apt("Inst libcuda1 (550.163.01-2 Debian:13 [amd64])\n" + toolkit);
  EXPECT_THAT(script("install-cuda").out, HasSubstr("leaves the driver alone"));
  EXPECT_THAT(calls(), HasSubstr("--no-install-recommends nvidia-cuda-toolkit"));
}

TEST_F(CudaSetup, NothingIsFetchedForACardOrADriverThatIsTooOld) {
  driver("580.95.05", "6.1");
  EXPECT_THAT(script("install-cuda").out, HasSubstr("This card is sm_61"));
  driver("470.256.02", "7.5");
  EXPECT_THAT(script("install-cuda").out, HasSubstr("update the NVIDIA driver to 580"));
  EXPECT_EQ(calls(), "");
}

TEST(BuildWithoutCuda, FiltersOnTheCpuAndSaysHowToGetCudaWhereThereIsADriver) {
  const std::string plain = program() + "-no-cuda";
  EXPECT_THAT(run({plain, "info"}).out, HasSubstr("cpu: this build has no CUDA"));
  const std::string driver =
      "LD_LIBRARY_PATH=" + fs::path(plain).replace_filename("mock-driver").string();
  EXPECT_THAT(run({"env", driver, plain, "info"}).out, HasSubstr("run 'make run'"));

  const ScratchFolder folder;
  const Json state = Viewer(folder, {"--blur", "2"}, {driver}, plain).state();
  EXPECT_THAT(state["remark"].get<std::string>(), HasSubstr("run 'make run'"));
  EXPECT_THAT(state["path"].get<std::string>(), HasSubstr("run 'make run'"));
  const Json asked = Viewer(folder, {"--backend", "cpu"}, {driver}, plain).state();
  EXPECT_THAT(asked["remark"].get<std::string>(), Not(HasSubstr("CUDA")));
}

}  // namespace
}  // namespace gridlens
