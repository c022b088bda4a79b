// The limit for a packed trace: unpack it with zlib or libzstd, and no more. Usage: unpack_loop
// FILE
#include <zlib.h>
#include <zstd.h>

#include <cstdio>
#include <fstream>
#include <vector>

namespace {

constexpr int kBufferBytes = 1 << 18;

bool unpack_gzip(const char* path, std::vector<char>& plain) {
  gzFile file = gzopen(path, "rb");
  if (file == nullptr) return false;
  gzbuffer(file, kBufferBytes / 2);
  while (gzread(file, plain.data(), kBufferBytes) > 0) {
  }
  return gzclose(file) == Z_OK;
}

bool unpack_zstd(std::ifstream& file, std::vector<char>& plain) {
  ZSTD_DStream* const stream = ZSTD_createDStream();
  std::size_t status = 1;
  for (std::vector<char> packed(kBufferBytes);
       file.read(packed.data(), kBufferBytes).gcount() > 0;) {
    for (ZSTD_inBuffer in{packed.data(), static_cast<std::size_t>(file.gcount()), 0};
         in.pos < in.size && ZSTD_isError(status) == 0;) {
      ZSTD_outBuffer out{plain.data(), plain.size(), 0};
      status = ZSTD_decompressStream(stream, &out, &in);
    }
  }
  ZSTD_freeDStream(stream);
  return status == 0;
}

}  // namespace

int main(int count, char** words) {
  if (count != 2) return 1;
  std::ifstream file(words[1], std::ios::binary);
  std::vector<char> plain(kBufferBytes);
  return (file.peek() == 0x1F ? unpack_gzip(words[1], plain) : unpack_zstd(file, plain)) ? 0 : 1;
}
