// Finds a byte among many at once, with the vector instructions that every processor of its
// architecture has.
#pragma once

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace splitsim {

constexpr std::size_t kMarkedBytes = 64;

// Bit i says whether text[i] is `wanted`. It takes eight bytes at a time, on any processor.
inline std::uint64_t marks_by_words(const char* text, char wanted) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  constexpr std::uint64_t kLow = 0x7F * kOnes;
  std::uint64_t marks = 0;
  for (std::size_t at = 0; at < kMarkedBytes; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text + at, sizeof word);
    word ^= static_cast<unsigned char>(wanted) * kOnes;
    const std::uint64_t zeros = ~(((word & kLow) + kLow) | word | kLow);
    marks |= ((zeros >> 7) * 0x0102040810204080 >> 56) << at;
  }
  return marks;
}

inline std::uint64_t marks_of(const char* text, char wanted) {
#if defined(__SSE2__)
  const auto sixteen = [=](std::size_t at) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at));
    return static_cast<std::uint64_t>(
               _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))))
           << at;
  };
  return sixteen(0) | sixteen(16) | sixteen(32) | sixteen(48);
#else
  return marks_by_words(text, wanted);
#endif
}

}  // namespace splitsim
