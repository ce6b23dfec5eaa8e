// An optimiser on the GPU: its memory, and the choice of kernel.
#include <twinbench/common/cuda.hpp>
#include <twinbench/genetic/detail/engine.hpp>
#include <twinbench/genetic/detail/launch.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace twinbench::genetic::detail {
namespace {

template <class Real>
class DeviceEngine final : public Engine<Real> {
 public:
  DeviceEngine(DeviceCode code, const Settings& settings, const CudaOptions& options)
      : stream_(options.stream), block_size_(options.block_size) {
    Plan<Real>& plan = job_.plan = plan_of<Real>(settings);
    const std::vector<Real> bounds = bounds_of<Real>(settings);
    if (block_size_ < 0 || block_size_ > largest_block<Real> || block_size_ % tile_size != 0) {
      throw std::invalid_argument("block_size must be a multiple of 32 up to " +
                                  std::to_string(largest_block<Real>) + " in this precision, not " +
                                  std::to_string(block_size_));
    }
    plan.lower = reinterpret_cast<const Real*>(
        memory_.emplace_back(std::as_bytes(std::span(bounds))).data());
    plan.upper = plan.lower + plan.dimensions;
    job_.progress = reinterpret_cast<Progress*>(allocate<std::byte>(progress_bytes()));
    job_.last = reinterpret_cast<std::uint32_t*>(job_.progress + 1);

    // The grid's barrier costs as much as a block's work on some 24 tiles.
    const auto processors =
        static_cast<std::size_t>(device_attribute(cudaDevAttrMultiProcessorCount));
    if (run_bytes(plan) <= shared_room(code.within_block) &&
        (plan.tiles <= 24 || 4 * std::size_t{plan.runs} >= processors)) {
      prepare_blocks(code.within_block, processors);
    } else {
      prepare_grid(code.across_grid, processors);
    }
  }

  void run(const void* objective, RandomStream stream, const Outputs<Real>& outputs,
           std::span<const Real> start) override {
    job_.arrays = arrays_of(job_.plan, outputs, start);
    job_.stream = stream;
    if (job_.plan.target != unreachable_key<Real>) {
      check_cuda(cudaMemsetAsync(job_.progress, 0xFF, progress_bytes(), stream_), "starting runs");
      counts_runs_ = true;
    }
    void* arguments[]{&job_, const_cast<void*>(objective)};
    check_cuda(
        job_.genes != nullptr || job_.lots != nullptr
            ? cudaLaunchCooperativeKernel(kernel_, blocks_, block_size_, arguments, shared_bytes_,
                                          stream_)
            : cudaLaunchKernel(kernel_, blocks_, block_size_, arguments, shared_bytes_, stream_),
        "launching the genetic algorithm");
  }

  [[nodiscard]] std::size_t runs_at_target() const override {
    Progress progress{~0U, ~0U};
    if (counts_runs_) {
      check_cuda(cudaMemcpyAsync(&progress, job_.progress, sizeof progress, cudaMemcpyDeviceToHost,
                                 stream_),
                 "counting the runs at their target");
    }
    check_cuda(cudaStreamSynchronize(stream_), "running the genetic algorithm");
    return ~progress.at_target;
  }

  [[nodiscard]] int block_size() const override { return block_size_; }

 private:
  template <class Element>
  Element* allocate(std::size_t count) {
    return reinterpret_cast<Element*>(memory_.emplace_back(count * sizeof(Element)).data());
  }

  [[nodiscard]] std::size_t progress_bytes() const {
    return sizeof(Progress) + job_.plan.runs * sizeof(std::uint32_t);
  }

  static std::size_t shared_room(const void* kernel) {
    return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
           kernel_attributes(kernel).sharedSizeBytes;
  }

  void choose_block(std::size_t warps) {
    if (block_size_ == 0) {
      block_size_ = static_cast<int>(std::min<std::size_t>(warps * tile_size, largest_block<Real>));
    }
  }

  void prepare_blocks(const void* kernel, std::size_t processors) {
    const Plan<Real>& plan = job_.plan;
    kernel_ = kernel;
    blocks_ = plan.runs;
    shared_bytes_ = run_bytes(plan);
    const std::uint32_t warps = divide_up(plan.population, warp_children);
    choose_block(plan.runs <= processors ? warps + 2 : divide_up(warps, 2));
    resident_blocks(kernel, block_size_, shared_bytes_);  // which reserves the shared memory

    // Lots are drawn ahead where each run can have three processors for that, and each child a
    // thread.
    if (fits_lots(plan) && 4 * std::size_t{plan.runs} <= processors &&
        warps <= block_size_ / tile_size) {
      constexpr std::size_t epoch_bytes = std::size_t{1} << 22;
      const std::size_t lots = std::size_t{plan.runs} * plan.population;
      job_.epoch_size = std::clamp<std::size_t>(epoch_bytes / (lots * sizeof(Lot<Real>)), 32, 256);
      job_.lots = allocate<Lot<Real>>(2 * (job_.epoch_size + 1) * lots);
      blocks_ = static_cast<unsigned>(processors);
    }
  }

  void prepare_grid(const void* kernel, std::size_t processors) {
    const Plan<Real>& plan = job_.plan;
    const std::size_t runs = plan.runs;
    const std::uint32_t chunks = chunks_of(plan);
    job_.genes = allocate<Real>(runs * 2 * plan.population * chunks * Chunk<Real>::size);
    job_.keys = allocate<Key<Real>>(runs * 2 * plan.population);
    job_.summaries = allocate<Summary<Real>>(runs * 2 * plan.groups);
    job_.champions = allocate<Champion<Real>>(runs * plan.groups);
    job_.champion_genes = allocate<Real>(runs * plan.groups * plan.dimensions);
    job_.last_elites = allocate<Rank<Real>>(runs);
    if (plan.elites > 0 && plan.elites < plan.tiles) {
      job_.tile_bests = allocate<Rank<Real>>(runs * plan.tiles);
      job_.chosen_tiles = allocate<std::uint32_t>(runs * plan.elites);
    }

    // Whole genomes are staged unless that would leave too few warps to keep the memory busy.
    constexpr std::size_t fewest_warps = 8;
    constexpr std::uint32_t segment_chunks = segment_size / Chunk<Real>::size;
    const std::size_t room = shared_room(kernel) / (staged_rows * sizeof(Chunk<Real>));
    const std::size_t items = runs * (plan.tiles + plan.groups + 1);
    std::size_t warps = divide_up(items, processors);
    if (plan.elites > 0) {  // one block finds them
      warps = std::max<std::size_t>(warps, plan.tiles / 128);
    }
    const std::size_t whole = room / staged_row(chunks);
    choose_block(
        std::min(warps, whole >= fewest_warps ? whole : room / staged_row(segment_chunks)));
    warps = block_size_ / tile_size;
    const auto segments = static_cast<std::uint32_t>((room / warps - 1) / segment_chunks);
    job_.window = warps <= whole ? chunks : segments * segment_chunks;
    if (job_.window == 0) {
      throw std::invalid_argument("block_size " + std::to_string(block_size_) +
                                  " needs more shared memory than this GPU has");
    }
    kernel_ = kernel;
    shared_bytes_ = warps * staged_rows * staged_row(job_.window) * sizeof(Chunk<Real>);
    blocks_ = static_cast<unsigned>(std::min<std::size_t>(
        resident_blocks(kernel, block_size_, shared_bytes_), divide_up(items, warps)));
  }

  cudaStream_t stream_;
  int block_size_;
  Launch<Real> job_{};
  std::vector<DeviceArray<std::byte>> memory_;
  const void* kernel_ = nullptr;
  unsigned blocks_ = 0;
  std::size_t shared_bytes_ = 0;
  bool counts_runs_ = false;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> device_engine(DeviceCode code, const Settings& settings,
                                            cudaStream_t stream, int block_size) {
  return std::make_unique<DeviceEngine<Real>>(code, settings, CudaOptions{stream, block_size});
}

template std::unique_ptr<Engine<float>> device_engine(DeviceCode, const Settings&, cudaStream_t,
                                                      int);
template std::unique_ptr<Engine<double>> device_engine(DeviceCode, const Settings&, cudaStream_t,
                                                       int);

}  // namespace twinbench::genetic::detail
