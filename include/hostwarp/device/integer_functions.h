// Dot products of packed integers, byte swaps, and the minima and maxima of dynamic programming.
#pragma once

// clang-format off
#define HOSTWARP_DOT(name, opcode, Word, Left, Right, types)                      \
  HOSTWARP_DEVICE Word name(Left a, Right b, Word sum) {                          \
    asm(opcode types " %0, %1, %2, %0;"                                           \
        : "+r"(sum) : "r"(__builtin_bit_cast(int, a)), "r"(__builtin_bit_cast(int, b))); \
    return sum;                                                                   \
  }
#define HOSTWARP_DOTS(name, opcode, Signed, Unsigned)                    \
  HOSTWARP_DOT(name, opcode, int, int, int, ".s32.s32")                  \
  HOSTWARP_DOT(name, opcode, int, Signed, char4, ".s32.s32")             \
  HOSTWARP_DOT(name, opcode, unsigned, unsigned, unsigned, ".u32.u32")   \
  HOSTWARP_DOT(name, opcode, unsigned, Unsigned, uchar4, ".u32.u32")
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
HOSTWARP_DOTS(__dp4a, "dp4a", char4, uchar4)
HOSTWARP_DOTS(__dp2a_lo, "dp2a.lo", short2, ushort2)
HOSTWARP_DOTS(__dp2a_hi, "dp2a.hi", short2, ushort2)
#endif
#undef HOSTWARP_DOTS
#undef HOSTWARP_DOT

HOSTWARP_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
HOSTWARP_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
HOSTWARP_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

// `wins` is the comparison by which the first operand is chosen.
#define HOSTWARP_PICK_WORD(pick, wins, type, Word)                              \
  HOSTWARP_BOTH Word __vib##pick##_##type(Word a, Word b, bool* first) {        \
    *first = a wins b;                                                          \
    return *first ? a : b;                                                      \
  }                                                                             \
  HOSTWARP_BOTH Word __vi##pick##3_##type(Word a, Word b, Word c) {             \
    const Word best = a wins b ? a : b;                                         \
    return best wins c ? best : c;                                              \
  }                                                                             \
  HOSTWARP_BOTH Word __viadd##pick##_##type(Word a, Word b, Word c) {           \
    return __vi##pick##3_##type(Word(unsigned(a) + unsigned(b)), c, c);         \
  }
#define HOSTWARP_PICK_HALVES(pick, type, Half)                                                \
  HOSTWARP_BOTH unsigned __vib##pick##_##type(unsigned a, unsigned b, bool* high, bool* low) { \
    return unsigned(__vib##pick##_s32(Half(a >> 16), Half(b >> 16), high)) << 16 |            \
           (unsigned(__vib##pick##_s32(Half(a), Half(b), low)) & 0xffff);                     \
  }                                                                                           \
  HOSTWARP_BOTH unsigned __vi##pick##3_##type(unsigned a, unsigned b, unsigned c) {           \
    bool high, low;                                                                           \
    return __vib##pick##_##type(__vib##pick##_##type(a, b, &high, &low), c, &high, &low);     \
  }                                                                                           \
  HOSTWARP_BOTH unsigned __viadd##pick##_##type(unsigned a, unsigned b, unsigned c) {         \
    return __vi##pick##3_##type(((a >> 16) + (b >> 16)) << 16 | ((a + b) & 0xffff), c, c);    \
  }
#define HOSTWARP_PICK_NOT_NEGATIVE(pick, type, Word)                           \
  HOSTWARP_BOTH Word __vi##pick##3_##type##_relu(Word a, Word b, Word c) {     \
    return __vimax3_##type(__vi##pick##3_##type(a, b, c), 0, 0);               \
  }                                                                            \
  HOSTWARP_BOTH Word __vi##pick##_##type##_relu(Word a, Word b) {              \
    return __vi##pick##3_##type##_relu(a, b, b);                               \
  }                                                                            \
  HOSTWARP_BOTH Word __viadd##pick##_##type##_relu(Word a, Word b, Word c) {   \
    return __vimax3_##type(__viadd##pick##_##type(a, b, c), 0, 0);             \
  }
#define HOSTWARP_PICKS(pick, wins)                  \
  HOSTWARP_PICK_WORD(pick, wins, s32, int)          \
  HOSTWARP_PICK_WORD(pick, wins, u32, unsigned)     \
  HOSTWARP_PICK_HALVES(pick, s16x2, int16_t)        \
  HOSTWARP_PICK_HALVES(pick, u16x2, uint16_t)       \
  HOSTWARP_PICK_NOT_NEGATIVE(pick, s32, int)        \
  HOSTWARP_PICK_NOT_NEGATIVE(pick, s16x2, unsigned)
HOSTWARP_PICKS(max, >=)
HOSTWARP_PICKS(min, <=)
#undef HOSTWARP_PICKS
#undef HOSTWARP_PICK_NOT_NEGATIVE
#undef HOSTWARP_PICK_HALVES
#undef HOSTWARP_PICK_WORD
// clang-format on
