// Takes many files into a store, with few of them in memory at once.
#pragma once

#include "store/store.hpp"

namespace twinbench::harness {

/// The store is made if need be. A file may be another store. Throws as `Store::import` does.
std::vector<ImportCount> import_files(const std::filesystem::path& store,
                                      const std::vector<std::string>& paths,
                                      const ImportOptions& options, bool replace);

}  // namespace twinbench::harness
