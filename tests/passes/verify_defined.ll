; RUN(FROZEN): --show=verdict --kernel=frozen
; FROZEN: {{^}}defined
define <4 x i1> @frozen(<4 x i32> %count, i32 %word, <4 x i1> %mask) {
  %first = insertelement <4 x i32> poison, i32 %word, i32 0
  %words = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  %shifted = lshr <4 x i32> %words, %count
  %fixed = freeze <4 x i32> %shifted
  %small = and <4 x i32> %count, splat (i32 31)
  %again = shl <4 x i32> %fixed, %small
  %odd = trunc <4 x i32> %again to <4 x i1>
  %both = and <4 x i1> %mask, %odd
  ret <4 x i1> %both
}

; RUN(SHIFT): --show=verdict --kernel=open_shift
; SHIFT: a lane may have no value in %shifted
define <4 x i32> @open_shift(<4 x i32> %words) {
  %shifted = lshr <4 x i32> %words, <i32 0, i32 16, i32 32, i32 48>
  ret <4 x i32> %shifted
}

; RUN(FOLDED): --show=verdict --kernel=folded_lane
; FOLDED: a lane may have no value in %both
define <2 x i1> @folded_lane(<2 x i1> %mask) {
  %both = and <2 x i1> %mask, <i1 true, i1 poison>
  ret <2 x i1> %both
}

; RUN(SEARCH): --show=verdict --kernel=bit_search
; SEARCH: a lane may have no value in %lowest
define <2 x i32> @bit_search(<2 x i32> %words) {
  %lowest = call <2 x i32> @llvm.cttz.v2i32(<2 x i32> %words, i1 true)
  ret <2 x i32> %lowest
}

; RUN(FLAG): --show=verdict --kernel=promise
; FLAG: a lane may have no value in %sum
define <2 x i32> @promise(<2 x i32> %words) {
  %sum = add nsw <2 x i32> %words, %words
  ret <2 x i32> %sum
}
