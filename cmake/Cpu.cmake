# What the build must know of the processor. The code's share is in src/cpu and src/compiler/cpu.
set(HOSTWARP_LLVM_TARGET X86)

# The flags for code that may use vectors of that many bits.
set(HOSTWARP_VECTOR_FLAGS_128 "")
set(HOSTWARP_VECTOR_FLAGS_256 -mavx2 -mfma -mf16c -mpopcnt)
set(HOSTWARP_VECTOR_FLAGS_512 ${HOSTWARP_VECTOR_FLAGS_256}
  -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
# The same, for code that needs only loads, shuffles, sums and products.
set(HOSTWARP_PLAIN_VECTOR_FLAGS_256 -mavx2)
set(HOSTWARP_PLAIN_VECTOR_FLAGS_512 -mavx512vl -mavx512dq)
