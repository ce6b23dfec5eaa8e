// What a caller gives a loaded problem, read by the rules of a spec and with its messages.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/files.hpp"
#include "bindings/exchange.hpp"

namespace twinbench::harness {

/// A table or an array that stands for a file, written to one that goes when this does.
class GivenFile {
 public:
  GivenFile(const std::string& name, const Offer& offer);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  TemporaryFolder folder_;
  std::string path_;
};

struct GivenValues {
  Values values;                               ///< of parameters and settings
  std::map<std::string, StridedArray> arrays;  ///< inputs, or the contents of files
  std::map<std::string, std::shared_ptr<const GivenFile>> files;

  /// Throws `InputError` for an unknown name, and for a value that it cannot have.
  void add(const std::string& name, Offer offer, const Problem& problem,
           const Implementation& implementation);

  void add_file(const std::string& name, const Offer& offer);

  /// Takes from `other` what this lacks.
  void fill_from(const GivenValues& other);

  /// With "the given data" and the like in place of the files' paths.
  [[nodiscard]] std::string in_callers_terms(std::string message) const;
};

}  // namespace twinbench::harness
