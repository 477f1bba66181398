// The LAPACK routines that cuSOLVER is made of, and their workspaces.
#pragma once

#include "libraries/numeric/lapack.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::lapack {

HOSTWARP_LAPACK(gbtrf)
HOSTWARP_LAPACK(gbtrs)
HOSTWARP_LAPACK(gebrd)
HOSTWARP_LAPACK(geev)
HOSTWARP_LAPACK(geqrt3)
HOSTWARP_LAPACK(gesdd)
HOSTWARP_LAPACK(larfb)
HOSTWARP_LAPACK(larft)
HOSTWARP_LAPACK(lauum)
HOSTWARP_LAPACK(pbtrf)
HOSTWARP_LAPACK(pbtrs)
HOSTWARP_LAPACK(potrf)
HOSTWARP_LAPACK(sytrf)
HOSTWARP_LAPACK(sytrs)
HOSTWARP_LAPACK(trtri)
HOSTWARP_LAPACK_PAIR(heevd, syevd)
HOSTWARP_LAPACK_PAIR(hegvd, sygvd)
HOSTWARP_LAPACK_PAIR(hetrd, sytrd)
HOSTWARP_LAPACK_PAIR(ungbr, orgbr)
HOSTWARP_LAPACK_PAIR(ungqr, orgqr)
HOSTWARP_LAPACK_PAIR(ungtr, orgtr)
HOSTWARP_LAPACK_PAIR(unmtr, ormtr)

// Calls routine(work, lwork, &info) to ask for the size of its workspace, and then with one.
// Returns the info.
template <class T, class Routine>
int withWorkspace(Routine routine) {
  int info = 0;
  T wanted{1};
  routine(&wanted, -1, &info);
  // A float may have rounded the size down.
  const double size = std::real(wanted) * (1 + 0x1p-22) + 1;
  if (size > std::numeric_limits<int>::max()) throw std::bad_alloc();
  const Scratch<T> work(size);
  routine(work.data(), static_cast<int>(size), &info);
  return info;
}

}  // namespace hostwarp::libraries::lapack
