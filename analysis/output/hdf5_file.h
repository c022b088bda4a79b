#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace splitsim {

// An HDF5 file built in memory, without the timestamps that would make equal files differ. Paths
// are absolute, and a group must be added before its members.
class Hdf5File {
 public:
  Hdf5File();
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void add_group(const std::string& path);
  void add(const std::string& path, const std::vector<double>& values);
  void add(const std::string& path, const std::vector<std::int64_t>& values);
  void add(const std::string& path, const std::vector<std::string>& values);
  // Short rows are filled with zeros.
  void add(const std::string& path, const std::vector<std::vector<std::int64_t>>& rows);

  void set_attribute(const std::string& path, const std::string& name, std::int64_t value);
  void set_attribute(const std::string& path, const std::string& name, double value);
  void set_attribute(const std::string& path, const std::string& name, const std::string& value);

  std::string bytes() const;

 private:
  std::int64_t file_;
};

}  // namespace splitsim
