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
  DeviceEngine(const typename Kernels<Real>::Cuda& code, const Settings& settings,
               const CudaOptions& options)
      : stream_(options.stream), launch_{.block_size = options.block_size} {
    Plan<Real>& plan = job_.plan = plan_of<Real>(settings);
    const std::vector<Real> table = gene_table_of<Real>(settings);
    if (launch_.block_size < 0 || launch_.block_size > largest_block<Real> ||
        launch_.block_size % tile_size != 0) {
      throw std::invalid_argument("block_size must be a multiple of 32 up to " +
                                  std::to_string(largest_block<Real>) + " in this precision, not " +
                                  std::to_string(launch_.block_size));
    }
    point_at_gene_table(plan, reinterpret_cast<const Real*>(
                                  memory_.emplace_back(std::as_bytes(std::span(table))).data()));
    job_.progress = reinterpret_cast<Progress*>(allocate<std::byte>(progress_bytes()));
    job_.runs = reinterpret_cast<RunProgress*>(job_.progress + 1);

    constexpr std::uint32_t tiles_per_barrier =
        24;  // a block's work in the time of a grid's barrier
    const auto processors =
        static_cast<std::size_t>(device_attribute(cudaDevAttrMultiProcessorCount));
    const auto method = static_cast<std::size_t>(settings.method);
    if (run_bytes(plan) <= shared_room(code.within_block[method]) &&
        (plan.tiles <= tiles_per_barrier || 4 * std::size_t{plan.runs} >= processors)) {
      prepare_blocks(code.within_block[method], processors);
    } else {
      prepare_grid(code.across_grid[method], processors);
    }
  }

  void run(const void* objective, RandomStream stream, const Outputs<Real>& outputs,
           std::span<const Real> start) override {
    job_.arrays = arrays_of(job_.plan, outputs, start);
    job_.stream = stream;
    if (job_.plan.may_stop_early()) {
      check_cuda(cudaMemsetAsync(job_.progress, 0xFF, progress_bytes(), stream_), "starting runs");
      counts_runs_ = true;
    }
    launch_.queue(stream_, {&job_, objective});
  }

  [[nodiscard]] std::size_t runs_at_target() const override {
    Progress progress{~0U, ~0U, ~0U};
    if (counts_runs_) {
      check_cuda(cudaMemcpyAsync(&progress, job_.progress, sizeof progress, cudaMemcpyDeviceToHost,
                                 stream_),
                 "counting the runs at their target");
    }
    check_cuda(cudaStreamSynchronize(stream_), "running the genetic algorithm");
    return ~progress.at_target;
  }

  [[nodiscard]] int block_size() const override { return launch_.block_size; }

 private:
  template <class Element>
  Element* allocate(std::size_t count) {
    return reinterpret_cast<Element*>(memory_.emplace_back(count * sizeof(Element)).data());
  }

  [[nodiscard]] std::size_t progress_bytes() const {
    return sizeof(Progress) + job_.plan.runs * sizeof(RunProgress);
  }

  static std::size_t shared_room(const void* kernel) {
    return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) -
           kernel_attributes(kernel).sharedSizeBytes;
  }

  void choose_block(std::size_t warps) {
    if (launch_.block_size == 0) {
      launch_.block_size =
          static_cast<int>(std::min<std::size_t>(warps * tile_size, largest_block<Real>));
    }
  }

  void prepare_blocks(const void* kernel, std::size_t processors) {
    const Plan<Real>& plan = job_.plan;
    launch_.kernel = kernel;
    launch_.blocks = plan.runs;
    launch_.shared_bytes = run_bytes(plan);
    const std::uint32_t warps = divide_up(plan.population, warp_children);
    choose_block(plan.runs <= processors ? warps + 2
                                         : divide_up(warps, plan.is_differential ? 1 : 2));
    resident_blocks(kernel, launch_.block_size,
                    launch_.shared_bytes);  // which reserves the shared memory

    // Random words are drawn ahead where each run can have three multiprocessors for that, and
    // each child a thread.
    if (can_draw_ahead(plan) && 4 * std::size_t{plan.runs} <= processors &&
        warps <= launch_.block_size / tile_size) {
      constexpr std::size_t epoch_bytes = std::size_t{1} << 22;
      constexpr std::size_t shortest_epoch = 32;
      constexpr std::size_t longest_epoch = 256;
      const std::size_t children = std::size_t{plan.runs} * plan.population;
      job_.epoch_size = std::clamp<std::size_t>(epoch_bytes / (children * sizeof(ChildDraws<Real>)),
                                                shortest_epoch, longest_epoch);
      job_.drawn_ahead = allocate<ChildDraws<Real>>(2 * (job_.epoch_size + 1) * children);
      launch_.blocks = processors;
      launch_.cooperative = true;
    }
  }

  void prepare_grid(const void* kernel, std::size_t processors) {
    const Plan<Real>& plan = job_.plan;
    const std::size_t runs = plan.runs;
    const std::uint32_t chunks = chunks_of(plan);
    job_.genes = allocate<Real>(runs * 2 * plan.population * chunks * Chunk<Real>::size);
    job_.keys = allocate<Key<Real>>(runs * 2 * plan.population);
    job_.controls = allocate<std::uint32_t>(plan.is_differential ? runs * 2 * plan.population : 1);
    job_.summaries = allocate<Summary<Real>>(runs * 2 * plan.groups);
    job_.group_bests = allocate<GroupBest<Real>>(runs * plan.groups);
    job_.group_best_genes = allocate<Real>(runs * plan.groups * plan.dimensions);
    job_.claimed_tiles = allocate<std::uint32_t>(2);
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
    if (plan.elites > 0) {  // a single block finds the elites, so it must be large enough
      constexpr std::uint32_t most_tiles_per_warp = 128;
      warps = std::max<std::size_t>(warps, plan.tiles / most_tiles_per_warp);
    }
    const std::size_t whole = room / staged_row(chunks);
    choose_block(
        std::min(warps, whole >= fewest_warps ? whole : room / staged_row(segment_chunks)));
    warps = launch_.block_size / tile_size;
    const auto segments = static_cast<std::uint32_t>((room / warps - 1) / segment_chunks);
    job_.window = warps <= whole ? chunks : segments * segment_chunks;
    if (job_.window == 0 && !plan.is_differential) {
      throw std::invalid_argument("block_size " + std::to_string(launch_.block_size) +
                                  " needs more shared memory than this GPU has");
    }
    launch_.kernel = kernel;
    launch_.shared_bytes =
        plan.is_differential ? 0
                             : warps * staged_rows * staged_row(job_.window) * sizeof(Chunk<Real>);
    launch_.blocks = std::min<std::size_t>(
        resident_blocks(kernel, launch_.block_size, launch_.shared_bytes), divide_up(items, warps));
    // The L1 cache has what shared memory leaves, and must hold the copies that are on their way.
    job_.stages_through_cache =
        3 * divide_up(launch_.blocks, processors) * launch_.shared_bytes <= 2 * shared_room(kernel);
    launch_.cooperative = true;
  }

  cudaStream_t stream_;
  twinbench::detail::KernelLaunch launch_;
  Launch<Real> job_{};
  std::vector<DeviceArray<std::byte>> memory_;
  bool counts_runs_ = false;
};

}  // namespace

template <class Real>
std::unique_ptr<Engine<Real>> device_engine(const typename Kernels<Real>::Cuda& kernels,
                                            const Settings& settings, const CudaOptions& options) {
  return std::make_unique<DeviceEngine<Real>>(kernels, settings, options);
}

template std::unique_ptr<Engine<float>> device_engine<float>(const Kernels<float>::Cuda&,
                                                             const Settings&, const CudaOptions&);
template std::unique_ptr<Engine<double>> device_engine<double>(const Kernels<double>::Cuda&,
                                                               const Settings&, const CudaOptions&);

}  // namespace twinbench::genetic::detail
