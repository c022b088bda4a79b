#include "analysis/output/hdf5_file.h"

#include <hdf5.h>

#include <algorithm>
#include <stdexcept>

namespace splitsim {
namespace {

template <class Status>
Status checked(Status status) {
  if (status < 0) throw std::runtime_error("the HDF5 library could not build run.h5");
  return status;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  ~Handle() { H5Idec_ref(id_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

hid_t untimed(hid_t property_class) {
  const hid_t properties = checked(H5Pcreate(property_class));
  checked(H5Pset_obj_track_times(properties, false));
  return properties;
}

hid_t text_type() {
  const hid_t type = checked(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

void write_dataset(hid_t file, const std::string& path, hid_t type,
                   const std::vector<hsize_t>& shape, const void* data) {
  constexpr hsize_t kChunkRows = 4096;
  const auto rank = static_cast<int>(shape.size());
  const Handle space(H5Screate_simple(rank, shape.data(), nullptr));
  const Handle properties(untimed(H5P_DATASET_CREATE));
  const hssize_t values = H5Sget_simple_extent_npoints(*space);
  if (values > 256 && H5Tis_variable_str(type) == 0) {
    std::vector<hsize_t> chunk = shape;
    chunk[0] = std::min(chunk[0], rank == 1 ? 16 * kChunkRows : kChunkRows / 16);
    checked(H5Pset_chunk(*properties, rank, chunk.data()));
    checked(H5Pset_shuffle(*properties));
    checked(H5Pset_deflate(*properties, 1));
  }
  const Handle dataset(
      H5Dcreate2(file, path.c_str(), type, *space, H5P_DEFAULT, *properties, H5P_DEFAULT));
  if (values > 0) checked(H5Dwrite(*dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

void write_attribute(hid_t file, const std::string& path, const std::string& name, hid_t type,
                     const void* data) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle object(H5Oopen(file, path.c_str(), H5P_DEFAULT));
  const Handle attribute(H5Acreate2(*object, name.c_str(), type, *space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*attribute, type, data));
}

hid_t create_in_memory() {
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(*access, std::size_t{1} << 20, false));
  const Handle creation(untimed(H5P_FILE_CREATE));
  // HDF5 would first try to read a file of this name, so it is one that cannot exist.
  return checked(H5Fcreate("/dev/null/run.h5", H5F_ACC_TRUNC, *creation, *access));
}

}  // namespace

Hdf5File::Hdf5File() : file_(create_in_memory()) {}

Hdf5File::~Hdf5File() { H5Fclose(file_); }

void Hdf5File::add_group(const std::string& path) {
  const Handle properties(untimed(H5P_GROUP_CREATE));
  const Handle group(H5Gcreate2(file_, path.c_str(), H5P_DEFAULT, *properties, H5P_DEFAULT));
}

void Hdf5File::add(const std::string& path, const std::vector<double>& values) {
  write_dataset(file_, path, H5T_NATIVE_DOUBLE, {values.size()}, values.data());
}

void Hdf5File::add(const std::string& path, const std::vector<std::int64_t>& values) {
  write_dataset(file_, path, H5T_NATIVE_INT64, {values.size()}, values.data());
}

void Hdf5File::add(const std::string& path, const std::vector<std::string>& values) {
  std::vector<const char*> pointers;
  pointers.reserve(values.size());
  for (const std::string& value : values) pointers.push_back(value.c_str());
  write_dataset(file_, path, *Handle(text_type()), {values.size()}, pointers.data());
}

void Hdf5File::add(const std::string& path, const std::vector<std::vector<std::int64_t>>& rows) {
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.size());
  std::vector<std::int64_t> values(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::ranges::copy(rows[i], values.data() + i * width);
  write_dataset(file_, path, H5T_NATIVE_INT64, {rows.size(), width}, values.data());
}

void Hdf5File::set_attribute(const std::string& path, const std::string& name, std::int64_t value) {
  write_attribute(file_, path, name, H5T_NATIVE_INT64, &value);
}

void Hdf5File::set_attribute(const std::string& path, const std::string& name, double value) {
  write_attribute(file_, path, name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::set_attribute(const std::string& path, const std::string& name,
                             const std::string& value) {
  const char* text = value.c_str();
  write_attribute(file_, path, name, *Handle(text_type()), static_cast<const void*>(&text));
}

std::string Hdf5File::bytes() const {
  checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
  std::string image(static_cast<std::size_t>(checked(H5Fget_file_image(file_, nullptr, 0))), '\0');
  checked(H5Fget_file_image(file_, image.data(), image.size()));
  return image;
}

}  // namespace splitsim
