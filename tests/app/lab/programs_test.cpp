// gridlens run: whole programs in the simulator.
#include "tests/support/lab.hpp"
#include "tests/support/student_programs.hpp"

namespace gridlens {
namespace {

using student::changed;
using testing::HasSubstr;

class Programs : public Commands {
 protected:
  void SetUp() override { write_text(folder / "course.h", student::kCourseHeader); }

  Finished run_program(const std::string& text, const Words& more = {}) {
    write_text(folder / "p.cu", text);
    return gridlens(Words{"run", "p.cu", "--report", "report.json"} + more);
  }
  Json report() { return Json::parse(read_text(folder / "report.json")); }

  void expect_fault(const std::string& text, const char* fault, int line, const char* words) {
    const Finished finished = run_program(text, {"--time-limit", "0.5"});
    EXPECT_EQ(finished.status, 1) << words;
    EXPECT_EQ(report()["fault"], fault) << finished.err;
    EXPECT_EQ(report()["line"], line) << finished.err;
    EXPECT_THAT(finished.err, HasSubstr(fmt::format("p.cu:{}: error: ", line)));
    EXPECT_THAT(finished.err, HasSubstr(words));
  }
};

class EachProgram : public Programs, public testing::WithParamInterface<student::Program> {};
INSTANTIATE_TEST_SUITE_P(, EachProgram, testing::ValuesIn(student::kPrograms),
                         [](const auto& named) { return named.param.name; });

TEST_P(EachProgram, PrintsWhatAGpuPrints) {
  const Finished finished = run_program(GetParam().source);
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.err, "");
  EXPECT_EQ(finished.out, GetParam().output);
}

TEST_P(EachProgram, PrintsThatOnAGpu) {
  if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  if (run({"sh", "-c", "command -v nvcc"}).status != 0) GTEST_SKIP() << "nvcc is not in PATH";
  write_text(folder / "p.cu", GetParam().source);
  const Finished built = run({"nvcc", "-arch=native", folder / "p.cu", "-o", folder / "p"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run({folder / "p"}).out, GetParam().output);
}

constexpr const char* kRight = R"(#include "course.h"
__global__ void twice(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
int main() {
  int host[100] = {}, *in, *out;
  cudaMalloc(&in, 400), cudaMalloc(&out, 400);
  cudaMemcpy(in, host, 400, cudaMemcpyHostToDevice);
  twice<<<4, 32>>>(in, out, 100);
  puts(cudaGetErrorName(cudaGetLastError()));
  cudaMemcpy(host, out, 400, cudaMemcpyDeviceToHost);
  return host[0];
})";

TEST_F(Programs, TheReportHasEachLaunch) {
  EXPECT_EQ(run_program(changed(kRight, "return host[0]", "return 42")).status, 42);
  const Json launch = report()["launches"].at(0);
  EXPECT_EQ(launch["kernel"], "twice");
  EXPECT_EQ(launch["grid"], (Json{4, 1, 1}));
  EXPECT_EQ(launch["block"], (Json{32, 1, 1}));
  EXPECT_EQ(launch["shared_bytes"], 0);
  EXPECT_EQ(launch["memory"]["lines"].at(0)["line"], 4);
  EXPECT_EQ(launch["memory"]["lines"].at(0)["sectors"], 13);
  EXPECT_TRUE(report()["fault"].is_null());
}

TEST_F(Programs, AKernelsFaultHasItsLine) {
  expect_fault(changed(kRight, "2 * in", "2 * inn"), "compile", 4, "inn");
  expect_fault(changed(kRight, "i < n", "i <= n"), "out_of_bounds", 4,
               "thread (4, 0) of block (3, 0) reads in[100], past its end");
  expect_fault(changed(kRight, "out[i] = 2 * in[i]", "out[threadIdx.x] = i"), "race", 4,
               "blocks run in any order");
  expect_fault(changed(kRight, "] = 2", "] += 2"), "uninitialised", 4, "reads out[0]");
  expect_fault(changed(kRight, "if (i < n)", "if (i < n) __syncthreads(),"), "barrier", 4,
               "only 4 of the block's 32 threads");
  expect_fault(changed(kRight, "2 * in[i]", "2 / in[i]"), "crash", 4, "by zero");
  expect_fault(changed(kRight, "if (i", "while (i"), "time_limit", 4, "does each loop end?");
  expect_fault(changed(kRight, "(in, out,", "(host, out,"), "host_pointer", 4, "host's memory");
}

TEST_F(Programs, TheHostsFaultHasItsLine) {
  expect_fault(changed(kRight, "return host", "return out"), "device_pointer", 13, "cudaMalloc");
  expect_fault(changed(kRight, "out, 400, c", "out, 404, c"), "bad_copy", 12, "which has 400");
  expect_fault(changed(kRight, "DeviceToHost", "HostToDevice"), "bad_copy", 12, "the destination");
  expect_fault(changed(kRight, "  twice<<<", "  cudaFree(in), twice<<<"), "out_of_bounds", 4,
               "has been freed");
  const std::string refused = changed(kRight, "<<<4, 32>>>", "<<<1, dim3(64, 32)>>>");
  expect_fault(refused, "launch", 10, "a block of 64 × 32 threads is too large");
  EXPECT_EQ(run_program(refused).out, "cudaErrorInvalidConfiguration\n");
}

TEST_F(Programs, MistakesThatHideAreFound) {
  expect_fault(changed(kRight, "if (i < n)", "while (true) __syncthreads(),"), "time_limit", 4,
               "loop");
  expect_fault(changed(kRight, "out[i] = 2 * in[i]", "out[0] = i, __threadfence_block()"), "race",
               4, "out[0]");
  expect_fault(changed(changed(kRight, "  int host[100] = {},", "  static int host[100],"),
                       "(in, out,", "(host, out,"),
               "host_pointer", 4, "host's memory");
  expect_fault(changed(kRight, "cudaMemcpy(in, host, 400, cudaMemcpyHostToDevice)",
                       "cudaMemcpyToSymbol(in, host, 4)"),
               "bad_copy", 9, "a symbol is");
  EXPECT_THAT(run_program(changed(kRight, "<<<4, 32>>>", "")).err, HasSubstr("is called without"));
  EXPECT_THAT(run_program(changed(kRight, "2 * in[i]", "(unsigned char)(in[i] - 5.f)")).err,
              HasSubstr("clamp it first"));
  EXPECT_THAT(
      run_program(changed(kRight, "out[i] = 2 * in[i]", "atomicMax((int*)in, i), out[i] = in[0]"))
          .err,
      HasSubstr("may not be the final one"));
}

TEST_F(Programs, AnArgumentIsCopiedByItsBytes) {
  const Finished finished = run_program(R"(#include <cstdio>
struct Owner { int* p; Owner() { cudaMallocManaged(&p, 8); } ~Owner() { puts("gone"); } };
__global__ void set(Owner own) {
#if __CUDA_ARCH__ >= 200
  own.p += threadIdx.x, *own.p = 7;
#endif
}
int main() { Owner own; set<<<1, 2>>>(own); printf("%d\n", own.p[1]); })");
  EXPECT_EQ(finished.err, "");
  EXPECT_EQ(finished.out, "gone\n7\ngone\n");
}

TEST_F(Programs, TheSameValueFromManyThreadsIsAWarning) {
  const Finished finished = run_program(changed(kRight, "out[i] = 2 * in[i]", "out[0] = 0"));
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("p.cu:4: warning: "));
  EXPECT_EQ(report()["warnings"].size(), 1);
}

TEST_F(Programs, MayHaveSeveralFilesFlagsAndArguments) {
  std::filesystem::create_directory(folder / "my headers");
  write_text(folder / "my headers/fill.h", "void fill(int* to, int n);\nextern \"C\" int plain();");
  write_text(folder / "plain.c", "int plain(void) { int class = 5; return class; }");
  write_text(folder / "fill.cu", R"(#include "fill.h"
namespace { __global__ void set(int* to) { to[threadIdx.x] = VALUE; } }
void fill(int* to, int n) { set<<<1, n>>>(to); cudaDeviceSynchronize(); })");
  const std::string main = R"(#include <iostream>
#include "fill.h"
int main(int, char** words) {
  int* values;
  cudaMallocManaged(&values, 8);
  fill(values, atoi(words[1]));
  std::cout << values[1] + plain() << words[2];
})";
  const Words flags{"fill.cu", "plain.c", "-I", "my headers", "-DVALUE=7", "--"};
  EXPECT_EQ(run_program(main, flags + Words{"2", "--report"}).out, "12--report");
  EXPECT_THAT(run_program(main, flags + Words{"3", ""}).err, HasSubstr("fill.cu:2: error: in set"));
  EXPECT_THAT(run_program(main, {"plain.c", "-I", "my headers"}).err,
              HasSubstr("nothing defines fill(int*, int)"));
}

TEST_F(Programs, WhatCannotRunSaysWhy) {
  expect_fault("\n#include <thrust/sort.h>\nint main() {}", "compile", 2, "NVIDIA's libraries");
  EXPECT_THAT(run_program(student::copy()).err, HasSubstr("has no main"));
  expect_failure({"run", "missing.cu"}, 1, "cannot open 'missing.cu'");
  expect_failure({"run", "p.cu", "photo.jpg"}, 2, "arguments go after --");
}

}  // namespace
}  // namespace gridlens
