// Kernels that do not compile, or that fail; and files as people save them.
#include <boost/algorithm/string/replace.hpp>

#include "gpu/backends/cuda/cuda.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using namespace student;
using testing::HasSubstr;
using testing::Not;

DeviceCode code_of(const std::string& text) { return device_code(text, ".", {}); }

INSTANTIATE_TEST_SUITE_P(, LabOn, testing::Values("sim", "cuda"),
                         [](const auto& named) { return named.param; });

TEST_P(LabOn, ErrorsAreListedByLineAndNoFileIsWritten) {
  const Finished finished = render(bounded("  out[0] = pixle;\n\n  int z = nothing;"));
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, testing::ContainsRegex("k.cu:5: error: [^\n]*pixle"));
  EXPECT_THAT(finished.err, testing::ContainsRegex("k.cu:7: error: [^\n]*nothing"));
  EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_P(LabOn, CommonMistakesInTheFileAreNamed) {
  expect_fault(changed(copy(), "__global__", ""), {}, "compile", "the file has no kernel");
  expect_fault(changed(copy(), "\n}", ""), {}, "compile", "}");
  expect_fault(bounded("int z = x − 1;"), {}, "compile", "type it again", 5);
  expect_fault(bounded("__shared__ int t[20000]; t[x] = 1; __syncthreads(); out[0].x = t[y];"), {},
               "compile", "too much shared");
}

TEST_P(LabOn, FilesAsPeopleSaveThemGiveTheSameResult) {
  write_text(folder / "mine.h", "__device__ uint8_t zero() { return 0; }\n");
  const std::string includes =
      "#include <cuda_runtime.h>\n#include \"device_launch_parameters.h\"\n#include <stdint.h>\n"
      "#include \"mine.h\"\n// main() \xE9 <<< “x”\n";
  std::string text = includes + changed(remove_red(), "p.x = 0", "p.x\u00A0= zero()");
  text =
      changed(text, "__global__ void filter(const uchar4* in",
              "extern \"C\" __global__ void __launch_bounds__(256) filter(uchar4* __restrict__ in");
  const Finished finished = render("\uFEFF" + boost::replace_all_copy(text, "\n", "\r\n"));
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.err, "");
  expect_result("out.png", "channels=gb");
  EXPECT_THAT(render(std::string("\xFF\xFE_\0", 4)).err, HasSubstr("UTF-16"));
}

TEST_P(LabOn, OtherStylesOfKernelAreTaken) {
  const Finished finished = render(R"(#include <cmath>
#if 0
int main() {}
#endif
#ifdef __CUDACC__
__device__ __noinline__ std::uint8_t same(float half2) {
  return half2 < INFINITY ? std::round(std::fmin(half2 + FLT_EPSILON, float(UINT8_MAX))) : 0;
}
#endif
)" + changed(remove_red(), "p.x = 0", "p.x = 0, p.y = same(p.y)"));
  EXPECT_EQ(finished.err, "");
  expect_result("out.png", "channels=gb");
}

TEST_P(LabOn, AnAccessOutOfBoundsHasItsThreadAndLine) {
  const auto expect = [&](const std::string& text, const char* words, int line) {
    expect_fault(text, {"--blur", "2"}, "out_of_bounds", words, line);
  };
  expect(kernel("\n  out[y * width + x] = in[0];"),
         "thread (0, 10) of block (0, 4) writes out[7844], past its end: out has 7844 pixels (106 "
         "× 74)",
         5);
  expect(bounded("out[y * width + x - 1] = in[0];"), "writes out[-1], before its start", 5);
  expect(changed(blur(), " || v < 0", ""),
         "thread (0, 0) of block (0, 0) reads in[-212], before its start", 11);
  expect(bounded("out[y * width + x] = __ldg(&in[threadIdx.x - 1]);"), "reads in[-1]", 5);
  expect(bounded("((uchar4*)in)[4] = make_uchar4(1, 2, 3, 4);"),
         "writes in[4], and in is only to be read", 5);
  expect(bounded("out[2000000000] = in[0];"),
         on_gpu() ? "writes outside in, out" : "out[2000000000]", 5);
  expect(
      kernel("__shared__ int t[15];\nt[threadIdx.x] = 1;\n__syncthreads(); out[0].x = t[radius];"),
      "thread (15, 0) of block (0, 0)", 5);
  expect(kernel("int t[9]; for (int i = 0; i < 9; ++i) t[i] = in[i].x;\nout[0].x = t[x * 50];"),
         "thread (1, 0) of block (0, 0)", 5);
}

TEST_P(LabOn, EveryKindOfMemoryCanBeUsed) {
  const Finished finished = render(with_every_memory());
  EXPECT_EQ(finished.err, "");
  expect_result("out.png", "");
}

TEST_P(LabOn, CrashesAndTheTimeLimitGiveAMessage) {
  expect_fault(bounded("assert(x != 17 || y != 3);"), {}, "crash",
               "thread (1, 3) of block (1, 0) fails a", 5);
  expect_fault(bounded("__trap();"), {}, "crash", "calls __trap()", 5);
  expect_fault(slow(), {"--time-limit", "0,5"}, "time_limit", "time limit of 0.5 s");
}

TEST_P(LabOn, ABatchCarriesOnPastAFault) {
  save_image(random_image({32, 32}, false, 1), folder / "square.png");
  write_text(folder / "k.cu",
             changed(remove_red(), "  p.x = 0;", "  p.x = 0;\n  if (width > 99) __trap();"));
  std::filesystem::copy(folder / "in.png", folder / "in2.png");
  const Finished finished = gridlens({"render", "in.png", "in2.png", "square.png", "-o", "all/",
                                      "--source", "k.cu", "--backend", backend});
  EXPECT_THAT(finished.err, HasSubstr("2 of 3 files failed"));
  source = random_image({32, 32}, false, 1);
  expect_result("all/square.png", "channels=gb");
}

TEST_P(LabOn, UnwrittenPixelsRacesAndPrintfAreReported) {
  EXPECT_THAT(render(bounded("if (x > 0) out[y * width + x] = make_uchar4(0, 0, 0, 0);")).err,
              HasSubstr("warning: no thread wrote 74 pixels"));
  EXPECT_THAT(render(bounded("uchar4& p = out[y * width + x]; p.x = p.y = p.z = 255;")).err,
              HasSubstr("no thread wrote .w of any pixel"));
  EXPECT_THAT(render(bounded("out[y * width + x].x += 1;")).err, HasSubstr("reads out"));
  EXPECT_EQ(render(changed(copy(), "  out[",
                           "  if (x == 2 && y == 1) printf(\"%d %%s\\n\", radius);\n  out["),
                   {"--blur", "9"})
                .err,
            "9 %s\n");
  const std::string flood = render(bounded(R"(printf("%d %d\n", x, y);)")).err;
  EXPECT_LT(flood.size(), 10'000);
  EXPECT_THAT(flood, HasSubstr("the rest is left out"));
}

TEST(Unwritten, IsNotKnownAfterARaceOnAGpu) {
  const std::array written{Rgba{1, 1, 1, 1}, Rgba{}};
  const auto found = [&](bool raced, std::optional<GpuModel> gpu) {
    const std::vector warnings(raced ? 1 : 0, Diagnostic{0, false, {}, Fault::kRace});
    return UserRun{0, warnings}.unwritten({{}, {}, gpu}, written, {2, 1}).wholly;
  };
  EXPECT_EQ(found(false, kH100), 1);
  EXPECT_EQ(found(true, kH100), 0);
  EXPECT_EQ(found(true, std::nullopt), 1);
}

TEST_P(LabOn, BenchAndSweepTimeTheKernel) {
  write_text(folder / "k.cu", tiled_transpose());
  const Words flags{"--source", "k.cu",   "--transpose", "--size",
                    "70x40",    "--json", "--backend",   backend};
  const Json bench = Json::parse(gridlens(Words{"bench"} + flags).out);
  for (const char* const time : {"median_ms", "copy_ms", "naive_ms", "tuned_ms"}) {
    EXPECT_GT(bench[time], 0) << time;
  }
  EXPECT_EQ(bench["shared_bytes"], 32 * 33 * 4);

  // It is right for 16 threads across, and for any number down.
  write_text(folder / "k.cu", changed(transpose(), "blockIdx.x * blockDim.x", "blockIdx.x * 16"));
  const Finished swept = gridlens(Words{"sweep", "-o", "sweep.json"} + flags);
  const Json cells = Json::parse(swept.out)["cells"];
  EXPECT_EQ(cells.size(), 66);
  for (const Json& cell : cells) {
    if (cell["block"][0] > 16) continue;
    EXPECT_EQ(cell.contains("median_ms"), cell["block"][0] == 16) << cell;
  }
  EXPECT_EQ(gridlens({"sweep", "--from", "sweep.json", "--json"}).out, swept.out);
}

TEST_P(LabOn, CudasOwnFunctionsGiveTheSameValues) {
  const Finished finished = render(kernel(R"(  __shared__ int count;
  if (threadIdx.x + threadIdx.y == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  int odd = __syncthreads_count(threadIdx.x & 1);
  dim3 shape = blockDim;
  if (x + y == 0) {
    printf("%d %d %u %u %d %d %d %x %.2f %d\n", count, odd, shape.x, gridDim.y, __float2int_rn(2.5f),
           __float2int_rd(-0.5f), (int)max(1.5f, 1.f), __byte_perm(0x03020100, 0x07060504, 0x0741),
           sqrtf(2) + __saturatef(7), __popc(255) + __clz(1) + abs(-2));
  }
  if (x < width && y < height) out[y * width + x] = __ldg(&in[y * width + x]);)"));
  EXPECT_EQ(finished.err, "256 128 16 5 2 -1 1 70401 2.41 41\n");
  expect_result("out.png", "");
}

TEST_F(Lab, TheSimulatorNamesAnIndexAndACrash) {
  expect_fault(kernel("__shared__ int t[15];\nt[threadIdx.x] = 1;\nout[0].x = t[0];"), {},
               "out_of_bounds", "thread (15, 0) of block (0, 0) uses index 15 of an array", 5);
  expect_fault(changed(tiled_transpose(), "[32][33]", "[32][31]"),
               {"--transpose", "--block", "32x32"}, "out_of_bounds", "of block (0, 0)", 5);
  expect_fault(bounded("  out[0].x = 7 / radius;"), {}, "crash", "divides an integer by zero", 5);
  expect_fault(
      "__device__ int deep(int n) { volatile int k = n; return deep(k + 1) * deep(k); }\n" +
          bounded("out[0].x = deep(x);"),
      {}, "crash", "endless recursion");
  expect_fault(bounded(R"(if (x == 3) printf("%s", (char*)(long)x);)"), {}, "crash",
               "argument to printf");
  expect_fault(bounded("while (true) {}"), {"--time-limit", "0.3"}, "time_limit",
               "each of its loops");
}

TEST_F(Lab, TheSimulatorReportsBarriersAndRaces) {
  const Words flags{"--transpose", "--block", "32x32"};
  expect_fault(changed(tiled_transpose(), "  __syncthreads();",
                       "  if (x >= width) return;\n  __syncthreads();"),
               flags, "barrier",
               "thread (10, 0) of block (3, 0) has returned: only 320 of the block's 1024 threads",
               7);
  expect_fault(kernel("if (x & 1) __syncthreads();\nelse __syncthreads();"), {}, "barrier",
               "waits at another barrier, on line 4", 5);
  EXPECT_THAT(
      render(changed(tiled_transpose(), "__syncthreads();", ""), flags).err,
      testing::ContainsRegex("k.cu:[59]: warning: thread .* no __syncthreads\\(\\) between"));
  const Json report = check(changed(tiled_transpose(), "__syncthreads();", ""), flags);
  EXPECT_THAT(report["message"].get<std::string>(), HasSubstr("a race"));
  EXPECT_THAT(report["line"], testing::AnyOf(5, 9));
}

TEST_F(Lab, ARaceIsWrongEvenWhereThePictureIsRight) {
  for (const char* const use : {"p = v;", ""}) {
    const Json report = check(bounded(std::string(R"(  volatile __shared__ int v;
  int p = ((const int*)in)[y * width + x];
  v = p;
  )") + use + "((int*)out)[y * width + x] = p;"));
    EXPECT_EQ(report["status"], 3) << use;
    EXPECT_THAT(report["message"].get<std::string>(), HasSubstr("a race"));
  }
  const std::string agreeing = "__shared__ int one; one = 1; __syncthreads();\n";
  EXPECT_EQ(
      check(kernel(
          agreeing +
          "if (x < width && y < height) out[y * width + x * one] = in[y * width + x];"))["status"],
      0);
}

TEST_F(Lab, SumsInADeviceVariableAreARace) {
  const std::string global = "__device__ int n;\n" + changed(blur(), "int n = 0;", "n = 0;");
  const Json report = check(global, {"--blur", "2", "--size", "16x16"});
  EXPECT_EQ(report["status"], 3);
  EXPECT_THAT(report["message"].get<std::string>(), HasSubstr("writes n, which thread"));
  const std::string apart =
      "__device__ volatile int each[106 * 106];\n" + bounded(R"(  each[y * 106 + x] = y;
  out[each[y * 106 + x] * width + x] = in[y * width + x];)");
  EXPECT_EQ(render(apart).err, "");
}

TEST_F(Lab, UnwrittenSharedMemoryIsExplained) {
  const Json report =
      check(changed(tiled_transpose(), "if (x < width &&", "if (x > 0 && x < width &&"),
            {"--exercise", "tiled-transpose"});
  EXPECT_EQ(report["cause"], "uninitialised");
  EXPECT_EQ(report["line"], 9);
}

TEST_F(Lab, ACheckWithNoTaskSaysSo) {
  write_text(folder / "k.cu", copy());
  EXPECT_THAT(gridlens({"check", "in.png", "k.cu", "--backend", backend}).err,
              HasSubstr("no filter flag, --exercise or --answer was given"));
}

TEST_F(Lab, WhatTheSimulatorLacksIsNamed) {
  expect_fault(bounded("x = tex2D<int>(0, x, y);"), {}, "compile",
               "the simulator lacks textures and surfaces (tex2D)", 5);
  expect_fault(bounded("asm(\"trap;\");"), {}, "compile", "lacks inline PTX", 5);
  expect_fault(bounded("x = __hadd(x, 1);"), {}, "compile", "__hadd", 5);
  write_text(folder / "k.cu", copy());
  expect_failure({"render", "in.png", "-o", "o.png", "--source", "k.cu", "--backend", "sim"}, 1,
                 "needs a C++ compiler", {"CXX=no-such-compiler"});
}

TEST_F(Lab, NvrtcIsAskedWithoutAGpu) {
  if (!try_nvrtc(code_of(copy()), kH100)) GTEST_SKIP() << "NVRTC is not installed";
  EXPECT_GT(check(blur(), {"--blur", "1"})["registers"], 8);
  expect_fault("int twice(int n) { return 2 * n; }\n" + bounded("out[0].x = twice(x);"), {},
               "compile", "needs __device__", 1);
  const auto errors = [](const std::string& text) {
    return try_nvrtc(code_of(text), kH100).value().diagnostics;
  };
  EXPECT_EQ(errors(bounded("x = pixle;")).at(0).line, 5);
  EXPECT_THAT(errors(bounded("x = min(255, x * 0.5f);")).at(0).text, HasSubstr("one type"));
  EXPECT_THAT(errors(changed(tiled_transpose(), "[32]", "[3200]")).at(0).text,
              HasSubstr("too much shared memory: 422400 bytes"));
}

TEST_F(Lab, BoundsChecksAssembleForEveryGpu) {
  if (!try_nvrtc(code_of(copy()), kH100, true)) GTEST_SKIP() << "NVRTC is not installed";
  for (const GpuModel& gpu : kGpus) {
    const KernelBuild build =
        try_nvrtc(code_of(with_every_memory()), gpu, true).value_or(KernelBuild{});
    EXPECT_GT(build.registers, 0);
    for (const Diagnostic& found : build.diagnostics) {
      ADD_FAILURE() << gpu.major << gpu.minor << ": " << found.text;
    }
  }
}

TEST_F(Lab, FlagsThatCannotApplyAreRefused) {
  write_text(folder / "k.cu", copy());
  const Words base{"render", "in.png", "-o", "o.png", "--source"};
  expect_failure(base + Words{"k.cu", "--resize", "9x9"}, 2, "--resize cannot go with --source");
  expect_failure(base + Words{"k.cu", "--time-limit", "0"}, 2, "--time-limit");
  expect_failure(base + Words{"missing.cu"}, 1, "cannot open 'missing.cu'");
  expect_failure(base + Words{"in.png"}, 1, "it is not text");
  expect_failure(base + Words{"k.cu", "--backend", "cuda"}, 1, "CUDA cannot run",
                 {"CUDA_VISIBLE_DEVICES="});
  expect_failure({"check", "in.png"}, 2, "RESULT or --source");
  expect_failure({"starter", "sharpen"}, 2, "tiled-transpose");
  EXPECT_THAT(gridlens({"--help"}).out, Not(HasSubstr("lab-worker")));
}

}  // namespace
}  // namespace gridlens
