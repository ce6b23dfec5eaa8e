// A matrix times a vector in half precision, as in a language model that writes one token, tuned
// against cuBLAS.
// twinbench: cuda link cublas
#include <twinbench/common/philox.hpp>
#include <twinbench/sdk.hpp>

namespace sdk = twinbench::sdk;

// A setting that is compiled in. The file is built once for each value that the spec gives it.
constexpr int unroll = TWINBENCH_CONSTANT(unroll, 1);

constexpr int piece = 8;  // the halves in one load of 16 bytes

static void resolve(const sdk::Resolution& point) {
  if (point.integer("columns") % piece != 0) {
    throw sdk::InvalidParameter("columns", "columns must be a multiple of 8");
  }
}

static void prepare(const sdk::Preparation& point) {
  const std::int64_t rows = point.integer("rows");
  const std::int64_t columns = point.integer("columns");
  twinbench::PhiloxEngine words({point.seed()}, 0);
  for (const auto input : {point.add_input<sdk::Float16>("matrix", {rows, columns}),
                           point.add_input<sdk::Float16>("x", {columns})}) {
    for (sdk::Float16& value : input) {
      value = words() * 0x1p-31 - 1;
    }
  }
  point.add_output<sdk::Float16>("y", {rows});
  point.set_work(static_cast<double>(rows * columns), "products");
  point.set_cost({.bytes = static_cast<double>(rows * columns * sizeof(sdk::Float16))});
}

static void reference(const sdk::Call& call) {
  const sdk::Float16* entry = call.input<sdk::Float16>("matrix").data();
  for (sdk::Float16& y : call.output<sdk::Float16>("y")) {
    double sum = 0;
    for (const sdk::Float16 x : call.input<sdk::Float16>("x")) {
      sum += *entry++ * x;
    }
    y = sum;
  }
}

#ifdef __CUDACC__
#include <twinbench/common/cuda.hpp>

#include <cublas_v2.h>

struct alignas(16) Piece {
  __half2 pairs[piece / 2];
};

// `lanes` neighbouring threads of a warp share a row. They take its pieces by turns, and then add
// their sums by shuffles.
static __global__ void multiply(const Piece* __restrict__ matrix, const Piece* __restrict__ x,
                                __half* y, unsigned rows, unsigned pieces, unsigned lanes) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = min(thread / lanes, rows - 1);
  float sum = 0;
#pragma unroll unroll
  for (unsigned place = thread % lanes; place < pieces; place += lanes) {
    const Piece left = matrix[std::size_t{row} * pieces + place];
    const Piece right = x[place];
    for (int pair = 0; pair < piece / 2; ++pair) {
      const float2 a = __half22float2(left.pairs[pair]);
      const float2 b = __half22float2(right.pairs[pair]);
      sum += a.x * b.x + a.y * b.y;
    }
  }
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (thread == row * lanes) {
    y[row] = sum;
  }
}

// Nothing here refuses `lanes: 64`, although a shuffle cannot leave its warp. The tuner finds that.
static void launch(const sdk::Call& call) {
  const auto y = call.output<__half>("y");
  const auto lanes = static_cast<unsigned>(call.integer("lanes"));
  const auto threads = static_cast<unsigned>(32 * call.integer("warps"));
  multiply<<<(y.size() * lanes + threads - 1) / threads, threads, 0, call.stream()>>>(
      reinterpret_cast<const Piece*>(call.input<__half>("matrix").data()),
      reinterpret_cast<const Piece*>(call.input<__half>("x").data()), y.data(), y.size(),
      call.integer("columns") / piece, lanes);
  twinbench::check_cuda(cudaGetLastError(), "launching the kernel");
}

class Cublas {
 public:
  explicit Cublas(const sdk::Setup& setup) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    handle_.reset(handle);
    check(cublasSetStream(handle, setup.stream()));
    check(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  }

  // To cuBLAS, which stores by columns, the matrix is transposed.
  void run(const sdk::Call& call) const {
    const auto rows = static_cast<int>(call.integer("rows"));
    const auto columns = static_cast<int>(call.integer("columns"));
    const float one = 1;
    const float zero = 0;
    check(cublasGemmEx(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, 1, columns, &one,
                       call.input<__half>("matrix").data(), CUDA_R_16F, columns,
                       call.input<__half>("x").data(), CUDA_R_16F, columns, &zero,
                       call.output<__half>("y").data(), CUDA_R_16F, rows, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
  }

 private:
  static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
      throw std::runtime_error(cublasGetStatusString(status));
    }
  }

  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, cublasDestroy};
};
#endif

TWINBENCH_PLUGIN(plugin, "gemv", "1.0") {
  // It gives no tolerance, so the answers are held to the one that suits float16.
  plugin.add_problem(
      {.name = "gemv",
       .summary = "A matrix times a vector, in half precision",
       .parameters = {sdk::integer("rows", 4096, "of the matrix").range(1, 1e6).size(),
                      sdk::integer("columns", 4096, "of the matrix").range(8, 1e6).size()},
       .inputs = {{"matrix", "by rows"}, {"x", "the vector"}},
       .outputs = {{"y", "their product"}},
       .reference = "reference",
       .resolve = resolve,
       .prepare = prepare});
  plugin.add_implementation(
      {.problem = "gemv", .name = "reference", .steps = sdk::steps<reference>()});
  plugin.add_implementation({.problem = "gemv",
                             .name = "cublas",
                             .device = "cuda",
                             .steps = TWINBENCH_IF_CUDA(sdk::steps<Cublas>())});
  plugin.add_implementation(
      {.problem = "gemv",
       .name = "cuda",
       .device = "cuda",
       .settings = {sdk::integer("lanes", 8, "threads that share a row").range(1, 64),
                    sdk::integer("warps", 8, "in a block").range(1, 32),
                    sdk::integer("unroll", unroll, "loads in flight").range(1, 32).compiled()},
       .steps = TWINBENCH_IF_CUDA(sdk::steps<launch>())});
}
